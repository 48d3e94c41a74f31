package spot

import (
	"cmp"
	"errors"

	"spotwatch/internal/i18n"
)

// What stops a moderator's change.
var (
	ErrStale  = errors.New("spot has changed since it was read")
	ErrMerged = errors.New("spot was merged")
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
	Resolve      Action = "resolve"
)

// Actions lists what [Record.Moderate] takes.
var Actions = []Action{Approve, Verify, DismissFlags, Reject, Unverify, ClearDenials, Resolve}

// Decision is an action with the moderator's reason.
type Decision struct {
	Action Action `json:"action"`
	Note   string `json:"note"`
}

// Check cleans d, or returns [Issues].
func (d *Decision) Check(region Region) error { return d.check(nil, region) }

func (d *Decision) check(issues Issues, region Region) error {
	checkChoice(&issues, "action", &d.Action, Actions)
	d.Note = issues.Note(d.Note, region)
	return issues.Err()
}

// Bulk is one decision on many spots.
type Bulk struct {
	Decision
	IDs []int64 `json:"ids"`
	// Versions has, by id, the versions that the moderator saw. It may leave any out.
	Versions map[int64]*int `json:"versions"`
}

// Check cleans b, or returns [Issues].
func (b *Bulk) Check(region Region) error {
	var issues Issues
	issues.bound("ids", len(b.IDs), 1, MaxBulk, i18n.M("api.issue.spotList", "max", MaxBulk))
	return b.check(issues, region)
}

// CheckVersion returns [ErrStale] if the version that a moderator saw is given and out of date.
func (r *Record) CheckVersion(seen *int) error {
	if seen != nil && *seen != r.Version {
		return ErrStale
	}
	return nil
}

// CheckChangeable returns [ErrMerged], or what [Record.CheckVersion] does.
func (r *Record) CheckChangeable(seen *int) error {
	if r.MergedInto != nil {
		return ErrMerged
	}
	return r.CheckVersion(seen)
}

// Moderate applies one of [Actions]. The votes and flags that it sets aside carry the id of its log entry, for a revert.
func (r *Record) Moderate(action Action, entryID int64, rules Rules) {
	r.markReviewed(rules)
	switch action {
	case DismissFlags:
		r.publish()
	case Approve:
		r.publish()
		r.ResolvedAt = nil
	case Verify:
		r.publish()
		r.ModeratorVerified, r.VerifiedAt, r.ResolvedAt = true, &rules.Now, nil
	case Resolve:
		if r.ResolvedAt = cmp.Or(r.ResolvedAt, &rules.Now); r.Moderation == Pending {
			r.publish()
		}
	case Reject:
		r.setModeration(Rejected, "", rules)
		fallthrough
	case Unverify:
		r.ModeratorVerified, r.VerifiedAt = false, nil
	case ClearDenials:
		r.BaseTally.Denials = 0
		r.voidVotes(entryID, func(v *StoredVote) bool { return v.Value == Deny })
	}
	if action != Unverify && action != ClearDenials {
		r.closeFlags(entryID, rules.Now, func(*StoredFlag) bool { return true })
		r.WithdrawalRequested, r.ConfirmedAfterResolve, r.Withheld = false, false, false
	}
	r.Recompute(rules)
}

func (r *Record) markReviewed(rules Rules) {
	r.Version++
	r.DisputeOpen, r.ReviewedAt = false, &rules.Now
}

func (r *Record) publish() { r.Moderation, r.Hold, r.RejectedAt = Approved, "", nil }

// setModeration dates a rejection from now, however it comes about, so that the spot is kept for its full time.
func (r *Record) setModeration(moderation Moderation, hold Hold, rules Rules) {
	if moderation != Rejected {
		r.RejectedAt = nil
	} else if r.Moderation != Rejected {
		r.RejectedAt = &rules.Now
	}
	r.Moderation, r.Hold = moderation, hold
}

// voidVotes takes the votes that pick accepts out of the count, and returns their number.
func (r *Record) voidVotes(entryID int64, pick func(*StoredVote) bool) (voided int) {
	for i := range r.Votes {
		if v := &r.Votes[i]; v.VoidedBy == nil && pick(v) {
			v.VoidedBy = &entryID
			voided++
		}
	}
	return voided
}
