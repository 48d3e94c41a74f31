package db

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// Ruling is a spot after a moderator's change, and the log entry of that change.
type Ruling struct {
	Case    spot.Case
	EntryID int64
}

// Moderate acts on a spot. It returns [spot.ErrNotFound], or what [spot.Record.CheckVersion] does.
func (s *Store) Moderate(ctx context.Context, id int64, version *int, decision spot.Decision, sig Signature) (Ruling, error) {
	entry := sig.entry(decision.Action)
	entry.Note = decision.Note
	return s.rule(ctx, id, version, entry, func(ctx context.Context, tx pgx.Tx, locked *step) error {
		return docket{locked}.moderate(ctx, tx, decision.Action, sig.At)
	})
}

// Edit replaces a spot's report with what edit makes of it. It returns edit's error, or what [Store.Moderate] does.
func (s *Store) Edit(ctx context.Context, id int64, version *int, note string, sig Signature, edit func(spot.Report) (spot.Report, error)) (Ruling, error) {
	entry := sig.entry(spot.ActionEdit)
	entry.Note = note
	return s.rule(ctx, id, version, entry, func(_ context.Context, _ pgx.Tx, locked *step) error {
		edited, err := edit(locked.Report)
		locked.Edit(edited)
		return err
	})
}

func (s *Store) rule(ctx context.Context, id int64, version *int, entry spot.Entry, change func(context.Context, pgx.Tx, *step) error) (ruling Ruling, err error) {
	err = s.tx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		locked, err := openStep(ctx, tx, id, entry)
		if err != nil {
			return err
		}
		if err := locked.CheckVersion(version); err != nil {
			return err
		}
		if err := change(ctx, tx, locked); err != nil {
			return err
		}
		if err := (docket{locked}).file(ctx, tx); err != nil {
			return err
		}
		ruling.EntryID = locked.entry.ID
		return scanCase(tx.QueryRow(ctx, selectCase, id), &ruling.Case)
	})
	return ruling, err
}

func (d docket) moderate(ctx context.Context, tx pgx.Tx, action spot.Action, now time.Time) error {
	for _, s := range d {
		s.Moderate(action, now)
	}
	switch {
	case action.ClosesFlags():
		return d.exec(ctx, tx, closeOpenFlags, now)
	case action == spot.ClearDenials:
		return d.exec(ctx, tx, `UPDATE votes SET voided_by = step.entry`+fromSteps+`AND value = -1 AND voided_by IS NULL`)
	default:
		return nil
	}
}

// Outcome is how a change went for one of many spots.
type Outcome struct {
	SpotID int64
	Err    error
}

// ModerateMany acts on those of the spots that it can. The entry id is 0 if there were none.
func (s *Store) ModerateMany(ctx context.Context, bulk spot.Bulk, sig Signature) (entryID int64, outcomes []Outcome, err error) {
	err = s.batchTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		d, err := openDocket(ctx, tx, bulk.IDs, sig.entry(bulk.Action))
		if err != nil {
			return err
		}
		steps := d.bySpot()
		for _, id := range bulk.IDs {
			outcome := Outcome{id, spot.ErrNotFound}
			if locked := steps[id]; locked != nil {
				outcome.Err = locked.CheckVersion(bulk.Versions[id])
			}
			outcomes = append(outcomes, outcome)
		}
		if d = slices.DeleteFunc(d, func(s *step) bool { return s.CheckVersion(bulk.Versions[s.ID]) != nil }); len(d) == 0 {
			return nil
		}
		if err := d.moderate(ctx, tx, bulk.Action, sig.At); err != nil {
			return err
		}
		head := sig.entry(bulk.Action.InBulk())
		head.Note, head.After = bulk.Note, d.summary()
		entryID, err = d.fileUnder(ctx, tx, head)
		return err
	})
	return entryID, outcomes, err
}

// Erase deletes a spot and, by the schema's cascades, its text everywhere. It returns [spot.ErrNotFound] or [spot.ErrStale].
func (s *Store) Erase(ctx context.Context, id int64, version *int, sig Signature) error {
	return s.batchTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		locked, err := openStep(ctx, tx, id, sig.entry(spot.ActionErase))
		if err != nil {
			return err
		}
		if version != nil && *version != locked.Version {
			return spot.ErrStale
		}
		if _, err := tx.Exec(ctx, `DELETE FROM spots WHERE id = $1`, id); err != nil {
			return err
		}
		locked.entry.Describe(&locked.before, nil)
		return appendEntries(ctx, tx, locked.entry)
	})
}
