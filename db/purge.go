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
		s.unlinkReporters(ctx, old), // first, since only a merged spot knows which of the votes that it gave up is its author's
		s.purge(ctx, `DELETE FROM spots`, `spots WHERE rejected_at < $1 AND moderation = 'rejected'`, old),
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
		err := s.batchTx(ctx, func(ctx context.Context, tx pgx.Tx) error { return unlinkReporter(ctx, tx, before) })
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// unlinkReporter unlinks one spot. The author's vote goes too, wherever a merge has put it: its time would give them away.
func unlinkReporter(ctx context.Context, tx pgx.Tx, before time.Time) error {
	var (
		id, votedOn int64
		r           spot.Record
		author      spot.Author
		standing    spot.Standing
		batch       pgx.Batch
	)
	err := tx.QueryRow(ctx, `
		SELECT id, coalesce(merged_into, id), reporter_hash, network_hash FROM spots
		WHERE reporter_hash IS NOT NULL AND created_at < $1
		ORDER BY created_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED`, before).Scan(&id, &votedOn, &author.Person, &author.Network)
	if err != nil {
		return err
	}
	lockStanding(&batch, votedOn, author, true, &r, &standing)
	if err := tx.SendBatch(ctx, &batch).Close(); err != nil {
		return err
	}
	r.ForgetVote(standing)
	var forget pgx.Batch
	forget.Queue(`DELETE FROM votes WHERE spot_id = $1 AND voter_hash = $2`, votedOn, author.Person)
	forget.Queue(`UPDATE spots SET carried_confirmations = $2, carried_denials = $3 WHERE id = $1`, votedOn, r.Carried.Confirmations, r.Carried.Denials)
	forget.Queue(`UPDATE spots SET reporter_hash = NULL, network_hash = NULL WHERE id = $1`, id)
	return tx.SendBatch(ctx, &forget).Close()
}
