package spot

import (
	"cmp"
	"math"
	"slices"
	"time"
)

const (
	// ConfirmationShare is what a report, or a confirmation from another network, adds to a spot's support.
	ConfirmationShare = 0.4
	// fadedSupport is the support below which a spot has faded.
	fadedSupport = 0.05
	// supportStep is the precision of a stored support. An active spot has at least this much.
	supportStep = 1e-6
	// agreeingNetworks is how many networks must confirm a spot for all to count in full, however busy each is nearby.
	agreeingNetworks = 3
	// graveSeverity is the least severity that votes alone cannot take off a route.
	graveSeverity = 4

	// RoughReachMeters is how much farther a rough spot reaches on routes: its true place is at most this far away.
	RoughReachMeters = 70
)

// Standing is how well a spot is supported. With its category's half-life, a client can work out the rest offline.
type Standing struct {
	// Support is from 0 to 1, as of SupportAt. It is 0 for a spot that is resolved, or mild and disputed.
	Support    float64    `json:"support"`
	SupportAt  time.Time  `json:"support_at"`
	FadesAt    *time.Time `json:"fades_at"` // nil if it never does
	ResolvedAt *time.Time `json:"resolved_at"`
}

// ActiveAt reports whether routes, warnings and nearby results count s.
func (s *Spot) ActiveAt(now time.Time) bool {
	return s.Support > 0 && (s.FadesAt == nil || now.Before(*s.FadesAt))
}

// Weight is s's severity times what is left of its support. It is 0 unless s is active.
func (s *Spot) Weight(categories *CategoryList, now time.Time) float64 {
	if !s.ActiveAt(now) {
		return 0
	}
	return float64(s.Severity) * s.Support * categories.Get(s.Category).remaining(s.SupportAt, now)
}

// ReachMeters is how near a line must pass for s to be a danger on it.
func (s *Spot) ReachMeters(categories *CategoryList) float64 {
	if s.Rough {
		return categories.Get(s.Category).RadiusMeters + RoughReachMeters
	}
	return categories.Get(s.Category).RadiusMeters
}

func (c *CategoryDetails) halfLifeSeconds() float64 {
	if c.HalfLifeDays == nil {
		return math.Inf(1)
	}
	return *c.HalfLifeDays * day.Seconds()
}

// remaining is the share of support that lasts from one time to another.
func (c *CategoryDetails) remaining(from, to time.Time) float64 {
	return math.Exp2(-max(secondsBetween(from, to), 0) / c.halfLifeSeconds())
}

// partOfHalfLife returns a fraction of the half-life, or limit if that is shorter.
func (c *CategoryDetails) partOfHalfLife(fraction float64, limit time.Duration) time.Duration {
	return time.Duration(min(c.halfLifeSeconds()*fraction, limit.Seconds()) * float64(time.Second))
}

// secondsBetween and addSeconds can span more than the 292 years of a Duration.
func secondsBetween(from, to time.Time) float64 {
	return float64(to.UnixMilli()-from.UnixMilli()) / 1000
}

func addSeconds(t time.Time, seconds float64) time.Time {
	return time.UnixMilli(t.UnixMilli() + int64(math.Round(seconds*1000))).UTC()
}

// Evidence is one reason to believe in a spot.
type Evidence struct {
	At time.Time `json:"at,omitzero"`
	// Full is what it adds to the support, and Share what is left of that if its network has sent many nearby.
	// Share sets the weight, and Full the time of fading.
	Full  float64 `json:"full,omitzero"`
	Share float64 `json:"share,omitzero"`
	// Since is when its network first confirmed the spot, if that was earlier.
	Since time.Time `json:"since,omitzero"`
}

// Weigh sets r's support from its evidence. Votes, reverts, merges, imports and upgrades all come through here.
func (r *Record) Weigh(rules Rules) {
	category := rules.Categories.Get(r.Category)
	total := addUp(r.evidence(category), category)
	r.Support, r.SupportAt, r.FadesAt, r.StaleAt, r.WeighAgain = total.Share, cmp.Or(total.At, r.CreatedAt), nil, nil, false

	if total.Full == 0 {
		r.FadesAt = new(r.SupportAt)
	} else if category.HalfLifeDays != nil {
		r.FadesAt = new(addSeconds(r.SupportAt, category.halfLifeSeconds()*max(math.Log2(total.Full/fadedSupport), 0)))
	}
	if r.ResolvedAt != nil && (r.FadesAt == nil || r.ResolvedAt.Before(*r.FadesAt)) {
		r.FadesAt = r.ResolvedAt
	}
	r.Support = max(math.Round(r.Support*r.disputeFactor()/supportStep), 1) / (1 / supportStep)
	if total.Full == 0 || r.disputeFactor() == 0 || r.ResolvedAt != nil {
		r.Support = 0
	}
	r.scheduleStale(category)
}

// matters reports whether s is one that votes alone must not take off a route, and that should not fade unseen.
func (s *Spot) matters() bool { return s.Severity >= graveSeverity || s.ModeratorVerified }

// disputeFactor is the part of its support that denials leave to s.
func (s *Spot) disputeFactor() float64 {
	switch {
	case s.Tally.Status() != Disputed:
		return 1
	case s.matters():
		return 0.5
	default:
		return 0
	}
}

// evidence lists what r rests on. A network counts once, by its latest confirmation.
func (r *Record) evidence(category *CategoryDetails) []Evidence {
	var all []Evidence
	for _, past := range r.History {
		if past.Full > 0 {
			all = append(all, past.Evidence)
		}
	}
	for _, e := range r.networkEvidence(category) {
		all = append(all, e)
	}
	if r.ModeratorVerified {
		all = append(all, Evidence{At: *cmp.Or(r.VerifiedAt, &r.CreatedAt), Full: 1, Share: 1})
	}
	return all
}

// networkEvidence returns, for each network that confirms r, its latest confirmation.
func (r *Record) networkEvidence(category *CategoryDetails) map[string]Evidence {
	byNetwork := map[string]Evidence{}
	for _, v := range r.Votes {
		if !v.confirms() || v.Superseded {
			continue
		}
		e := r.voteEvidence(&v, category)
		if earlier, ok := byNetwork[string(v.Voter.Network)]; ok {
			if e.At.Before(earlier.At) {
				e = earlier
			}
			e.Since = cmp.Or(earlier.Since, earlier.At)
		}
		byNetwork[string(v.Voter.Network)] = e
	}
	return byNetwork
}

// voteEvidence dates a reporter's vote as coarsely as their report, unless the half-life is so short that it would show.
func (r *Record) voteEvidence(v *StoredVote, category *CategoryDetails) Evidence {
	at := v.CastAt
	if r.byReporter(v) && !at.Equal(r.CreatedAt) {
		at = at.Truncate(category.partOfHalfLife(0.01, time.Minute)).Truncate(time.Millisecond)
	}
	return Evidence{At: at, Full: ConfirmationShare, Share: v.share(), Since: *cmp.Or(v.FirstCastAt, &time.Time{})}
}

// addUp sums evidence in order of time, letting the sum decay between one piece and the next.
func addUp(evidence []Evidence, category *CategoryDetails) (total Evidence) {
	slices.SortFunc(evidence, func(a, b Evidence) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Share, b.Share)) })
	pieces := 0
	for i, e := range evidence {
		left := category.remaining(total.At, e.At)
		// What has faded is gone. Many such traces, revived together, would add up to a weight that nobody gave.
		if total.Full*left < fadedSupport {
			left, pieces = 0, 0
		}
		total = Evidence{At: e.At, Full: min(total.Full*left+e.Full, 1), Share: min(total.Share*left+liftedShare(evidence, i, category), 1)}
		if pieces++; pieces >= agreeingNetworks {
			total.Share = total.Full
		}
	}
	return total
}

// liftedShare is the share of evidence[i], raised to that of any confirmation since its network's first, because a
// later witness vouches for an earlier one. Shares are compared after decay, as of evidence[i].
func liftedShare(evidence []Evidence, i int, category *CategoryDetails) float64 {
	e := evidence[i]
	first, share := cmp.Or(e.Since, e.At), e.Share
	for j := len(evidence) - 1; j >= 0 && share < e.Full && !evidence[j].At.Before(first); j-- {
		other, scale := evidence[j], math.Exp2(secondsBetween(e.At, evidence[j].At)/category.halfLifeSeconds())
		if other.Share > 0 && other.Full*scale >= fadedSupport {
			share = max(share, min(other.Share*scale, e.Full))
		}
	}
	return share
}
