package db

import (
	"context"
	"time"
)

// AcquireLease takes the lease called name for duration, if it has been free for idle, and returns a token for
// [Store.ReleaseLease]. Otherwise it returns how long to wait. Leases use the database's clock, which all replicas share.
func (s *Store) AcquireLease(ctx context.Context, name string, duration, idle time.Duration) (token time.Time, wait time.Duration, err error) {
	err = s.pool.row(ctx, `
		INSERT INTO turns VALUES ($1, clock_timestamp() + $2::interval)
		ON CONFLICT (name) DO UPDATE SET free_at = clock_timestamp() + $2::interval
			WHERE turns.free_at + $3::interval <= clock_timestamp()
		RETURNING free_at`, []any{name, duration, idle}, &token)
	if err == nil && token.IsZero() {
		err = s.pool.row(ctx, `SELECT greatest(max(free_at) + $2::interval - clock_timestamp(), '1 millisecond') FROM turns WHERE name = $1`,
			[]any{name, idle}, &wait)
	}
	return token, wait, err
}

// ReleaseLease makes the lease free after delay. If someone else holds it by now, their lease is never cut short.
func (s *Store) ReleaseLease(ctx context.Context, name string, token time.Time, delay time.Duration) error {
	return s.pool.exec(ctx, `UPDATE turns SET free_at = greatest(nullif(free_at, $2), clock_timestamp() + $3::interval) WHERE name = $1`,
		name, token, delay)
}
