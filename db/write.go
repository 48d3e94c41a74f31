package db

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"spotwatch/internal/spot"
)

// batchTimeout allows for work on all that a flood has touched.
const batchTimeout = 2 * time.Minute

const (
	// setIdleTimeout has Postgres end the transaction of a replica that freezes, which frees its locks.
	setIdleTimeout = `SET LOCAL idle_in_transaction_session_timeout = '5s'`
	// setLockTimeout has a write that meets a lock give up and start again, so that waiters cannot use up the connections.
	setLockTimeout = `SET LOCAL lock_timeout = '250ms'`
)

// errRollBack ends a write that should store nothing. It is no failure, so the caller never sees it.
var errRollBack = errors.New("roll back")

// A write is one transaction on spots. Every report, vote, flag, withdrawal and moderator's change is one: it locks
// spots, lets a rule from package spot change them in memory, and then stores the difference.
//
// Statements are queued, and sent together by flush. Most writes take two round trips.
type write struct {
	ctx   context.Context
	conn  *pgx.Conn
	batch *pgx.Batch
	err   error // of a flush; the transaction is then lost

	rules      spot.Rules // complete after the first flush
	categories Categories
	listeners  listeners
	records    []*spot.Record
	stored     map[int64]spot.Record // each record as the database has it
	erased     map[int64]bool
	rates      map[spot.Activity]*rateMeter
}

// write runs work, stores what it changed, and commits. work may be run more than once. The write finishes even if
// the caller hangs up: phones do, having sent all they meant to.
func (s *Store) write(ctx context.Context, timeout time.Duration, now time.Time, work func(*write) error) error {
	return s.pool.within(context.WithoutCancel(ctx), timeout, func(ctx context.Context) error {
		for {
			err := s.pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
				w := s.newWrite(ctx, conn.Conn(), now, `BEGIN`, setIdleTimeout, setLockTimeout)
				w.queueListeners()
				err := w.run(work, `COMMIT`)
				if err != nil {
					_, _ = conn.Exec(ctx, `ROLLBACK`) // if this fails, the pool closes the connection
				}
				return err
			})
			if errors.Is(err, errRollBack) {
				return nil
			}
			if failure, ok := errors.AsType[*pgconn.PgError](err); !ok || failure.Code != pgerrcode.LockNotAvailable {
				return err
			}
		}
	})
}

// writeWithin is [Store.write] inside a transaction that the caller ends. It raises no events.
func (s *Store) writeWithin(ctx context.Context, tx pgx.Tx, now time.Time, work func(*write) error) error {
	return s.newWrite(ctx, tx.Conn(), now).run(work)
}

func (s *Store) newWrite(ctx context.Context, conn *pgx.Conn, now time.Time, opening ...string) *write {
	w := &write{
		ctx: ctx, conn: conn, batch: &pgx.Batch{},
		rules: spot.Rules{Now: now}, stored: map[int64]spot.Record{}, erased: map[int64]bool{},
		rates: map[spot.Activity]*rateMeter{},
	}
	for _, statement := range opening {
		w.batch.Queue(statement)
	}
	// A salt rotation or a restore waits here for the writes under way, and holds back the rest.
	w.batch.Queue(`LOCK spots IN ROW EXCLUSIVE MODE`)
	queueRow(w.batch, selectSettings, nil, settingsColumns(&w.rules.Settings).fields()...)
	s.queueCategories(w.batch, &w.categories)
	return w
}

func (w *write) run(work func(*write) error, closing ...string) error {
	if err := work(w); err != nil {
		return err
	}
	if len(w.erased) > 0 {
		if _, err := w.forgetMergedReporters(); err != nil {
			return err
		}
	}
	w.save()
	for _, statement := range closing {
		w.batch.Queue(statement)
	}
	return w.flush()
}

func (w *write) flush() error {
	if w.err == nil {
		w.err, w.batch = w.conn.SendBatch(w.ctx, w.batch).Close(), &pgx.Batch{}
		w.rules.Categories = w.categories.CategoryList
	}
	return w.err
}

// row is [queueRow] for a query whose answer is needed now.
func (w *write) row(sql string, args []any, targets ...any) error {
	queueRow(w.batch, sql, args, targets...)
	return w.flush()
}

// lockHashes makes the writes that name the same hash take turns. It locks them in order, so that two cannot deadlock.
func (w *write) lockHashes(hashes ...[]byte) {
	for _, hash := range slices.CompactFunc(slices.SortedFunc(slices.Values(hashes), bytes.Compare), bytes.Equal) {
		var key [8]byte
		copy(key[:], hash)
		w.batch.Queue(`SELECT pg_advisory_xact_lock($1)`, int64(binary.BigEndian.Uint64(key[:])))
	}
}

// lock locks and loads those of the spots that exist, by rising id. Any reads that follow see them locked, and share
// the round trip.
func (w *write) lock(ids []int64, reads ...func(*write)) (locked []*spot.Record, err error) {
	isWanted, wanted := isAmong(ids)
	queueAll(w.batch, &locked, scanRecord, selectRecords+`WHERE id`+isWanted+` ORDER BY id FOR NO KEY UPDATE`, wanted)
	queueVotesAndFlags(w.batch, &locked, ids)
	for _, read := range reads {
		read(w)
	}
	if err := w.flush(); err != nil {
		return nil, err
	}
	for _, r := range locked {
		w.records, w.stored[r.ID] = append(w.records, r), r.Clone()
		r.FillHistory()
	}
	return locked, nil
}

// selectIDs runs a query for the ids of spots or log entries.
func (w *write) selectIDs(sql string, args ...any) (ids []int64, err error) {
	queueAll(w.batch, &ids, pgx.RowTo[int64], sql, args...)
	err = w.flush()
	return ids, err
}

// save stores each record that is new or has changed. A step that must follow every change to a spot belongs here.
func (w *write) save() {
	for _, r := range w.records {
		stored, exists := w.stored[r.ID]
		if w.erased[r.ID] || reflect.DeepEqual(&stored, r) {
			continue
		}
		for _, event := range r.RaiseEvents(&stored, w.rules.Now) {
			w.raise(event, r.ID, &r.Report)
		}
		if !exists {
			w.batch.Queue(insertRecord, recordColumns(r).fields(r.ID)...)
		} else if changed := recordColumns(r).changedFrom(recordColumns(&stored)); len(changed) > 0 {
			w.batch.Queue(changed.updateByID("spots"), changed.fields(r.ID)...)
		}
		w.saveVotes(r.ID, stored.Votes, r.Votes)
		w.saveFlags(r.ID, stored.Flags, r.Flags)
	}
	w.records = nil
}
