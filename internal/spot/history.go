package spot

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// PastEvidence is what remains of an import, or of a vote whose voter has been forgotten. It names nobody.
type PastEvidence struct {
	Evidence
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
	if r.Seeded {
		past.Evidence = Evidence{At: *cmp.Or(past.ConfirmedAt, r.incidentTime(), &r.CreatedAt), Full: 1, Share: 1}
	} else {
		support := min(float64(r.BaseTally.Confirmations)*ConfirmationShare, 1)
		past.Evidence = Evidence{At: *cmp.Or(r.LastConfirmedAt, &r.CreatedAt), Full: support, Share: support}
	}
	r.History = []PastEvidence{past}
	if r.ModeratorVerified && r.VerifiedAt == nil {
		r.VerifiedAt = new(past.At)
	}
}

func (r *Report) incidentTime() *time.Time {
	if date, err := time.Parse(time.DateOnly, orEmpty(r.IncidentDate)); err == nil {
		return &date
	}
	return nil
}

// Imported is the record of a spot from a file. No votes stand behind its totals, and a dispute goes to moderators.
// If the file gave its Standing, as a server's list does, that is kept. Otherwise SupportAt must be zero.
func Imported(s Spot, rules Rules) Record {
	s.Status = s.Tally.Status()
	r := Record{Spot: s, Moderation: Approved, Version: 1, BaseTally: s.Tally, DisputeOpen: s.Status == Disputed}
	if s.SupportAt.IsZero() || s.Support == 0 { // a support of 0 does not say what would come back after a dispute
		r.FillHistory()
		r.Weigh(rules)
		r.History = nil // it follows from the fields, so it need not be stored
		if !s.SupportAt.IsZero() {
			r.Standing, r.StaleAt = s.Standing, nil
		}
		return r
	}
	category := rules.Categories.Get(s.Category)
	given := Evidence{At: s.SupportAt, Share: min(s.Support/max(s.disputeFactor(), 0.5), 1)}
	if given.Full = given.Share; s.FadesAt != nil {
		halfLives := secondsBetween(s.SupportAt, *s.FadesAt) / category.halfLifeSeconds()
		given.Full = min(max(fadedSupport*math.Exp2(halfLives), given.Share), 1)
	}
	// The given support includes what a verification added, so that must not count again.
	r.History, r.VerifiedAt = []PastEvidence{{Evidence: given, ConfirmedAt: s.LastConfirmedAt}}, new(time.Unix(0, 0).UTC())
	r.scheduleStale(category)
	return r
}

// ForgetVotes deletes the votes that forget picks, and leaves all that the public sees of r as it is.
func (r *Record) ForgetVotes(forget func(*StoredVote) bool, rules Rules) {
	before, _ := r.countVotes()
	counted, kept := r.countedVotes(), []StoredVote(nil)
	byNetwork, moved := r.networkEvidence(rules.Categories.Get(r.Category)), map[string]bool{}
	for i, v := range r.Votes {
		if !forget(&v) {
			kept = append(kept, v)
			continue
		}
		past := PastEvidence{MergedBy: v.MergedBy}
		if counted[i] && v.Value == Deny {
			past.Tally.Denials = 1
		} else if counted[i] {
			past.Tally.Confirmations, past.ConfirmedAt = 1, new(r.publicTime(&v))
		}
		if network := string(v.Voter.Network); v.confirms() && !v.Superseded && !moved[network] {
			past.Evidence, moved[network] = byNetwork[network], true
		}
		r.History = append(r.History, past)
	}
	// The history now speaks for those networks, so their other confirmations must not count again.
	for i, v := range kept {
		kept[i].Superseded = v.Superseded || moved[string(v.Voter.Network)]
	}
	r.Votes = kept
	// A vote that was over its network's cap may now count, so the base makes up only the difference.
	after, _ := r.countVotes()
	r.BaseTally = r.BaseTally.plus(before.minus(after))
}

// ForgetReporter drops the link to r's author. Their vote goes too, since its time would give them away.
func (r *Record) ForgetReporter(rules Rules) {
	r.ForgetVotes(func(v *StoredVote) bool { return slices.Equal(v.Voter.Person, r.Reporter.Person) }, rules)
	r.Reporter = Author{}
}
