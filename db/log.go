package db

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/auth"
	"spotwatch/internal/spot"
)

// AuditInfo is who makes a change, and when.
type AuditInfo struct {
	By auth.Account
	At time.Time
}

// entry starts a log entry. Unless it is given a reserved id, it gets one when it is stored.
func (a AuditInfo) entry(action spot.Action) spot.LogEntry { return a.noted(action, "") }

func (a AuditInfo) noted(action spot.Action, note string) spot.LogEntry {
	entry := spot.LogEntry{At: a.At, Action: action, Note: note}
	if a.By.ID != 0 {
		entry.Actor = &spot.Actor{ID: a.By.ID, Email: a.By.Email}
	}
	return entry
}

// describing is an entry about something other than a spot, with its members before and after. Either may be nil.
func (a AuditInfo) describing(action spot.Action, before, after any) spot.LogEntry {
	entry := a.entry(action)
	entry.Before, entry.After = spot.FieldsOf(before), spot.FieldsOf(after)
	return entry
}

// log records how a spot changed. before is nil for a new spot, and after for an erased one.
func (w *write) log(entry spot.LogEntry, before, after *spot.Record) {
	entry.SpotID = new(cmp.Or(before, after).ID)
	entry.Describe(before, after)
	queueEntry(w.batch, entry)
}

// logAutomatic records a change that no moderator made.
func (w *write) logAutomatic(action spot.Action, before, after *spot.Record) {
	w.log(spot.LogEntry{At: w.rules.Now, Action: action}, before, after)
}

// changeBatch runs change on each spot, and logs those for which it sets an action. It returns the id that the
// batch's head must be stored with.
func (w *write) changeBatch(locked []*spot.Record, audit AuditInfo, change func(*spot.Record, *spot.LogEntry)) (headID int64, err error) {
	ids, err := w.reserveEntries(len(locked) + 1)
	if err != nil {
		return 0, err
	}
	headID = ids[len(locked)]
	for i, r := range locked {
		before, entry := r.Clone(), audit.entry("")
		entry.ID, entry.BatchID = ids[i], &headID
		if change(r, &entry); entry.Action != "" {
			w.log(entry, &before, r)
		}
	}
	return headID, nil
}

// spotList is what the head of a batch says of it.
func spotList(ids []int64) spot.Fields { return spot.FieldsOf(map[string][]int64{"spot_ids": ids}) }

const nextEntryID = `nextval('moderation_log_id_seq')`

// reserveEntries returns rising ids for entries to come. Taken once their spots are locked, ids follow the order of
// each spot's changes.
func (w *write) reserveEntries(count int) ([]int64, error) {
	return w.selectIDs(`SELECT `+nextEntryID+` FROM generate_series(1, $1)`, count)
}

// queueEntry stores an entry, and marks the one that it reverts. What people wrote is stored apart, so that it can be
// erased, and a note about a spot that has been erased already is not stored at all.
func queueEntry(batch *pgx.Batch, e spot.LogEntry) {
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
		INSERT INTO moderation_log_texts (entry_id, spot_id, note, before, after, about)
		SELECT id, $6, $11::text, $12, $13::jsonb, $14::bigint[] FROM entry
		WHERE ($11 <> '' OR $13 IS NOT NULL) AND ($14 IS NULL OR NOT EXISTS (SELECT FROM erased_spots WHERE id = ANY ($14)))`,
		e.ID, e.At, string(e.Action), actorID, actorEmail, e.SpotID, e.BatchID, stateBefore, stateAfter, e.Reverts,
		e.Note, textBefore, textAfter, e.NoteAbout)
	if e.Reverts != nil {
		batch.Queue(`UPDATE moderation_log SET reverted_by = $1 WHERE id = $2`, e.ID, e.Reverts)
	}
}

// appendEntry stores an entry that is about no spot.
func appendEntry(ctx context.Context, tx pgx.Tx, entry spot.LogEntry) error {
	var batch pgx.Batch
	queueEntry(&batch, entry)
	return tx.SendBatch(ctx, &batch).Close()
}

const selectEntries = `
	SELECT log.id, at, action, CASE WHEN moderator_id IS NOT NULL THEN json_build_object('id', moderator_id, 'email', moderator_email) END,
		log.spot_id, (SELECT title FROM spots WHERE id = log.spot_id), batch_id,
		coalesce(own.note, (SELECT note FROM moderation_log_texts WHERE entry_id = batch_id), ''),
		log.before || coalesce(own.before, '{}'), log.after || coalesce(own.after, '{}'), reverts, reverted_by,
		action IN ('merge', 'absorb') AND EXISTS (
			SELECT FROM moderation_log half JOIN spots ON spots.id = half.spot_id WHERE half.id = log.batch_id OR half.batch_id = log.id)
	FROM moderation_log log LEFT JOIN moderation_log_texts own ON entry_id = log.id `

func scanEntry(row pgx.CollectableRow) (e spot.LogEntry, err error) {
	err = row.Scan(&e.ID, &e.At, (*string)(&e.Action), &e.Actor, &e.SpotID, &e.SpotTitle, &e.BatchID,
		&e.Note, &e.Before, &e.After, &e.Reverts, &e.RevertedBy, &e.Paired)
	return e, err
}

// queueSince fills in what has happened to each entry's spot since.
func queueSince(batch *pgx.Batch, entries []spot.LogEntry) {
	bySpot := map[int64][]*spot.LogEntry{}
	for i, e := range entries {
		if e.SpotID != nil {
			bySpot[*e.SpotID] = append(bySpot[*e.SpotID], &entries[i])
		}
	}
	batch.Queue(selectEntries+`WHERE log.spot_id = ANY ($1)`, spotsOf(entries)).Query(func(rows pgx.Rows) error {
		all, err := pgx.CollectRows(rows, scanEntry)
		for _, other := range all {
			for _, e := range bySpot[*other.SpotID] {
				if other.ID > e.ID {
					e.Since = append(e.Since, other)
				}
			}
		}
		return err
	})
}

func spotsOf(entries []spot.LogEntry) (ids []int64) {
	for _, e := range entries {
		if e.SpotID != nil {
			ids = append(ids, *e.SpotID)
		}
	}
	return ids
}

// LogFilter narrows the log by at most one of its fields. Only SpotID and BatchID show the entries inside batches.
type LogFilter struct{ SpotID, BatchID, ModeratorID int64 }

// ListedEntry is a log entry, and whether it can be reverted.
type ListedEntry struct {
	spot.LogEntry
	Revertible bool `json:"revertible"`
}

// Log returns entries, newest first.
func (s *Store) Log(ctx context.Context, filter LogFilter, page Page) ([]ListedEntry, error) {
	query := page.query("log.id")
	switch {
	case filter.SpotID != 0:
		query.within(`log.spot_id`, filter.SpotID)
	case filter.BatchID != 0:
		query.within(`batch_id`, filter.BatchID)
	case filter.ModeratorID != 0:
		query.within(`moderator_id`, filter.ModeratorID)
		fallthrough
	default:
		query.where(`batch_id IS NULL`)
	}
	entries, err := selectAll(ctx, s.pool, scanEntry, selectEntries+query.String(), query.args...)
	if err != nil {
		return nil, err
	}
	var merges []int64
	for _, entry := range entries {
		if entry.Action == spot.ActionMerge {
			merges = append(merges, entry.ID)
		}
	}
	// A merge can be reverted only along with its other half.
	halves, err := selectAll(ctx, s.pool, scanEntry, selectEntries+`WHERE batch_id = ANY ($1)`, merges)
	if err != nil {
		return nil, err
	}
	var batch pgx.Batch
	all := slices.Concat(entries, halves)
	queueSince(&batch, all)
	if err := s.pool.send(ctx, &batch); err != nil {
		return nil, err
	}
	listed := make([]ListedEntry, len(entries))
	for i, entry := range all[:len(entries)] {
		blocks := func(half spot.LogEntry) bool { return *half.BatchID == entry.ID && !half.Revertible() }
		listed[i] = ListedEntry{entry.Shown(), entry.Revertible() && !slices.ContainsFunc(all[len(entries):], blocks)}
	}
	return listed, nil
}
