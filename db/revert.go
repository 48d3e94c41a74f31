package db

import (
	"cmp"
	"context"
	"slices"

	"spotwatch/internal/spot"
)

// Revert undoes a log entry. Of a batch it undoes what it can, and the outcomes say which spots it left alone. A merge
// is undone whole or not at all. When nothing can be undone it returns [spot.ErrNoEntry], or what [spot.LogEntry.CheckRevert] does.
func (s *Store) Revert(ctx context.Context, id int64, audit AuditInfo) (entryID int64, outcomes []Outcome, err error) {
	err = s.write(ctx, batchTimeout, audit.At, func(w *write) error {
		// Reverts take turns, so that two moderators cannot both undo one entry.
		w.batch.Queue(lockOn("moderation_log"))
		head, parts, err := w.readRevert(id)
		if err != nil {
			return err
		}
		locked, err := w.lock(spotsOf(parts), func(w *write) { queueSince(w.batch, parts) })
		if err != nil {
			return err
		}
		var failure error
		byID, undoable := recordsByID(locked), map[int64]spot.LogEntry{}
		outcomes = make([]Outcome, len(parts))
		for i, part := range parts {
			if outcomes[i] = (Outcome{*part.SpotID, spot.ErrNotFound}); byID[*part.SpotID] != nil {
				outcomes[i].Err = part.CheckRevert()
			}
			if failure = cmp.Or(failure, outcomes[i].Err); outcomes[i].Err == nil {
				undoable[*part.SpotID] = part
			}
		}

		var holds int64
		if err := w.row(`WITH lifted AS (DELETE FROM source_holds WHERE held_by = $1 RETURNING 1) SELECT count(*) FROM lifted`, []any{head.ID}, &holds); err != nil {
			return err
		}
		w.batch.Queue(`UPDATE surges SET open = true, reviewed_at = NULL, reviewed_by = NULL WHERE reviewed_by = $1`, head.ID)
		if failure != nil && (head.SpotID != nil || len(undoable) == 0 && holds == 0) {
			return failure
		}
		locked = slices.DeleteFunc(locked, func(r *spot.Record) bool { return undoable[r.ID].ID == 0 })
		entryID, err = w.undo(head, undoable, locked, audit)
		return err
	})
	return entryID, outcomes, err
}

// readRevert returns the entry to revert, and the entries on spots that it is made of. Either half of a merge means both.
func (w *write) readRevert(id int64) (head spot.LogEntry, parts []spot.LogEntry, err error) {
	queueAll(w.batch, &parts, scanEntry, selectEntries+`WHERE log.id = $1 OR batch_id = $1 ORDER BY log.id`, id)
	if err := w.flush(); err != nil || len(parts) == 0 {
		return head, nil, cmp.Or(err, spot.ErrNoEntry)
	}
	head = parts[slices.IndexFunc(parts, func(e spot.LogEntry) bool { return e.ID == id })]
	if head.Action == spot.ActionAbsorb && head.BatchID != nil {
		return w.readRevert(*head.BatchID)
	}
	return head, slices.DeleteFunc(parts, func(e spot.LogEntry) bool { return e.SpotID == nil }), head.CheckRevert()
}

// undo logs a change to one spot as one entry, and any other as a batch.
func (w *write) undo(head spot.LogEntry, parts map[int64]spot.LogEntry, locked []*spot.Record, audit AuditInfo) (entryID int64, err error) {
	revert := audit.entry(spot.ActionRevert)
	revert.Reverts = &head.ID
	if len(locked) == 1 && parts[locked[0].ID].ID == head.ID {
		err := w.row(`SELECT `+nextEntryID, nil, &revert.ID)
		before := locked[0].Clone()
		locked[0].Undo(head, w.rules)
		w.log(revert, &before, locked[0])
		return revert.ID, err
	}
	revert.ID, err = w.changeBatch(locked, audit, func(r *spot.Record, entry *spot.LogEntry) {
		entry.Action, entry.Reverts = spot.ActionRevert, new(parts[r.ID].ID)
		r.Undo(parts[r.ID], w.rules)
	})
	revert.After = spotList(idsOf(locked))
	queueEntry(w.batch, revert)
	return revert.ID, err
}
