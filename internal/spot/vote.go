package spot

import (
	"errors"
	"time"
)

// ErrSameVote means that the voter has already said this of the spot.
var ErrSameVote = errors.New("same vote again")

// Vote says whether a place is still dangerous. Zero is no vote.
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
)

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

// Plus adds two tallies.
func (t Tally) Plus(other Tally) Tally {
	return Tally{t.Confirmations + other.Confirmations, t.Denials + other.Denials}
}

// Minus takes other from t.
func (t Tally) Minus(other Tally) Tally {
	return Tally{t.Confirmations - other.Confirmations, t.Denials - other.Denials}
}

// counted is the part of one network's votes that reaches the totals.
func (t Tally) counted() Tally {
	return Tally{min(t.Confirmations, votesPerNetwork), min(t.Denials, votesPerNetwork)}
}

func (v Vote) tally() Tally {
	switch v {
	case Confirm:
		return Tally{Confirmations: 1}
	case Deny:
		return Tally{Denials: 1}
	default:
		return Tally{}
	}
}

// Standing is what one voter, and their network, have said of a spot so far.
type Standing struct {
	Vote    Vote
	Voided  bool  // a moderator struck Vote out
	Network Tally // the network's votes that stand, the voter's among them
}

// countChange is how the totals move when the voter's vote becomes next.
func (s Standing) countChange(next Vote) Tally {
	after := s.Network.Plus(next.tally())
	if !s.Voided {
		after = after.Minus(s.Vote.tally())
	}
	return after.counted().Minus(s.Network.counted())
}

// CastVote counts a new or changed vote. It returns [ErrNotFound] or [ErrSameVote].
func (r *Record) CastVote(standing Standing, vote Vote, now time.Time) error {
	if !r.Public() {
		return ErrNotFound
	}
	if vote == standing.Vote {
		return ErrSameVote
	}
	r.setTally(r.Plus(standing.countChange(vote)))
	if vote == Confirm {
		r.LastConfirmedAt = &now
	}
	return nil
}

// ForgetVote keeps the totals as they are when a vote's record is about to be deleted.
func (r *Record) ForgetVote(standing Standing) {
	r.Carried = r.Carried.Minus(standing.countChange(0))
}

// Recount sets the totals from the votes that stand, given as one tally for each network.
func (r *Record) Recount(networks []Tally) {
	total := r.Carried
	for _, network := range networks {
		total = total.Plus(network.counted())
	}
	r.setTally(total)
}

func (r *Record) setTally(total Tally) {
	status := total.Status()
	if status == Disputed && r.Status != Disputed {
		r.DisputeOpen = true
	}
	r.Tally, r.Status = total, status
}
