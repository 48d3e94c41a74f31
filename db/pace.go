package db

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

// TakeTurn claims name for hold, if it has been free for idle, and then returns a ticket for [Store.EndTurn] and no
// wait. Otherwise wait is how long that will take. Turns go by the database's clock, which all replicas share.
func (s *Store) TakeTurn(ctx context.Context, name string, hold, idle time.Duration) (ticket time.Time, wait time.Duration, err error) {
	err = s.do(ctx, func(ctx context.Context) error {
		err := s.pool.QueryRow(ctx, `
			INSERT INTO turns VALUES ($1, clock_timestamp() + $2::interval)
			ON CONFLICT (name) DO UPDATE SET free_at = clock_timestamp() + $2::interval
				WHERE turns.free_at + $3::interval <= clock_timestamp()
			RETURNING free_at`, name, hold, idle).Scan(&ticket)
		if !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		return s.pool.QueryRow(ctx, `
			SELECT greatest(max(free_at) + $2::interval - clock_timestamp(), '1 millisecond') FROM turns WHERE name = $1`,
			name, idle).Scan(&wait)
	})
	return ticket, wait, err
}

// EndTurn frees name after rest. If another turn has begun since the ticket's, it can only put that moment off.
func (s *Store) EndTurn(ctx context.Context, name string, ticket time.Time, rest time.Duration) error {
	return s.do(ctx, func(ctx context.Context) error {
		_, err := s.pool.Exec(ctx, `
			UPDATE turns SET free_at = greatest(nullif(free_at, $2), clock_timestamp() + $3::interval) WHERE name = $1`,
			name, ticket, rest)
		return err
	})
}
