package db

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// Merge retires the spot id as a duplicate of another, which takes its votes and is the ruling's case.
// It returns [spot.ErrMergeHidden], or what [Store.Moderate] does.
func (s *Store) Merge(ctx context.Context, id, into int64, version *int, note string, sig Signature) (ruling Ruling, err error) {
	err = s.batchTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		d, err := openDocket(ctx, tx, []int64{id, into}, sig.entry(spot.ActionAbsorb))
		if err != nil {
			return err
		}
		if len(d) != 2 {
			return spot.ErrNotFound
		}
		steps := d.bySpot()
		duplicate, target := steps[id], steps[into]
		target.entry.ID, duplicate.entry.ID = d[0].entry.ID, d[1].entry.ID // the merge heads the log
		duplicate.entry.Action, duplicate.entry.Note = spot.ActionMerge, note
		if err := cmp.Or(duplicate.CheckVersion(version), target.CheckVersion(nil)); err != nil {
			return err
		}
		if err := duplicate.MergeInto(&target.Record, sig.At); err != nil {
			return err
		}

		// Whoever voted on both keeps their vote on the target.
		_, err = tx.Exec(ctx, `
			WITH moved AS (DELETE FROM votes WHERE spot_id = $1 RETURNING voter_hash, network_hash, value, cast_at, voided_by),
				earlier AS (UPDATE spots SET merged_into = $2 WHERE merged_into = $1)
			INSERT INTO votes (spot_id, voter_hash, network_hash, value, cast_at, voided_by)
			SELECT $2, voter_hash, network_hash, value, cast_at, voided_by FROM moved ON CONFLICT DO NOTHING`, id, into)
		if err != nil {
			return err
		}
		if err := (docket{duplicate}).exec(ctx, tx, closeOpenFlags, sig.At); err != nil {
			return err
		}
		if err := (docket{target}).readEvidence(ctx, tx); err != nil {
			return err
		}
		target.Weigh(target.evidence)
		if err := d.file(ctx, tx); err != nil {
			return err
		}
		ruling.EntryID = duplicate.entry.ID
		return scanCase(tx.QueryRow(ctx, selectCase, into), &ruling.Case)
	})
	return ruling, err
}
