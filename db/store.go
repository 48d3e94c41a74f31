// Package db holds the queries and transactions. Each exported method is one whole unit of work.
package db

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
)

// ErrUnavailable means that Postgres is down or too slow. A write that ends so may or may not have been stored.
var ErrUnavailable = errors.New("database unavailable")

const (
	connectTimeout = 5 * time.Second
	workTimeout    = 10 * time.Second
	// defaultConnections lets concurrent writers share each flush to disk.
	defaultConnections = 16
)

// Store is the database. It is safe for concurrent use.
type Store struct {
	pool *pgxpool.Pool
	// side serves the change follower and the probe, which must not queue behind requests.
	side       *pgxpool.Pool
	jobs       *pgxpool.Pool
	health     health
	waiting    waitingChanges
	categories atomic.Pointer[Categories] // as last read
}

// Open connects to a migrated database.
func Open(ctx context.Context, url string) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("read the database URL: %w", err)
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultConnections
	}
	config.AfterConnect = prepareConnection
	closeUnusableSessions(config.ConnConfig)

	s := &Store{waiting: waitingChanges{bySpot: map[int64][]*spotChange{}}}
	s.health.init()
	// A pool opens no connection yet, so there is nothing to close if the next one fails.
	for pool, size := range map[**pgxpool.Pool]int32{&s.pool: config.MaxConns, &s.side: 2, &s.jobs: jobConnections} {
		sized := config.Copy()
		if sized.MaxConns = size; pool != &s.pool {
			sized.MinConns = 0
		}
		if *pool, err = pgxpool.NewWithConfig(ctx, sized); err != nil {
			return nil, err
		}
	}
	if err := s.pool.Ping(ctx); err != nil {
		s.Close()
		return nil, fmt.Errorf("connect to Postgres: %w", err)
	}
	return s, nil
}

// prepareConnection has times read in UTC, and undoes a stricter default isolation, under which writes that take
// turns would fail.
func prepareConnection(ctx context.Context, conn *pgx.Conn) error {
	conn.TypeMap().RegisterType(&pgtype.Type{Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC}})
	_, err := conn.Exec(ctx, `SET default_transaction_isolation = 'read committed'`)
	return err
}

// Close waits for work in progress, then disconnects.
func (s *Store) Close() {
	s.pool.Close()
	s.side.Close()
	s.jobs.Close()
}

// do runs a request's worth of queries.
func (s *Store) do(ctx context.Context, work func(context.Context) error) error {
	return s.within(ctx, workTimeout, work)
}

// send sends statements in one round trip, and one transaction.
func (s *Store) send(ctx context.Context, batch *pgx.Batch) error {
	return s.do(ctx, func(ctx context.Context) error { return s.pool.SendBatch(ctx, batch).Close() })
}

// tx runs work on accounts or settings in one transaction, which finishes even if the caller hangs up. Work on spots
// goes through [Store.write].
func (s *Store) tx(ctx context.Context, work func(context.Context, pgx.Tx) error) error {
	return s.do(context.WithoutCancel(ctx), func(ctx context.Context) error {
		return pgx.BeginTxFunc(ctx, s.pool, pgx.TxOptions{BeginQuery: `BEGIN; ` + setIdleTimeout}, func(tx pgx.Tx) error { return work(ctx, tx) })
	})
}

// within gives up on work after timeout, or as soon as an outage is noticed.
func (s *Store) within(caller context.Context, timeout time.Duration, work func(context.Context) error) error {
	uptime := s.health.uptime()
	if uptime.Err() != nil {
		return ErrUnavailable
	}
	ctx, cancel := context.WithTimeout(caller, timeout)
	defer cancel()
	defer context.AfterFunc(uptime, cancel)()

	switch err := work(ctx); {
	case err == nil:
		return nil
	case caller.Err() != nil:
		return caller.Err()
	case ctx.Err() != nil || isOutage(err):
		return fmt.Errorf("%w: %s", ErrUnavailable, err.Error()) // not wrapped: our timeout is not the caller's
	default:
		return err
	}
}
