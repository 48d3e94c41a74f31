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
		w.batch.Queue(`SELECT pg_advisory_xact_lock('moderation_log'::regclass::integer, 0)`)
		head, parts, err := w.readRevert(id)
		if err != nil {
			return err
		}
		locked, err := w.lock(spotsOf(parts), func(w *write) { queueSince(w.batch, parts) })
		if err != nil {
			return err
		}
		var undoable map[int64]spot.LogEntry
		undoable, outcomes = checkParts(parts, recordsByID(locked))
		failure := firstError(outcomes)

		var holds int64
		queueRow(w.batch, `WITH lifted AS (DELETE FROM source_holds WHERE held_by = $1 RETURNING 1) SELECT count(*) FROM lifted`, []any{head.ID}, &holds)
		if err := w.flush(); err != nil {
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
	queueEntries(w.batch, &parts, `WHERE log.id = $1 OR batch_id = $1 ORDER BY log.id`, id)
	if err := w.flush(); err != nil || len(parts) == 0 {
		return head, nil, cmp.Or(err, spot.ErrNoEntry)
	}
	head = parts[slices.IndexFunc(parts, func(e spot.LogEntry) bool { return e.ID == id })]
	if head.Action == spot.ActionAbsorb && head.BatchID != nil {
		return w.readRevert(*head.BatchID)
	}
	return head, slices.DeleteFunc(parts, func(e spot.LogEntry) bool { return e.SpotID == nil }), head.CheckRevert()
}

// checkParts returns, by spot, the entries that can be undone, and how each would go.
func checkParts(parts []spot.LogEntry, spots map[int64]*spot.Record) (map[int64]spot.LogEntry, []Outcome) {
	undoable, outcomes := map[int64]spot.LogEntry{}, make([]Outcome, len(parts))
	for i, part := range parts {
		if outcomes[i] = (Outcome{*part.SpotID, spot.ErrNotFound}); spots[*part.SpotID] != nil {
			outcomes[i].Err = part.CheckRevert()
		}
		if outcomes[i].Err == nil {
			undoable[*part.SpotID] = part
		}
	}
	return undoable, outcomes
}

func firstError(outcomes []Outcome) (err error) {
	for _, outcome := range outcomes {
		err = cmp.Or(err, outcome.Err)
	}
	return err
}

func (w *write) undo(head spot.LogEntry, parts map[int64]spot.LogEntry, locked []*spot.Record, audit AuditInfo) (entryID int64, err error) {
	revert := audit.entry(spot.ActionRevert)
	if len(locked) == 1 && parts[locked[0].ID].ID == head.ID {
		ids, err := w.reserveEntries(1)
		if err != nil {
			return 0, err
		}
		revert.ID, revert.Reverts = ids[0], &head.ID
		return revert.ID, w.applyAndLog(locked[0], revert, func(r *spot.Record, _ int64, rules spot.Rules) error {
			r.Undo(head, rules)
			return nil
		})
	}
	revert.ID, err = w.changeBatch(locked, audit, func(r *spot.Record, entry *spot.LogEntry) {
		entry.Action, entry.Reverts = spot.ActionRevert, new(parts[r.ID].ID)
		r.Undo(parts[r.ID], w.rules)
	})
	revert.Reverts, revert.After = &head.ID, spotList(idsOf(locked))
	queueEntry(w.batch, revert)
	return revert.ID, err
}
