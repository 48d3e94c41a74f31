package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"spotwatch/internal/wait"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	pingInterval = 500 * time.Millisecond
	probeTimeout = 2 * time.Second
	// writeCheckLifetime is how long callers share one result, since anyone may ask for it as often as they like.
	writeCheckLifetime = time.Second
)

// Why a database that answers takes no writes.
var (
	ErrDiskFull = errors.New("the database's disk is full")
	ErrReadOnly = errors.New("the database is read-only")
	ErrOldSalt  = errors.New("the salt has been rotated")
)

// health is what is known of Postgres.
type health struct {
	mu     sync.Mutex
	up     context.Context // ends when an outage is noticed
	cancel context.CancelFunc

	writeCheck struct {
		sync.Mutex
		at  time.Time
		err error
	}
}

func (h *health) init() { h.up, h.cancel = context.WithCancel(context.Background()) }

// uptime returns a context that ends with the next outage, or has ended if one is under way.
func (h *health) uptime() context.Context {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.up
}

// record reports whether the result differs from the one before.
func (h *health) record(up bool) (changed bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	changed = up != (h.up.Err() == nil)
	if !up {
		h.cancel()
	} else if changed {
		h.init()
	}
	return changed
}

// Monitor pings Postgres until ctx ends. While it is down, the store's methods fail at once with [ErrUnavailable].
// onOutage gets the cause when an outage starts, and nil when it ends.
func (s *Store) Monitor(ctx context.Context, onOutage func(error)) error {
	for pause := time.Duration(0); wait.For(ctx, pause) == nil; pause = pingInterval {
		if err := s.ping(ctx); ctx.Err() == nil && s.health.record(err == nil) {
			onOutage(err)
		}
	}
	return nil
}

func (s *Store) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(s.ProbeTimeout, probeTimeout))
	defer cancel()
	if s.follower.Ping(ctx) == nil {
		return nil
	}
	// One dead connection is no outage, but it means that the others are probably dead too.
	s.pool.Reset()
	s.follower.Reset()
	s.jobs.Reset()
	return s.follower.Ping(ctx)
}

// CheckWrites returns nil if a write would succeed, and otherwise [ErrDiskFull], [ErrReadOnly], [ErrOldSalt] or
// whatever else stands in its way. The answer is at most a second old.
func (s *Store) CheckWrites(ctx context.Context) error {
	if s.health.uptime().Err() != nil {
		return ErrUnavailable
	}
	last := &s.health.writeCheck
	last.Lock()
	defer last.Unlock()
	if time.Since(last.at) >= writeCheckLifetime {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cmp.Or(s.ProbeTimeout, probeTimeout))
		defer cancel()
		last.err = explainWriteFailure(s.tryWrite(ctx))
		last.at = time.Now()
	}
	return last.err
}

// tryWrite leaves nothing behind. An insert of no rows still meets a read-only database and the trigger that guards
// the salt. A new table needs a new block of disk, where a row in an old one might still find room.
func (s *Store) tryWrite(ctx context.Context) error {
	tx, err := s.pool.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx) //nolint:errcheck // a failed rollback closes the connection, which has the same effect
	_, err = tx.Exec(ctx, fmt.Sprintf(`
		INSERT INTO votes (spot_id) SELECT 0 WHERE false;
		CREATE TABLE write_check_%d AS SELECT 1`, tx.Conn().PgConn().PID()))
	return err
}

func explainWriteFailure(err error) error {
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch pgErr.Code {
		case pgerrcode.DiskFull:
			return ErrDiskFull
		case pgerrcode.ReadOnlySQLTransaction:
			return ErrReadOnly
		case pgerrcode.OperatorIntervention: // raised by refuse_old_salt
			return ErrOldSalt
		}
	}
	return err
}

// isOutage reports whether err is the fault of the database or the way to it, so that a retry may succeed.
func isOutage(err error) bool {
	if _, refused := errors.AsType[*pgconn.ConnectError](err); refused {
		return true
	}
	if pgErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		return endsSession(pgErr) || pgErr.Code == pgerrcode.LockNotAvailable ||
			pgerrcode.IsConnectionException(pgErr.Code) || pgerrcode.IsOperatorIntervention(pgErr.Code) ||
			pgerrcode.IsInsufficientResources(pgErr.Code) || pgerrcode.IsTransactionRollback(pgErr.Code) ||
			pgerrcode.IsSystemError(pgErr.Code)
	}
	_, broken := errors.AsType[net.Error](err)
	return broken || pgconn.SafeToRetry(err) ||
		errors.Is(err, pgconn.ErrConnClosed) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF)
}

// endsSession reports whether a connection is of no more use after err. One that is read-only would stay so after
// the database takes writes again, or after a failover.
func endsSession(err *pgconn.PgError) bool {
	return err.SeverityUnlocalized == "FATAL" || err.SeverityUnlocalized == "PANIC" || err.Code == pgerrcode.ReadOnlySQLTransaction
}
