package spot

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"time"

	"spotwatch/internal/i18n"
)

// ErrSameVote means that the voter has already said this of the spot.
var ErrSameVote = errors.New("same vote again")

// Vote says whether a place is still dangerous.
type Vote int

// The two votes.
const (
	Confirm Vote = 1
	Deny    Vote = -1
)

const (
	// votesPerNetwork is below decisiveLead, so one network cannot settle a spot's status.
	votesPerNetwork = 2
	decisiveLead    = 3
	// A confirmation may be repeated after renewalPart of the half-life, or longestRenewal if that is sooner.
	renewalPart, longestRenewal = 0.1, 30 * day
)

// CheckVote returns the vote that a client sent, or [Issues].
func CheckVote(value float64) (Vote, error) {
	var issues Issues
	if value != float64(Confirm) && value != float64(Deny) {
		issues.Add(CodeInvalidValue, "value", i18n.M("api.issue.vote"))
	}
	return Vote(value), issues.Err()
}

// StoredVote is one person's vote on a spot.
type StoredVote struct {
	Voter  Author // its network is where the first vote came from; changing a vote does not move it
	Value  Vote
	CastAt time.Time
	// FirstCastAt is set once a confirmation has been repeated, and keeps its place among its network's votes.
	FirstCastAt *time.Time
	// Share is what a confirmation adds to the support. It is nil in a vote stored before shares were.
	Share *float64
	// Superseded is set if the spot's history already speaks for its network.
	Superseded bool
	// VoidedBy and MergedBy are the log entries that took it out of the count, and that copied it from a duplicate.
	VoidedBy, MergedBy *int64
	// MergedReport is the duplicate whose author cast it. The vote is forgotten along with that author.
	MergedReport *int64
}

func (v *StoredVote) confirms() bool { return v.Value == Confirm && v.VoidedBy == nil }

func (v *StoredVote) share() float64 { return *cmp.Or(v.Share, new(ConfirmationShare)) }

func (v *StoredVote) firstCastAt() time.Time { return *cmp.Or(v.FirstCastAt, &v.CastAt) }

// Tally is a number of votes each way.
type Tally struct {
	Confirmations int `json:"confirmations"`
	Denials       int `json:"denials"`
}

// Status is what t says of a spot.
func (t Tally) Status() Status {
	switch lead := t.Confirmations - t.Denials; {
	case lead >= decisiveLead:
		return Confirmed
	case -lead >= decisiveLead:
		return Disputed
	default:
		return Unverified
	}
}

func (t Tally) plus(other Tally) Tally {
	return Tally{t.Confirmations + other.Confirmations, t.Denials + other.Denials}
}

func (t Tally) minus(other Tally) Tally {
	return Tally{t.Confirmations - other.Confirmations, t.Denials - other.Denials}
}

// CastVote stores a new, changed or repeated vote, and reports whether it reaches the totals. contributions are those
// of the voter's network. It returns [ErrNotFound] or [ErrSameVote].
func (r *Record) CastVote(voter Author, value Vote, contributions []Contribution, rules Rules) (counted bool, err error) {
	if !r.Public() {
		return false, ErrNotFound
	}
	category := rules.Categories.Get(r.Category)
	vote, i := StoredVote{Voter: voter, Value: value, CastAt: rules.Now, Share: new(0.0)}, r.voteBy(voter.Person)
	if i >= 0 {
		old := r.Votes[i]
		vote.Voter, vote.MergedReport = old.Voter, old.MergedReport
		if old.Value == value {
			if value == Deny || rules.Now.Sub(old.CastAt) < category.partOfHalfLife(renewalPart, longestRenewal) {
				return false, ErrSameVote
			}
			vote.FirstCastAt = new(old.firstCastAt())
		}
	}
	if value == Confirm {
		*vote.Share = ShareFor(r.ID, r.Point(), contributions, rules)
		// It takes the place of its network's last confirmation, so it must not be worth less than that still is.
		last := r.networkEvidence(category)[string(vote.Voter.Network)]
		*vote.Share = max(*vote.Share, last.Share*category.remaining(last.At, rules.Now))
		r.ConfirmedAfterResolve = r.ResolvedAt != nil
	}
	if i >= 0 {
		r.Votes = slices.Delete(r.Votes, i, i+1)
	}
	r.Votes = append(r.Votes, vote)
	r.sortVotes()
	r.Recompute(rules)
	return r.countedVotes()[r.voteBy(voter.Person)], nil
}

func (r *Record) sortVotes() {
	slices.SortStableFunc(r.Votes, func(a, b StoredVote) int { return a.firstCastAt().Compare(b.firstCastAt()) })
}

// voteBy returns the index of a person's vote, or -1.
func (r *Record) voteBy(person []byte) int {
	return slices.IndexFunc(r.Votes, func(v StoredVote) bool { return bytes.Equal(v.Voter.Person, person) })
}

func (r *Record) confirmingNetworks() int {
	networks := map[string]bool{}
	for _, v := range r.Votes {
		if v.confirms() {
			networks[string(v.Voter.Network)] = true
		}
	}
	return len(networks)
}

// byReporter reports whether v came with a report, either r's or that of a duplicate.
func (r *Record) byReporter(v *StoredVote) bool {
	return v.MergedReport != nil || bytes.Equal(v.Voter.Person, r.Reporter.Person)
}

// countedVotes says of each vote whether it reaches the totals. A network's first votes each way do.
func (r *Record) countedVotes() []bool {
	type side struct {
		network string
		value   Vote
	}
	counted, seen := make([]bool, len(r.Votes)), map[side]int{}
	for i, v := range r.Votes {
		if v.VoidedBy == nil {
			key := side{string(v.Voter.Network), v.Value}
			seen[key]++
			counted[i] = seen[key] <= votesPerNetwork
		}
	}
	return counted
}

func (r *Record) countVotes() (total Tally, lastConfirmed *time.Time) {
	total = r.BaseTally
	for _, past := range r.History {
		lastConfirmed = later(lastConfirmed, past.ConfirmedAt)
	}
	for i, counted := range r.countedVotes() {
		switch v := &r.Votes[i]; {
		case !counted:
		case v.Value == Deny:
			total.Denials++
		default:
			total.Confirmations++
			lastConfirmed = later(lastConfirmed, new(r.publicTime(v)))
		}
	}
	return total, lastConfirmed
}

// publicTime is when a vote was cast. That of a reporter is no finer than their report's.
func (r *Record) publicTime(v *StoredVote) time.Time {
	if r.byReporter(v) && !v.CastAt.Equal(r.CreatedAt) {
		return v.CastAt.Truncate(time.Minute)
	}
	return v.CastAt
}

func later(a, b *time.Time) *time.Time {
	if a == nil || b != nil && b.After(*a) {
		return b
	}
	return a
}
