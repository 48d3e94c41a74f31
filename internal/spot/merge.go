package spot

import (
	"errors"
	"slices"

	"spotwatch/internal/i18n"
)

// ErrMergeHidden means that a merge would take a danger off the map.
var ErrMergeHidden = errors.New("merge into a hidden spot")

// Merge asks for a duplicate to be merged into another spot. The versions are those that the moderator saw.
type Merge struct {
	Into        int64  `json:"into"`
	Version     *int   `json:"version"`
	IntoVersion *int   `json:"into_version"`
	Note        string `json:"note"`
}

// Check cleans m, or returns [Issues].
func (m *Merge) Check(duplicateID int64, region Region) error {
	var issues Issues
	if m.Into < 1 || m.Into == duplicateID {
		issues.Add(CodeInvalidValue, "into", i18n.M("api.issue.otherSpot"))
	}
	m.Note = issues.Note(m.Note, region)
	return issues.Err()
}

// MergeInto retires r as a duplicate of target, which takes its evidence, and the graver reading of the two.
// r keeps its own votes, so a revert has only to remove the copies. It returns [ErrMergeHidden].
func (r *Record) MergeInto(target *Record, mergeEntryID, absorbEntryID int64, rules Rules) error {
	if target.Moderation == Rejected || (r.Public() && !target.Public()) {
		return ErrMergeHidden
	}
	target.markReviewed(rules)
	target.Severity = max(target.Severity, r.Severity)
	if r.ModeratorVerified && (!target.ModeratorVerified || later(target.VerifiedAt, r.VerifiedAt) == r.VerifiedAt) {
		target.ModeratorVerified, target.VerifiedAt = true, r.VerifiedAt
	}
	if r.Public() && r.ResolvedAt == nil {
		target.ResolvedAt, target.ConfirmedAfterResolve = nil, false
	}
	target.copyEvidence(r, absorbEntryID)
	target.Recompute(rules)
	// The target's denials may now keep a live danger off routes, which a moderator must settle.
	target.DisputeOpen = target.DisputeOpen || r.ActiveAt(rules.Now) && target.disputeFactor() == 0

	r.Moderate(Reject, mergeEntryID, rules)
	r.MergedInto = new(target.ID)
	return nil
}

// copyEvidence leaves out the vote of anyone who has voted on r too.
func (r *Record) copyEvidence(from *Record, entryID int64) {
	for _, v := range from.Votes {
		if r.voteBy(v.Voter.Person) < 0 {
			if v.MergedBy = &entryID; slices.Equal(v.Voter.Person, from.Reporter.Person) {
				v.MergedReport = new(from.ID)
			}
			r.Votes = append(r.Votes, v)
		}
	}
	r.sortVotes()

	for _, past := range from.History {
		past.MergedBy, past.Tally = &entryID, Tally{}
		r.History = append(r.History, past)
	}
	r.BaseTally = r.BaseTally.plus(from.BaseTally)
	r.History = append(r.History, PastEvidence{MergedBy: &entryID, Tally: from.BaseTally})
}

// dropCopiedEvidence undoes [Record.copyEvidence].
func (r *Record) dropCopiedEvidence(entryID int64) {
	r.Votes = slices.DeleteFunc(r.Votes, func(v StoredVote) bool { return is(v.MergedBy, entryID) })
	for _, past := range r.History {
		if is(past.MergedBy, entryID) {
			left := r.BaseTally.minus(past.Tally)
			r.BaseTally = Tally{max(left.Confirmations, 0), max(left.Denials, 0)}
		}
	}
	r.History = slices.DeleteFunc(r.History, func(past PastEvidence) bool { return is(past.MergedBy, entryID) })
}

func is(id *int64, want int64) bool { return id != nil && *id == want }
