package db

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

// batchTimeout allows for a sweep over all that a flood has touched.
const batchTimeout = 2 * time.Minute

// batchTx is [Store.tx] for work on more than one spot. Such work takes turns: a merge or an erasure reaches earlier
// duplicates in no set order, and could otherwise deadlock with a bulk action.
func (s *Store) batchTx(ctx context.Context, work func(context.Context, pgx.Tx) error) error {
	return s.within(context.WithoutCancel(ctx), batchTimeout, func(ctx context.Context) error {
		return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
			if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock('moderation_log'::regclass::integer, 0)`); err != nil {
				return err
			}
			return work(ctx, tx)
		})
	})
}

// step is one locked spot that a moderator is changing, and the log entry that will say so.
type step struct {
	spot.Record
	before   spot.Record
	entry    spot.Entry
	evidence spot.Evidence
}

// docket is the steps of one transaction, by rising spot id.
type docket []*step

// openDocket locks those of ids that exist.
func openDocket(ctx context.Context, tx pgx.Tx, ids []int64, entry spot.Entry) (docket, error) {
	rows, _ := tx.Query(ctx, `SELECT `+recordColumns+` FROM spots WHERE id = ANY ($1) ORDER BY id FOR NO KEY UPDATE`, ids)
	d, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (*step, error) {
		s := &step{entry: entry}
		err := scanRecord(row, &s.Record)
		s.before, s.entry.SpotID = s.Record, &s.ID
		return s, err
	})
	if err != nil {
		return nil, err
	}
	entryIDs, err := reserveEntries(ctx, tx, len(d))
	for i, id := range entryIDs {
		d[i].entry.ID = id
	}
	return d, err
}

// openStep is openDocket for one spot. It returns [spot.ErrNotFound].
func openStep(ctx context.Context, tx pgx.Tx, id int64, entry spot.Entry) (*step, error) {
	d, err := openDocket(ctx, tx, []int64{id}, entry)
	if err != nil {
		return nil, err
	}
	if len(d) == 0 {
		return nil, spot.ErrNotFound
	}
	return d[0], nil
}

func (d docket) bySpot() map[int64]*step {
	steps := make(map[int64]*step, len(d))
	for _, s := range d {
		steps[s.ID] = s
	}
	return steps
}

func (d docket) spotIDs() []int64 {
	ids := make([]int64, len(d))
	for i, s := range d {
		ids[i] = s.ID
	}
	return ids
}

// fromSteps joins a statement's table to the steps that [docket.exec] passes.
const fromSteps = ` FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) AS step (spot, entry, reverts) WHERE spot_id = step.spot `

// exec runs one statement for all steps. Its own arguments start at $4.
func (d docket) exec(ctx context.Context, tx pgx.Tx, sql string, args ...any) error {
	entries, reverts := make([]int64, len(d)), make([]*int64, len(d))
	for i, s := range d {
		entries[i], reverts[i] = s.entry.ID, s.entry.Reverts
	}
	_, err := tx.Exec(ctx, sql, append([]any{d.spotIDs(), entries, reverts}, args...)...)
	return err
}

const closeOpenFlags = `UPDATE flags SET closed_at = $4, closed_by = step.entry` + fromSteps + `AND closed_at IS NULL`

// readEvidence fills in each step's evidence.
func (d docket) readEvidence(ctx context.Context, tx pgx.Tx) error {
	var (
		steps = d.bySpot()
		id    int64
		found spot.Evidence
		tally spot.Tally
	)
	rows, _ := tx.Query(ctx, `
		SELECT spot_id, count(*) FILTER (WHERE value = 1), count(*) FILTER (WHERE value = -1)
		FROM votes WHERE spot_id = ANY ($1) AND voided_by IS NULL GROUP BY spot_id, network_hash`, d.spotIDs())
	_, err := pgx.ForEachRow(rows, []any{&id, &tally.Confirmations, &tally.Denials}, func() error {
		steps[id].evidence.Networks = append(steps[id].evidence.Networks, tally)
		return nil
	})
	if err != nil {
		return err
	}
	rows, _ = tx.Query(ctx, `
		SELECT step.spot,
			(SELECT max(cast_at) FROM votes WHERE spot_id = step.spot AND value = 1 AND voided_by IS NULL),
			(SELECT max(cast_at) FROM votes WHERE spot_id = step.spot AND value = 1 AND voided_by IS NOT NULL),
			(SELECT count(DISTINCT coalesce(network_hash, '')) FROM flags WHERE spot_id = step.spot AND closed_at IS NULL)
		FROM unnest($1::bigint[]) AS step (spot)`, d.spotIDs())
	_, err = pgx.ForEachRow(rows, []any{&id, &found.LastConfirmed, &found.LastStruck, &found.FlagNetworks}, func() error {
		inUTC(found.LastConfirmed)
		found.Networks = steps[id].evidence.Networks
		steps[id].evidence = found
		return nil
	})
	return err
}

// file stores the spots and logs how each changed.
func (d docket) file(ctx context.Context, tx pgx.Tx) error {
	entries := make([]spot.Entry, len(d))
	for i, s := range d {
		if err := saveSpot(ctx, tx, &s.Record); err != nil {
			return err
		}
		s.entry.Describe(&s.before, &s.Record)
		entries[i] = s.entry
	}
	return appendEntries(ctx, tx, entries...)
}

// fileUnder files d as a batch, and returns the id of its head.
func (d docket) fileUnder(ctx context.Context, tx pgx.Tx, head spot.Entry) (int64, error) {
	ids, err := reserveEntries(ctx, tx, 1)
	if err != nil {
		return 0, err
	}
	head.ID = ids[0]
	for _, s := range d {
		s.entry.BatchID, s.entry.Note = &head.ID, ""
	}
	if err := d.file(ctx, tx); err != nil {
		return 0, err
	}
	return head.ID, appendEntries(ctx, tx, head)
}

// summary is what the head of a batch says of it.
func (d docket) summary() spot.Fields {
	return spot.FieldsOf(map[string][]int64{"spot_ids": d.spotIDs()})
}
