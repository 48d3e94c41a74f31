package ratelimit

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// purgeStep keeps each transaction, and so its locks, short.
	purgeStep = 2000
	// purgeLock is an advisory lock's id.
	purgeLock = 0x7261_7465

	refusalLifetime = 30 * 24 * time.Hour
	// maxRefusalRecords leaves room under a million rows for what replicas add between two purges.
	maxRefusalRecords = 900_000
)

// Purge deletes counters that are two windows old, and the oldest refusals. [Limiter.Run] calls it every minute.
// A replica that finds another one purging leaves the work to that one.
func (l *Limiter) Purge(ctx context.Context) error {
	l.mu.Lock()
	now := time.UnixMicro(int64(l.now()))
	l.memory.dropExpired(l.now())
	l.mu.Unlock()

	// Expiry has no index, since every hit would pay for it, so the purge walks the table by key.
	var last string
	err := l.purgeInSteps(ctx, func(ctx context.Context, tx pgx.Tx) (more bool, err error) {
		err = tx.QueryRow(ctx, `
			WITH page AS (SELECT key FROM rate_limits WHERE key > $1 ORDER BY key LIMIT $2),
			gone AS (
				DELETE FROM rate_limits WHERE key = ANY (ARRAY(
					SELECT key FROM rate_limits
					WHERE key > $1 AND key <= (SELECT max(key) FROM page) AND window_start + 2 * window_seconds <= $3
					FOR UPDATE SKIP LOCKED)))
			SELECT coalesce(max(key), ''), count(*) = $2 FROM page`,
			last, purgeStep, now.Unix()).Scan(&last, &more)
		return more, err
	})
	if err != nil {
		return err
	}

	var cutOff *time.Time
	return l.purgeInSteps(ctx, func(ctx context.Context, tx pgx.Tx) (more bool, err error) {
		if cutOff == nil {
			err := tx.QueryRow(ctx, `
				SELECT greatest($1, (SELECT minute FROM rate_limit_refusals ORDER BY minute DESC OFFSET $2 LIMIT 1))`,
				now.Add(-refusalLifetime), maxRefusalRecords).Scan(&cutOff)
			if err != nil {
				return false, err
			}
		}
		deleted, err := tx.Exec(ctx, `
			DELETE FROM rate_limit_refusals WHERE ctid = ANY (ARRAY(
				SELECT ctid FROM rate_limit_refusals WHERE minute <= $1 ORDER BY minute LIMIT $2 FOR UPDATE SKIP LOCKED))`,
			cutOff, purgeStep)
		return deleted.RowsAffected() == purgeStep, err
	})
}

// purgeInSteps runs step, each time in its own transaction, while it has more to do and no other replica is purging.
func (l *Limiter) purgeInSteps(ctx context.Context, step func(context.Context, pgx.Tx) (more bool, err error)) (err error) {
	for more := true; more && err == nil; {
		ctx, cancel := context.WithTimeout(ctx, maintenanceTimeout)
		err = pgx.BeginFunc(ctx, l.pool, func(tx pgx.Tx) error {
			err := tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock($1)`, purgeLock).Scan(&more)
			if err == nil && more {
				more, err = step(ctx, tx)
			}
			return err
		})
		cancel()
	}
	return err
}
