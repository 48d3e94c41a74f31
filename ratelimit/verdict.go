package ratelimit

import "encoding/base64"

// A Key is a keyed hash of whoever a policy counts by.
// It is short, since the size of the index decides how fast Postgres counts.
type Key [12]byte

func (k Key) appendText(text []byte) []byte { return base64.RawURLEncoding.AppendEncode(text, k[:]) }

// A Caller is the sender of a request. Account is needed only by the rules that count by account or browser.
type Caller struct {
	Visitor, Network, Account Key
}

func (c Caller) key(per Scope) Key {
	switch per {
	case PerVisitor:
		return c.Visitor
	case PerNetwork:
		return c.Network
	default:
		return c.Account
	}
}

// A Verdict is the answer to one request.
type Verdict struct {
	Allowed bool
	// Policy is the one to tell the client of: of those that refuse, the one with the longest wait, or else the one
	// with the fewest requests left. It is nil when every policy of the rule is off.
	Policy *Policy
	// Remaining is how many more requests of the same cost Policy has room for.
	Remaining int
	// ResetSeconds is the time to the end of Policy's window.
	ResetSeconds int
	// RetrySeconds is how long it takes until another request would pass every policy of the rule.
	RetrySeconds int

	claims   claims
	deciding slot // Policy's
	at       instant
}

// A slot names one counter.
type slot struct {
	policy uint32 // an index into the table
	key    Key
}

// claims are the counters that one request needs room in.
type claims struct {
	slots [maxPolicies]slot
	n     int
	cost  int // the hits that it adds to each
}

func (c *claims) all() []slot { return c.slots[:c.n] }

// judge decides one request and counts it. counters[i] belongs to wanted.slots[i]. Both stores use it.
func (t Table) judge(wanted claims, counters [maxPolicies]*counter, now instant) Verdict {
	verdict := Verdict{Allowed: true, claims: wanted, at: now}
	var left [maxPolicies]int
	for i, s := range wanted.all() {
		policy, count := &t[s.policy], counters[i]
		*count = count.in(policy.windowAt(now))
		left[i] = policy.Limit - policy.estimate(*count, now) - wanted.cost
		verdict.Allowed = verdict.Allowed && left[i] >= 0
	}

	passesAt := now
	for i, s := range wanted.all() {
		policy, count, refuses := &t[s.policy], counters[i], left[i] < 0
		if !verdict.Allowed && !refuses {
			continue
		}
		if verdict.Allowed || !policy.Shared {
			*count = count.plus(counter{window: count.window, current: int32(wanted.cost)})
		}
		freeAt := now
		if left[i] < wanted.cost {
			freeAt = policy.freeAt(*count, wanted.cost)
		}
		if verdict.Policy == nil || refuses && freeAt > passesAt || !refuses && left[i]/wanted.cost < verdict.Remaining {
			verdict.Policy, verdict.deciding = policy, s
			verdict.Remaining, verdict.ResetSeconds = max(left[i], 0)/wanted.cost, now.secondsUntil(policy.windowEnd(*count))
		}
		passesAt = max(passesAt, freeAt)
	}
	verdict.RetrySeconds = now.secondsUntil(passesAt)
	return verdict
}
