package spot

import (
	"errors"
	"fmt"
	"time"
)

// What stops a moderator's change.
var (
	ErrStale       = errors.New("spot has changed since it was read")
	ErrMerged      = errors.New("spot was merged")
	ErrMergeHidden = errors.New("merge into a hidden spot")
)

// MaxBulk is how many spots one bulk action may name.
const MaxBulk = 500

// Action is what a log entry records.
type Action string

// The actions that a moderator picks from.
const (
	Approve      Action = "approve"
	Verify       Action = "verify"
	DismissFlags Action = "dismiss_flags"
	Reject       Action = "reject"
	Unverify     Action = "unverify"
	ClearDenials Action = "clear_denials"
)

// Actions lists what [Record.Moderate] takes.
var Actions = []Action{Approve, Verify, DismissFlags, Reject, Unverify, ClearDenials}

// ClosesFlags reports whether a answers the open flags.
func (a Action) ClosesFlags() bool { return a != Unverify && a != ClearDenials }

// Decision is an action with the moderator's reason.
type Decision struct {
	Action Action `json:"action"`
	Note   string `json:"note"`
}

// Check returns d cleaned, or [Issues].
func (d Decision) Check(region Region) (Decision, error) {
	var issues Issues
	d.check(&issues, region)
	return d, issues.Err()
}

func (d *Decision) check(issues *Issues, region Region) {
	checkChoice(issues, "action", &d.Action, Actions)
	d.Note = issues.Note(d.Note, region)
}

// Note judges and cleans a moderator's note.
func (is *Issues) Note(note string, region Region) string {
	return is.Text("note", note, 0, MaxNote, region)
}

// Bulk is one decision on many spots.
type Bulk struct {
	Decision
	IDs []int64 `json:"ids"`
	// Versions has, by id, the versions that the moderator saw. It may leave any out.
	Versions map[int64]*int `json:"versions"`
}

// Check returns b cleaned, or [Issues].
func (b Bulk) Check(region Region) (Bulk, error) {
	var issues Issues
	issues.between("ids", len(b.IDs), 1, MaxBulk, "must list from %d to %d spots")
	b.check(&issues, region)
	return b, issues.Err()
}

const wholeNumberBetween = "must be a whole number from %d to %d"

func (is *Issues) between(field string, n, least, most int, complaint string) {
	switch {
	case n < least:
		is.Add(CodeTooSmall, field, fmt.Sprintf(complaint, least, most))
	case n > most:
		is.Add(CodeTooBig, field, fmt.Sprintf(complaint, least, most))
	}
}

// MaxAutoHideThreshold is the highest [Policy.AutoHideThreshold].
const MaxAutoHideThreshold = 50

// Check returns [Issues] if p is out of bounds.
func (p Policy) Check() error {
	var issues Issues
	issues.between("autoHideThreshold", p.AutoHideThreshold, 0, MaxAutoHideThreshold, wholeNumberBetween)
	return issues.Err()
}

// CheckVersion returns [ErrMerged], or [ErrStale] if seen is given and out of date.
func (r *Record) CheckVersion(seen *int) error {
	switch {
	case r.MergedInto != nil:
		return ErrMerged
	case seen != nil && *seen != r.Version:
		return ErrStale
	default:
		return nil
	}
}

// Moderate applies one of [Actions].
func (r *Record) Moderate(action Action, now time.Time) {
	r.attend()
	switch action {
	case Approve, DismissFlags:
		r.publish()
	case Verify:
		r.publish()
		r.ModeratorVerified = true
	case Reject:
		if r.Moderation != Rejected {
			r.RejectedAt = &now
		}
		r.Moderation, r.Hold, r.ModeratorVerified = Rejected, "", false
	case Unverify:
		r.ModeratorVerified = false
	case ClearDenials:
		r.Carried.Denials = 0
		r.setTally(Tally{Confirmations: r.Confirmations})
	}
	if action.ClosesFlags() {
		r.Flagged, r.WithdrawalRequested = false, false
	}
}

// Edit replaces what was reported.
func (r *Record) Edit(report Report) {
	r.attend()
	r.Report = report
}

// attend notes that a moderator has dealt with r.
func (r *Record) attend() {
	r.Version++
	r.DisputeOpen = false
}

func (r *Record) publish() { r.Moderation, r.Hold, r.RejectedAt = Approved, "", nil }

// MergeInto retires r as a duplicate of target. Once the votes have moved, target needs [Record.Weigh].
// It returns [ErrMergeHidden] rather than take a danger off the map.
func (r *Record) MergeInto(target *Record, now time.Time) error {
	if target.Moderation == Rejected || (r.Public() && !target.Public()) {
		return ErrMergeHidden
	}
	target.attend()
	target.Carried = target.Carried.Plus(r.Carried)
	target.confirmedAt(r.LastConfirmedAt)

	r.Moderate(Reject, now)
	r.MergedInto, r.Carried = new(target.ID), Tally{}
	r.setTally(Tally{})
	return nil
}

// Evidence is a spot's votes and flags, read after a moderator has struck, moved or restored some.
type Evidence struct {
	Networks      []Tally    // the votes that stand
	LastConfirmed *time.Time // the newest confirmation that stands
	LastStruck    *time.Time // the newest that does not
	FlagNetworks  int        // how many networks have open flags
}

// Weigh brings r into line with its votes and flags.
func (r *Record) Weigh(evidence Evidence) {
	r.Recount(evidence.Networks)
	r.DisputeOpen = r.DisputeOpen && r.Status == Disputed
	if r.LastConfirmedAt != nil && evidence.LastStruck != nil && r.LastConfirmedAt.Equal(*evidence.LastStruck) {
		r.LastConfirmedAt = nil
	}
	r.confirmedAt(evidence.LastConfirmed)

	r.Flagged = evidence.FlagNetworks > 0 || r.WithdrawalRequested
	if r.Moderation == Rejected {
		r.Flagged, r.DisputeOpen = false, false
	}
}

func (r *Record) confirmedAt(at *time.Time) {
	if at != nil && (r.LastConfirmedAt == nil || at.After(*r.LastConfirmedAt)) {
		r.LastConfirmedAt = at
	}
}
