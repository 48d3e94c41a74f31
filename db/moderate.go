package db

import (
	"context"
	"slices"

	"spotwatch/internal/spot"
)

// ModerationResult is a spot after a moderator's change, and the log entry of that change.
type ModerationResult struct {
	spot.Record
	EntryID int64
}

// Moderate acts on a spot. It returns [spot.ErrNotFound], or what [spot.Record.CheckChangeable] does.
func (s *Store) Moderate(id int64, version *int, decision spot.Decision, audit AuditInfo) (ModerationResult, error) {
	return s.moderateOne(id, version, audit.noted(decision.Action, decision.Note), func(r *spot.Record, entryID int64, rules spot.Rules) error {
		r.Moderate(decision.Action, entryID, rules)
		return nil
	})
}

// Edit changes a spot's report. It returns [spot.Issues], or what [Store.Moderate] does.
func (s *Store) Edit(id int64, edit spot.Edit, region spot.Region, audit AuditInfo) (ModerationResult, error) {
	return s.moderateOne(id, edit.Version, audit.noted(spot.ActionEdit, edit.Note), func(r *spot.Record, _ int64, rules spot.Rules) error {
		return r.Edit(edit, region, rules)
	})
}

// moderateOne lets rule change a spot, and logs that as entry, whose id the rule is told.
func (s *Store) moderateOne(id int64, version *int, entry spot.LogEntry, rule func(*spot.Record, int64, spot.Rules) error) (result ModerationResult, err error) {
	result.Record, err = s.changeSpot(id, spotChange{now: entry.At, apply: func(w *write, r *spot.Record) error {
		if err := r.CheckChangeable(version); err != nil {
			return err
		}
		if err := w.row(`SELECT `+nextEntryID, nil, &entry.ID); err != nil {
			return err
		}
		before := r.Clone()
		err := rule(r, entry.ID, w.rules)
		if err == nil {
			w.log(entry, &before, r)
		}
		return err
	}})
	result.EntryID = entry.ID
	return result, err
}

// Outcome is how a change went for one of many spots.
type Outcome struct {
	SpotID int64
	Err    error
}

// ModerateMany acts on those of the spots that it can. The entry id is 0 if there were none.
func (s *Store) ModerateMany(ctx context.Context, bulk spot.Bulk, audit AuditInfo) (entryID int64, outcomes []Outcome, err error) {
	err = s.write(ctx, batchTimeout, audit.At, func(w *write) error {
		locked, err := w.lock(bulk.IDs)
		if err != nil {
			return err
		}
		byID := recordsByID(locked)
		entryID, outcomes = 0, make([]Outcome, len(bulk.IDs))
		for i, id := range bulk.IDs {
			if outcomes[i] = (Outcome{id, spot.ErrNotFound}); byID[id] != nil {
				outcomes[i].Err = byID[id].CheckChangeable(bulk.Versions[id])
			}
		}
		locked = slices.DeleteFunc(locked, func(r *spot.Record) bool { return r.CheckChangeable(bulk.Versions[r.ID]) != nil })
		if len(locked) == 0 {
			return nil
		}
		head := audit.noted(bulk.Action.InBulk(), bulk.Note)
		if head.ID, err = w.changeBatch(locked, audit, func(r *spot.Record, entry *spot.LogEntry) {
			entry.Action = bulk.Action
			r.Moderate(bulk.Action, entry.ID, w.rules)
		}); err != nil {
			return err
		}
		entryID, head.After, head.NoteAbout = head.ID, spotList(idsOf(locked)), bulk.IDs
		queueEntry(w.batch, head)
		return nil
	})
	return entryID, outcomes, err
}

// Erase deletes a spot and its text everywhere. It returns [spot.ErrNotFound] or [spot.ErrStale].
func (s *Store) Erase(id int64, version *int, audit AuditInfo) error {
	_, err := s.changeSpot(id, spotChange{now: audit.At, apply: func(w *write, r *spot.Record) error {
		err := r.CheckVersion(version)
		if err == nil {
			w.erase(r, audit.entry(spot.ActionErase))
		}
		return err
	}})
	return err
}

// erase deletes a spot. The schema's cascades and triggers take its votes, its flags, its duplicates and its text in the log.
func (w *write) erase(r *spot.Record, entry spot.LogEntry) {
	w.erased[r.ID] = true
	w.batch.Queue(`DELETE FROM spots WHERE id = $1`, r.ID)
	if w.log(entry, r, nil); r.Public() {
		w.raise(spot.SpotRemoved, r.ID, &r.Report)
	}
}
