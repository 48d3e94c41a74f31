package ratelimit

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// A transaction holds the counters that one round locks in Postgres.
type transaction struct {
	rows  []row
	index map[counterID]int

	at         instant
	id         uint64
	liveLeases []int32

	newLease int32   // to be stored with the commit, unless it is 0
	recalls  []int32 // the leases of other replicas that hold some of the rows
}

type row struct {
	id  counterID
	key string // in the rate_limits table
	// hits are added optimistically, as if every request passes. If they all do, stored equals final, and the row
	// needs no second statement.
	hits          int32
	stored, final rowState
	held          bool // by another replica's lease, so the count may not be whole
}

type rowState struct {
	counter
	lease        int32
	sharedMinute int32
}

func (t *transaction) row(id counterID) *row {
	i, ok := t.index[id]
	if !ok {
		i = len(t.rows)
		t.index[id], t.rows = i, append(t.rows, row{id: id})
	}
	return &t.rows[i]
}

// before is the count as the transaction found it.
func (r *row) before() counter {
	return r.stored.minus(counter{window: r.stored.window, current: r.hits})
}

// A replica that hangs must not keep the others waiting.
const sessionSettings = `
	SET idle_in_transaction_session_timeout = '2s'; SET lock_timeout = '2s';
	SET default_transaction_isolation = 'read committed'; SET plan_cache_mode = force_generic_plan`

// A session is the limiter's own connection. One goroutine uses it.
type session struct {
	config *pgx.ConnConfig
	table  Table
	now    func() time.Time // nil for the database's clock

	conn *pgx.Conn
	open *transaction // its requests are answered, but it is not yet known to be committed
}

// connect makes sure of a connection. If the last one broke, it finds out what became of the open transaction,
// and returns it if it was rolled back. This is why no hit is lost, and none is counted twice.
func (s *session) connect(ctx context.Context) (lost *transaction, err error) {
	if s.conn != nil {
		return nil, nil
	}
	if s.conn, err = pgx.ConnectConfig(ctx, s.config); err != nil {
		return nil, err
	}
	if _, err := s.conn.Exec(ctx, sessionSettings); err != nil {
		s.close(ctx)
		return nil, err
	}
	for s.open != nil {
		var status string
		err := s.conn.QueryRow(ctx, `SELECT coalesce(pg_xact_status($1), 'committed')`, s.open.id).Scan(&status)
		if fault, ok := errors.AsType[*pgconn.PgError](err); ok && fault.Code == pgerrcode.InvalidParameterValue {
			status = "aborted" // a crash has erased every trace of it
		} else if err != nil {
			s.close(ctx)
			return nil, err
		}
		switch status {
		case "aborted":
			lost, s.open = s.open, nil
		case "committed":
			s.open = nil
		default:
			time.Sleep(10 * time.Millisecond)
		}
	}
	return lost, nil
}

// exchange commits the open transaction and, unless next is nil, begins one for it, all in one round trip.
func (s *session) exchange(ctx context.Context, next *transaction) error {
	var statements pgx.Batch
	if s.open != nil {
		s.queueCorrections(&statements, s.open)
		queueLeaseChanges(&statements, s.open)
	}
	switch {
	case next == nil && s.open == nil:
	case next == nil:
		statements.Queue("COMMIT")
	case s.open == nil:
		statements.Queue("BEGIN")
	default:
		statements.Queue("COMMIT AND CHAIN")
	}
	if next != nil {
		s.queueHits(&statements, next)
	}
	if err := s.conn.SendBatch(ctx, &statements).Close(); err != nil {
		s.close(ctx)
		return err
	}
	s.open = next
	return nil
}

func (s *session) queueHits(statements *pgx.Batch, t *transaction) {
	sorted := make([]*row, len(t.rows))
	var text []byte
	for i := range t.rows {
		r := &t.rows[i]
		text = r.id.key.appendText(append(append(text[:0], s.table[r.id.policy].Name...), ':'))
		r.key, sorted[i] = string(text), r
	}
	slices.SortFunc(sorted, func(a, b *row) int { return strings.Compare(a.key, b.key) })

	keys, periods, hits := make([]string, len(sorted)), make([]int32, len(sorted)), make([]int32, len(sorted))
	for i, r := range sorted {
		keys[i], periods[i], hits[i] = r.key, int32(s.table[r.id.policy].Seconds()), r.hits
	}
	var at *time.Time
	if s.now != nil {
		at = new(s.now())
	}
	// A count need not wait for the disk. That setting lasts for one transaction, so no pooler can pass it on to a report.
	statements.Queue(`
		SELECT pg_current_xact_id(), at, starts, currents, previouses, leases, shared_minutes, live_leases,
			set_config('synchronous_commit', 'off', true)
		FROM hit_rate_limit($1, $2, $3, $4)`,
		keys, periods, hits, at,
	).QueryRow(func(result pgx.Row) error {
		var (
			now                                time.Time
			starts                             []int64
			currents, previous, leases, shared []int32
		)
		if err := result.Scan(&t.id, &now, &starts, &currents, &previous, &leases, &shared, &t.liveLeases, nil); err != nil {
			return err
		}
		t.at = instant(now.UnixMicro())
		for i, r := range sorted {
			r.stored = rowState{counter{uint32(starts[i] / int64(periods[i])), currents[i], previous[i]}, leases[i], shared[i]}
		}
		return nil
	})
}

// queueCorrections stores the final states that differ. It may overwrite them, since the rows are still locked.
func (s *session) queueCorrections(statements *pgx.Batch, t *transaction) {
	var (
		keys                               []string
		starts                             []int64
		currents, previous, leases, shared []int32
	)
	for i := range t.rows {
		if r := &t.rows[i]; r.final != r.stored {
			keys, starts = append(keys, r.key), append(starts, int64(r.final.window)*int64(s.table[r.id.policy].Seconds()))
			currents, previous = append(currents, r.final.current), append(previous, r.final.previous)
			leases, shared = append(leases, r.final.lease), append(shared, r.final.sharedMinute)
		}
	}
	if len(keys) > 0 {
		// As an upsert it always goes by the index, whatever the planner believes the table's size to be.
		statements.Queue(`
			INSERT INTO rate_limits (key, window_start, current_hits, previous_hits, lease, shared_minute, window_seconds)
			SELECT *, 0 FROM unnest($1::text[], $2::bigint[], $3::integer[], $4::integer[], $5::integer[], $6::integer[])
			ON CONFLICT (key) DO UPDATE
			SET window_start = excluded.window_start, current_hits = excluded.current_hits, previous_hits = excluded.previous_hits,
				lease = excluded.lease, shared_minute = excluded.shared_minute`,
			keys, starts, currents, previous, leases, shared)
	}
}

func (s *session) close(ctx context.Context) {
	if s.conn != nil {
		_ = s.conn.Close(ctx) // it is being given up either way
		s.conn = nil
	}
}
