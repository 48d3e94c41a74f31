package db

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// source is the reporter or network behind a spot, from some time on.
type source struct {
	spotID int64
	hash   []byte
	since  time.Time
	// The columns that hold such a hash.
	inSpots, inVotes, inFlags string
}

// findSource returns [spot.ErrNotFound] or [spot.ErrNoSource].
func findSource(ctx context.Context, tx pgx.Tx, spotID int64, sweep spot.Sweep, now time.Time) (source, error) {
	src := source{inSpots: "reporter_hash", inVotes: "voter_hash", inFlags: "flagger_hash"}
	if sweep.Scope == spot.ScopeNetwork {
		src = source{inSpots: "network_hash", inVotes: "network_hash", inFlags: "network_hash"}
	}
	src.spotID, src.since = spotID, now.Add(-time.Duration(sweep.Hours)*time.Hour)
	switch err := tx.QueryRow(ctx, `SELECT `+src.inSpots+` FROM spots WHERE id = $1`, spotID).Scan(&src.hash); {
	case errors.Is(err, pgx.ErrNoRows):
		return src, spot.ErrNotFound
	case err == nil && src.hash == nil:
		return src, spot.ErrNoSource
	default:
		return src, err
	}
}

// votes and flags pick the source's rows, given the numbers of the arguments that hold its hash and since.
// An author's own vote is part of the report, and stays with it.
func (src source) votes(hash, since int) string {
	return fmt.Sprintf(`%s = $%d AND cast_at >= $%d AND voided_by IS NULL
		AND voter_hash IS DISTINCT FROM (SELECT reporter_hash FROM spots WHERE id = spot_id)`, src.inVotes, hash, since)
}

func (src source) flags(hash, since int) string {
	return fmt.Sprintf(`%s = $%d AND created_at >= $%d AND closed_at IS NULL`, src.inFlags, hash, since)
}

// survey counts what the source sent. Its map has every spot touched, and is true for the source's own reports.
func (src source) survey(ctx context.Context, tx pgx.Tx) (spot.Swept, map[int64]bool, error) {
	rows, _ := tx.Query(ctx, `
		SELECT id, 1, moderator_verified::integer, 0, 0 FROM spots
		WHERE `+src.inSpots+` = $1 AND (created_at >= $2 OR id = $3) AND moderation <> 'rejected'
		UNION ALL SELECT spot_id, 0, 0, 1, 0 FROM votes WHERE `+src.votes(1, 2)+`
		UNION ALL SELECT spot_id, 0, 0, 0, 1 FROM flags WHERE `+src.flags(1, 2),
		src.hash, src.since, src.spotID)
	var (
		id         int64
		row, total spot.Swept
		touched    = map[int64]bool{}
	)
	_, err := pgx.ForEachRow(rows, []any{&id, &row.Reports, &row.Verified, &row.Votes, &row.Flags}, func() error {
		touched[id] = touched[id] || row.Reports > 0
		total.Reports, total.Verified = total.Reports+row.Reports, total.Verified+row.Verified
		total.Votes, total.Flags = total.Votes+row.Votes, total.Flags+row.Flags
		return nil
	})
	return total, touched, err
}

// Sweep rejects a spot with the other recent reports of its source, strikes that source's votes and flags, and
// holds its new reports. The entry id is 0 for a dry run. It returns [spot.ErrNotFound] or [spot.ErrNoSource].
func (s *Store) Sweep(ctx context.Context, spotID int64, sweep spot.Sweep, sig Signature) (entryID int64, swept spot.Swept, err error) {
	policy, err := s.Policy(ctx)
	if err != nil {
		return 0, swept, err
	}
	err = s.batchTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		src, err := findSource(ctx, tx, spotID, sweep, sig.At)
		if err != nil {
			return err
		}
		var touched map[int64]bool
		if swept, touched, err = src.survey(ctx, tx); err != nil {
			return err
		}
		if sweep.HoldHours > 0 {
			swept.HeldUntil = new(sig.At.Add(time.Duration(sweep.HoldHours) * time.Hour))
		}
		if sweep.DryRun {
			return nil
		}

		d, err := openDocket(ctx, tx, slices.Collect(maps.Keys(touched)), sig.entry(spot.ActionStrike))
		if err != nil {
			return err
		}
		d = slices.DeleteFunc(d, func(s *step) bool { return s.CheckVersion(nil) != nil }) // merged since the survey
		if err := d.strike(ctx, tx, src, touched, policy, sig.At); err != nil {
			return err
		}
		head := sig.entry(spot.ActionSweep)
		head.Note, head.After = sweep.Note, spot.FieldsOf(struct {
			Scope spot.Scope `json:"scope"`
			Hours int        `json:"hours"`
			spot.Swept
		}{sweep.Scope, sweep.Hours, swept})
		if entryID, err = d.fileUnder(ctx, tx, head); err != nil {
			return err
		}
		// The note goes with the spot that it was written on, which is not in the batch if it was rejected already.
		_, err = tx.Exec(ctx, `UPDATE moderation_log_texts SET spot_id = $1 WHERE entry_id = $2`, spotID, entryID)
		if err != nil || swept.HeldUntil == nil {
			return err
		}
		_, err = tx.Exec(ctx, `INSERT INTO source_holds (source_hash, held_until, held_by) VALUES ($1, $2, $3)`,
			src.hash, swept.HeldUntil, entryID)
		return err
	})
	return entryID, swept, err
}

func (d docket) strike(ctx context.Context, tx pgx.Tx, src source, reported map[int64]bool, policy spot.Policy, now time.Time) error {
	err := d.exec(ctx, tx, `UPDATE votes SET voided_by = step.entry`+fromSteps+`AND `+src.votes(4, 5), src.hash, src.since)
	if err != nil {
		return err
	}
	if err := d.exec(ctx, tx, closeOpenFlags+` AND `+src.flags(5, 6), now, src.hash, src.since); err != nil {
		return err
	}
	if err := d.readEvidence(ctx, tx); err != nil {
		return err
	}
	var reports docket
	for _, s := range d {
		if reported[s.ID] {
			s.Weigh(s.evidence)
			s.entry.Action, reports = spot.Reject, append(reports, s)
		} else {
			s.Strike(s.evidence, policy)
		}
	}
	return reports.moderate(ctx, tx, spot.Reject, now)
}
