package db

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"spotwatch/internal/spot"
)

// purgeStep keeps each statement short. Replicas skip the rows that another is purging.
const purgeStep = 500

// PurgeReports drops what we no longer need to know about reports and the people behind them.
func (s *Store) PurgeReports(ctx context.Context, now time.Time) error {
	// The spare day allows for clocks that differ.
	oldestCursor := now.Add(-spot.CursorLifetime - 24*time.Hour)
	return errors.Join(
		s.inSteps(ctx, now, (*write).forgetOldReporters),
		s.purge(ctx, `DELETE FROM spots`, `spots WHERE rejected_at < $1 AND moderation = 'rejected'`, now.Add(-spot.RejectedLifetime)),
		s.inSteps(ctx, now, (*write).forgetMergedReporters),
		s.purge(ctx, `UPDATE flags SET flagger_hash = NULL, network_hash = NULL`,
			`flags WHERE created_at < $1 AND closed_at < $2 AND flagger_hash IS NOT NULL`, now.Add(-spot.LinkLifetime), now.Add(-spot.OverruledLifetime)),
		s.purge(ctx, `DELETE FROM surges`, `surges WHERE ends_at < $1`, now.Add(-spot.LinkLifetime)),
		s.purge(ctx, `DELETE FROM idempotency_keys`, `idempotency_keys WHERE created_at < $1`, now.Add(-spot.RetryLifetime)),
		s.purge(ctx, `DELETE FROM source_holds`, `source_holds WHERE held_until < $1`, now),
		s.purge(ctx, `DELETE FROM changes`, `changes WHERE changed_at < $1
			AND NOT EXISTS (SELECT FROM spots WHERE id = spot_id AND moderation = 'approved')`, oldestCursor),
	)
}

// purge applies a statement that has no WHERE to the rows that from selects, a step at a time.
func (s *Store) purge(ctx context.Context, statement, from string, args ...any) error {
	return s.whileMore(ctx, fmt.Sprintf(`
		WITH purged AS (%[1]s WHERE ctid = ANY (ARRAY(SELECT ctid FROM %[2]s LIMIT %[3]d FOR UPDATE SKIP LOCKED)) RETURNING 1)
		SELECT count(*) = %[3]d FROM purged`, statement, from, purgeStep), args...)
}

// whileMore repeats a statement for as long as it returns true.
func (s *Store) whileMore(ctx context.Context, sql string, args ...any) (err error) {
	for more := true; more && err == nil; {
		err = s.pool.row(ctx, sql, args, &more)
	}
	return err
}

// inSteps runs step, each time in a write of its own, until it has no more to do.
func (s *Store) inSteps(ctx context.Context, now time.Time, step func(*write) (more bool, err error)) (err error) {
	for more := true; more && err == nil; {
		err = cmp.Or(ctx.Err(), s.write(ctx, batchTimeout, now, func(w *write) (err error) {
			more, err = step(w)
			return err
		}))
	}
	return err
}

// changeSelected applies change to a step's worth of the spots whose ids a query selects.
func (w *write) changeSelected(change func(*spot.Record, spot.Rules), sql string, args ...any) (more bool, err error) {
	ids, err := w.selectIDs(fmt.Sprint(sql, ` LIMIT `, purgeStep), args...)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	locked, err := w.lock(ids)
	for _, r := range locked {
		change(r, w.rules)
	}
	return len(ids) == purgeStep, err
}

func (w *write) forgetOldReporters() (more bool, err error) {
	return w.changeSelected((*spot.Record).ForgetReporter,
		`SELECT id FROM spots WHERE reporter_hash IS NOT NULL AND created_at < $1`, w.rules.Now.Add(-spot.LinkLifetime))
}

// forgetMergedReporters forgets the votes that came with reports which have been merged, and then erased or unlinked.
func (w *write) forgetMergedReporters() (more bool, err error) {
	reports, err := w.selectIDs(`
		SELECT DISTINCT merged_report FROM votes
		WHERE merged_report IS NOT NULL AND NOT EXISTS (SELECT FROM spots WHERE id = merged_report AND reporter_hash IS NOT NULL)`)
	if err != nil || len(reports) == 0 {
		return false, err
	}
	return w.changeSelected(func(r *spot.Record, rules spot.Rules) {
		r.ForgetVotes(func(v *spot.StoredVote) bool {
			return v.MergedReport != nil && slices.Contains(reports, *v.MergedReport)
		}, rules)
	}, `SELECT DISTINCT spot_id FROM votes WHERE merged_report = ANY ($1)`, reports)
}
