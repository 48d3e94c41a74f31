package db

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/auth"
	"spotwatch/internal/spot"
)

// Signature is who makes a change, and when.
type Signature struct {
	By auth.Account
	At time.Time
}

// entry starts a log entry. It has no id until it is numbered or appended.
func (sig Signature) entry(action spot.Action) spot.Entry {
	entry := spot.Entry{At: sig.At, Action: action}
	if sig.By.ID != 0 {
		entry.Actor = &spot.Actor{ID: sig.By.ID, Email: sig.By.Email}
	}
	return entry
}

// logAutomatic records a change that no moderator made. before is nil for a new spot, and after for an erased one.
func logAutomatic(ctx context.Context, tx pgx.Tx, action string, spotID int64, before, after *spot.Record, now time.Time) error {
	entry := spot.Entry{At: now, Action: spot.Action(action), SpotID: &spotID}
	entry.Describe(before, after)
	return appendEntries(ctx, tx, entry)
}

const nextEntryID = `nextval('moderation_log_id_seq')`

// reserveEntries returns ids for entries to come, rising. Taken once their spots are locked, ids follow the
// order of each spot's changes.
func reserveEntries(ctx context.Context, tx pgx.Tx, count int) ([]int64, error) {
	rows, _ := tx.Query(ctx, `SELECT `+nextEntryID+` FROM generate_series(1, $1)`, count)
	return pgx.CollectRows(rows, pgx.RowTo[int64])
}

// appendEntries writes entries, and marks those that they revert.
func appendEntries(ctx context.Context, tx pgx.Tx, entries ...spot.Entry) error {
	var batch pgx.Batch
	for _, e := range entries {
		var actorID, actorEmail any
		if e.Actor != nil {
			actorID, actorEmail = e.Actor.ID, e.Actor.Email
		}
		textBefore, stateBefore := e.Before.Split()
		textAfter, stateAfter := e.After.Split()
		batch.Queue(`
			WITH entry AS (
				INSERT INTO moderation_log (id, at, action, moderator_id, moderator_email, spot_id, batch_id, before, after, reverts)
				VALUES (coalesce(nullif($1::bigint, 0), `+nextEntryID+`), $2, $3, $4, $5, $6, $7, $8, $9, $10) RETURNING id
			)
			INSERT INTO moderation_log_texts (entry_id, spot_id, note, before, after)
			SELECT id, $6, $11::text, $12, $13::jsonb FROM entry WHERE $11::text <> '' OR $13::jsonb IS NOT NULL`,
			e.ID, e.At, string(e.Action), actorID, actorEmail, e.SpotID, e.BatchID, stateBefore, stateAfter, e.Reverts,
			e.Note, textBefore, textAfter)
		if e.Reverts != nil {
			batch.Queue(`UPDATE moderation_log SET reverted_by = $1 WHERE id = $2`, e.ID, e.Reverts)
		}
	}
	return tx.SendBatch(ctx, &batch).Close()
}

// selectEntries looks texts and titles up row by row, so that no plan reads a whole table for one page.
const selectEntries = `
	SELECT log.id, at, action, moderator_id, coalesce(moderator_email, ''), log.spot_id,
		(SELECT title FROM spots WHERE id = log.spot_id), batch_id,
		coalesce(own.note, (SELECT note FROM moderation_log_texts WHERE entry_id = batch_id), ''),
		log.before || coalesce(own.before, '{}'), log.after || coalesce(own.after, '{}'), reverts, reverted_by
	FROM moderation_log log
	LEFT JOIN LATERAL (SELECT note, before, after FROM moderation_log_texts WHERE entry_id = log.id LIMIT 1) own ON true `

func scanEntry(row pgx.CollectableRow) (e spot.Entry, err error) {
	var (
		actorID    *int64
		actorEmail string
	)
	err = row.Scan(&e.ID, &e.At, (*string)(&e.Action), &actorID, &actorEmail, &e.SpotID, &e.SpotTitle, &e.BatchID,
		&e.Note, &e.Before, &e.After, &e.Reverts, &e.RevertedBy)
	if actorID != nil {
		e.Actor = &spot.Actor{ID: *actorID, Email: actorEmail}
	}
	inUTC(&e.At)
	return e, err
}

// readEntry returns [spot.ErrNoEntry] for an unknown id.
func readEntry(ctx context.Context, tx pgx.Tx, id int64) (spot.Entry, error) {
	rows, _ := tx.Query(ctx, selectEntries+`WHERE log.id = $1`, id)
	entry, err := pgx.CollectOneRow(rows, scanEntry)
	if errors.Is(err, pgx.ErrNoRows) {
		err = spot.ErrNoEntry
	}
	return entry, err
}

// LogFilter narrows the log by at most one of its fields. Only SpotID and BatchID show the entries inside batches.
type LogFilter struct{ SpotID, BatchID, ModeratorID int64 }

// Log returns entries, newest first.
func (s *Store) Log(ctx context.Context, filter LogFilter, page Page) (entries []spot.Entry, err error) {
	const outsideBatches = `batch_id IS NULL`
	path, args := walkByID.and(outsideBatches), []any{page.bound(), page.Size}
	switch {
	case filter.SpotID != 0:
		path, args = walkWithin(`log.spot_id`, `$3`), append(args, filter.SpotID)
	case filter.BatchID != 0:
		path, args = walkWithin(`batch_id`, `$3`), append(args, filter.BatchID)
	case filter.ModeratorID != 0:
		path, args = walkWithin(`moderator_id`, `$3`).and(outsideBatches), append(args, filter.ModeratorID)
	}
	err = s.readPage(ctx, selectEntries+path.String()+` LIMIT $2`, args, func(rows pgx.Rows) (err error) {
		entries, err = pgx.CollectRows(rows, scanEntry)
		return err
	})
	return entries, err
}
