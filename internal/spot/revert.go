package spot

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// What stops a revert.
var (
	ErrNoEntry      = errors.New("no such log entry")
	ErrIrreversible = errors.New("this kind of change cannot be reverted")
	ErrReverted     = errors.New("reverted already")
	ErrSuperseded   = errors.New("a later change must be reverted first")
	ErrOvertaken    = errors.New("a later change that cannot be reverted stands in the way")
)

var reversible = append([]Action{ActionEdit, ActionRejectSource, ActionRejectSurge, ActionVoid}, Actions...)

// Revertible reports whether e can be reverted, now or after the later entries that stand in its way.
func (e *LogEntry) Revertible() bool {
	err := e.CheckRevert()
	return err == nil || errors.Is(err, ErrSuperseded)
}

// CheckRevert returns why e cannot be reverted now: [ErrNotFound] for an erased spot, or one of the errors above.
func (e *LogEntry) CheckRevert() error {
	switch {
	case !e.reversible():
		return ErrIrreversible
	case e.RevertedBy != nil:
		return ErrReverted
	case e.SpotID != nil && e.SpotTitle == nil:
		return ErrNotFound
	}
	var err error
	for _, later := range e.Since {
		if !later.supersedes(e) {
			continue
		}
		if err = ErrSuperseded; !later.reversible() {
			return ErrOvertaken
		}
	}
	return err
}

func (e *LogEntry) reversible() bool {
	if e.Action == ActionMerge || e.Action == ActionAbsorb {
		return e.Paired
	}
	return slices.Contains(reversible, Action(strings.TrimPrefix(string(e.Action), bulkPrefix)))
}

// supersedes reports whether undoing earlier would override e. An edit clashes only with changes to the same
// fields. Anything else is a judgement on the spot as a whole.
func (e *LogEntry) supersedes(earlier *LogEntry) bool {
	if e.RevertedBy != nil || e.Action == ActionRevert { // the two cancel out
		return false
	}
	for name := range reportFields {
		if e.changed(name) && earlier.changed(name) {
			return true
		}
	}
	return e.Action == ActionMerge || e.Action != ActionEdit && earlier.Action != ActionEdit
}

// changed takes a position as one field, since a latitude from one edit and a longitude from another is a place
// that nobody chose.
func (e *LogEntry) changed(name string) bool {
	if name == "lat" || name == "lng" || name == "rough" {
		return e.After["lat"] != nil || e.After["lng"] != nil || e.After["rough"] != nil
	}
	return e.After[name] != nil
}

// Undo takes back what entry did to r, and keeps the votes and flags that came since.
// The entry must have passed [LogEntry.CheckRevert].
func (r *Record) Undo(entry LogEntry, rules Rules) {
	var was loggedState
	fields := r.loggedFields()
	maps.Copy(fields, entry.Before)
	recode(fields, &was)

	r.Version++
	r.Report, r.ModeratorVerified, r.MergedInto = was.Report, was.ModeratorVerified, was.MergedInto
	r.WithdrawalRequested, r.DisputeOpen = was.WithdrawalRequested, was.DisputeOpen
	r.Withheld, r.ResolvedAt, r.VerifiedAt = was.Withheld, was.ResolvedAt, was.VerifiedAt
	r.ConfirmedAfterResolve = was.ConfirmedAfterResolve && was.ResolvedAt != nil
	if entry.Action != ActionEdit { // an edit can be reverted under a later decision, whose review must stay
		r.ReviewedAt = was.ReviewedAt
	}
	r.setModeration(was.Moderation, was.Hold, rules)
	if entry.Action == ClearDenials && entry.Before["carried"] != nil {
		r.BaseTally.Denials += was.BaseTally.Denials
	}
	r.dropCopiedEvidence(entry.ID)
	r.restoreVotesAndFlags(entry.ID)
	r.Status = was.Status // so that a dispute which comes back is not taken for a new one
	r.Recompute(rules)
}

// restoreVotesAndFlags brings back those that an entry voided or closed, but for a flag whose sender has made a new one.
func (r *Record) restoreVotesAndFlags(entryID int64) {
	for i := range r.Votes {
		if v := &r.Votes[i]; is(v.VoidedBy, entryID) {
			v.VoidedBy = nil
		}
	}
	for i := range r.Flags {
		if f := &r.Flags[i]; is(f.ClosedBy, entryID) && !r.hasOpenFlagBy(f.Flagger.Person) {
			f.ClosedAt, f.ClosedBy = nil, nil
		}
	}
}
