package db

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// Revert undoes a log entry. Of a batch it undoes what it can, and the outcomes say which spots it left alone.
// When nothing can be undone it returns [spot.ErrNoEntry], or what [spot.Record.Undo] does.
func (s *Store) Revert(ctx context.Context, id int64, sig Signature) (entryID int64, outcomes []Outcome, err error) {
	err = s.batchTx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		// Batches take turns, so what is read here of the log's reverts stays true.
		entry, err := readEntry(ctx, tx, id)
		if err != nil {
			return err
		}
		if err := entry.CheckRevert(); err != nil {
			return err
		}
		undone, isBatch := []spot.Entry{entry}, entry.SpotID == nil
		if isBatch {
			rows, _ := tx.Query(ctx, selectEntries+`WHERE batch_id = $1 ORDER BY log.id`, id)
			if undone, err = pgx.CollectRows(rows, scanEntry); err != nil {
				return err
			}
		}
		var d docket
		if d, outcomes, err = undo(ctx, tx, undone, sig); err != nil {
			return err
		}
		lifted, err := tx.Exec(ctx, `DELETE FROM source_holds WHERE held_by = $1`, id)
		switch {
		case err != nil:
			return err
		case len(d) == 0 && len(outcomes) > 0 && lifted.RowsAffected() == 0:
			return outcomes[0].Err
		case !isBatch:
			entryID = d[0].entry.ID
			return d.file(ctx, tx)
		}
		head := sig.entry(spot.ActionRevert)
		head.Reverts, head.After = &id, d.summary()
		entryID, err = d.fileUnder(ctx, tx, head)
		return err
	})
	return entryID, outcomes, err
}

// undo takes back entries, each on a different spot. The docket has the spots for which that worked.
func undo(ctx context.Context, tx pgx.Tx, entries []spot.Entry, sig Signature) (docket, []Outcome, error) {
	spotIDs, entryIDs := make([]int64, len(entries)), make([]int64, len(entries))
	for i, entry := range entries {
		spotIDs[i], entryIDs[i] = *entry.SpotID, entry.ID
	}
	d, err := openDocket(ctx, tx, spotIDs, sig.entry(spot.ActionRevert))
	if err != nil {
		return nil, nil, err
	}
	rows, _ := tx.Query(ctx, selectEntries+`
		JOIN unnest($1::bigint[], $2::bigint[]) AS undone (spot, entry) ON log.spot_id = undone.spot AND log.id > undone.entry`,
		spotIDs, entryIDs)
	later, err := pgx.CollectRows(rows, scanEntry)
	if err != nil {
		return nil, nil, err
	}
	since := map[int64][]spot.Entry{}
	for _, entry := range later {
		since[*entry.SpotID] = append(since[*entry.SpotID], entry)
	}

	steps, outcomes := d.bySpot(), make([]Outcome, len(entries))
	for i, entry := range entries {
		outcomes[i] = Outcome{*entry.SpotID, spot.ErrNotFound}
		if s := steps[*entry.SpotID]; s != nil {
			if outcomes[i].Err = s.Undo(entry, since[s.ID]); outcomes[i].Err == nil {
				s.entry.Reverts = &entry.ID
			}
		}
	}
	d = slices.DeleteFunc(d, func(s *step) bool { return s.entry.Reverts == nil })
	return d, outcomes, d.restore(ctx, tx)
}

// restore brings back exactly the votes and flags that the reverted entries struck or closed.
func (d docket) restore(ctx context.Context, tx pgx.Tx) error {
	err := d.exec(ctx, tx, `
		WITH restored AS (UPDATE votes SET voided_by = NULL`+fromSteps+`AND voided_by = step.reverts)
		UPDATE flags SET closed_at = NULL, closed_by = NULL`+fromSteps+`AND closed_by = step.reverts`)
	if err != nil {
		return err
	}
	if err := d.readEvidence(ctx, tx); err != nil {
		return err
	}
	for _, s := range d {
		s.Weigh(s.evidence)
	}
	return nil
}
