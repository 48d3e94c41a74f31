package db

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

const (
	// retention is how long a report stays tied to its reporter, and a rejected one is kept.
	retention = 90 * 24 * time.Hour
	// purgeStep keeps each statement short. Replicas skip the rows that another is purging.
	purgeStep = 500
)

// PurgeReports drops what we no longer need to know about reports and the people behind them.
func (s *Store) PurgeReports(ctx context.Context, now time.Time) error {
	old := now.Add(-retention)
	// The spare day allows for clocks that differ.
	oldestCursor := now.Add(-spot.CursorLifetime - 24*time.Hour)
	return errors.Join(
		s.purge(ctx, `DELETE FROM spots`, `spots WHERE rejected_at < $1 AND moderation = 'rejected'`, old),
		s.unlinkReporters(ctx, old),
		s.purge(ctx, `UPDATE flags SET flagger_hash = NULL, network_hash = NULL`,
			`flags WHERE closed_at IS NOT NULL AND created_at < $1 AND flagger_hash IS NOT NULL`, old),
		s.purge(ctx, `DELETE FROM idempotency_keys`, `idempotency_keys WHERE created_at < $1`, now.Add(-idempotencyLifetime)),
		s.purge(ctx, `DELETE FROM source_holds`, `source_holds WHERE held_until < $1`, now),
		s.purge(ctx, `DELETE FROM changes`, `changes WHERE changed_at < $1
			AND NOT EXISTS (SELECT FROM spots WHERE id = spot_id AND moderation = 'approved')`, oldestCursor),
	)
}

// purge applies a statement that has no WHERE to the rows that from selects, a step at a time. $1 in from is cutoff.
func (s *Store) purge(ctx context.Context, statement, from string, cutoff time.Time) error {
	sql := statement + ` WHERE ctid = ANY (ARRAY(SELECT ctid FROM ` + from + ` LIMIT $2 FOR UPDATE SKIP LOCKED))`
	for more := true; more; {
		err := s.do(ctx, func(ctx context.Context) error {
			done, err := s.pool.Exec(ctx, sql, cutoff, purgeStep)
			more = done.RowsAffected() == purgeStep
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) unlinkReporters(ctx context.Context, before time.Time) error {
	for ctx.Err() == nil {
		err := s.tx(ctx, func(ctx context.Context, tx pgx.Tx) error { return unlinkReporter(ctx, tx, before) })
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// unlinkReporter unlinks one spot. The author's vote goes too, since as the first it would give them away.
func unlinkReporter(ctx context.Context, tx pgx.Tx, before time.Time) error {
	var (
		r        spot.Record
		author   spot.Author
		standing spot.Standing
		batch    pgx.Batch
	)
	err := tx.QueryRow(ctx, `
		SELECT id, reporter_hash, network_hash FROM spots WHERE reporter_hash IS NOT NULL AND created_at < $1
		ORDER BY created_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED`, before).Scan(&r.ID, &author.Person, &author.Network)
	if err != nil {
		return err
	}
	lockStanding(&batch, r.ID, author, true, &r, &standing)
	if err := tx.SendBatch(ctx, &batch).Close(); err != nil {
		return err
	}
	r.ForgetVote(standing)
	_, err = tx.Exec(ctx, `
		WITH vote AS (DELETE FROM votes WHERE spot_id = $1 AND voter_hash = $2)
		UPDATE spots SET reporter_hash = NULL, network_hash = NULL, carried_confirmations = $3, carried_denials = $4
		WHERE id = $1`, r.ID, author.Person, r.Carried.Confirmations, r.Carried.Denials)
	return err
}
