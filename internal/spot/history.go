package spot

import (
	"slices"
	"time"
)

// PastEvidence is what remains of an import, or of a vote whose voter has been forgotten. It names nobody.
type PastEvidence struct {
	ConfirmedAt *time.Time `json:"confirmed_at,omitempty"`
	// MergedBy is the log entry that brought it from a duplicate, and Tally what a revert of that takes from BaseTally.
	MergedBy *int64 `json:"merged_by,omitempty"`
	Tally    Tally  `json:"tally,omitzero"`
}

// FillHistory works out the history of a spot that has none stored, as an imported one has not. It must come before
// any other rule, since it reads the fields that they overwrite.
func (r *Record) FillHistory() {
	if r.History != nil {
		return
	}
	var past PastEvidence
	fromVote := func(v StoredVote) bool { return v.confirms() && !v.CastAt.Before(*r.LastConfirmedAt) }
	if r.LastConfirmedAt != nil && !slices.ContainsFunc(r.Votes, fromVote) {
		past.ConfirmedAt = r.LastConfirmedAt
	}
	r.History = []PastEvidence{past}
}

// ForgetVotes deletes the votes that forget picks, and leaves all that the public sees of r as it is.
func (r *Record) ForgetVotes(forget func(*StoredVote) bool) {
	before, _ := r.countVotes()
	counted, stored := r.countedVotes(), r.Votes
	r.Votes = nil
	for i, v := range stored {
		if !forget(&v) {
			r.Votes = append(r.Votes, v)
			continue
		}
		past := PastEvidence{MergedBy: v.MergedBy}
		if counted[i] && v.Value == Deny {
			past.Tally.Denials = 1
		} else if counted[i] {
			past.Tally.Confirmations, past.ConfirmedAt = 1, new(r.publicTime(&v))
		}
		r.History = append(r.History, past)
	}
	// A vote that was over its network's cap may now count, so the base makes up only the difference.
	after, _ := r.countVotes()
	r.BaseTally = r.BaseTally.plus(before.minus(after))
}

// ForgetReporter drops the link to r's author. Their vote goes too, since its time would give them away.
func (r *Record) ForgetReporter() {
	own := r.Reporter.Person
	r.ForgetVotes(func(v *StoredVote) bool { return slices.Equal(v.Voter.Person, own) })
	r.Reporter = Author{}
}
