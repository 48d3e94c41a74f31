// Package db holds the queries and transactions. Each exported method is one whole unit of work.
package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
)

// ErrUnavailable means that Postgres is down or too slow. A write that ends so may or may not have been stored.
var ErrUnavailable = errors.New("database unavailable")

const (
	connectTimeout = 5 * time.Second
	workTimeout    = 10 * time.Second
	// defaultConnections lets concurrent writers share each flush to disk.
	defaultConnections  = 16
	followerConnections = 2
	jobConnections      = 6
)

// Store is the database. It is safe for concurrent use.
type Store struct {
	// ProbeTimeout replaces probeTimeout, in tests whose own load could pass for an outage. Set it before any use.
	ProbeTimeout time.Duration

	// The change follower and the ping have a pool so as not to queue behind requests, and jobs so as not to delay them.
	pool, follower, jobs pool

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
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, connectTimeout)
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultConnections
	}
	config.AfterConnect = prepareConnection
	config.ConnConfig.OnPgError = func(_ *pgconn.PgConn, err *pgconn.PgError) (keepOpen bool) { return !endsSession(err) }

	s := &Store{waiting: waitingChanges{bySpot: map[int64][]*spotChange{}}}
	s.health.init()
	// A pool opens no connection yet, so there is nothing to close if the next one fails.
	for p, size := range map[*pool]int32{&s.pool: config.MaxConns, &s.follower: followerConnections, &s.jobs: jobConnections} {
		sized := config.Copy()
		if sized.MaxConns = size; p != &s.pool {
			sized.MinConns = 0
		}
		p.health = &s.health
		if p.Pool, err = pgxpool.NewWithConfig(ctx, sized); err != nil {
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
	s.follower.Close()
	s.jobs.Close()
}

// JobPool is the connections that River runs on.
func (s *Store) JobPool() *pgxpool.Pool { return s.jobs.Pool }
