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

	request  request
	deciding counterID // the counter of Policy
	at       instant
	// postponed is set in place of a verdict, while another replica's lease holds one of the counters.
	postponed bool
}

// A counterID names one counter.
type counterID struct {
	policy uint32 // an index into the table
	key    Key
}

// A request lists the counters that must all have room for it.
type request struct {
	ids      [maxPolicies]counterID
	n        int
	cost     int // the hits that it adds to each
	leasable bool
}

func (r *request) all() []counterID { return r.ids[:r.n] }

// judge decides one request and counts it. counters[i] belongs to req.ids[i]. Both stores use it.
func (t Table) judge(req request, counters [maxPolicies]*counter, now instant) Verdict {
	verdict := Verdict{Allowed: true, request: req, at: now}
	var left [maxPolicies]int
	for i, id := range req.all() {
		policy, count := &t[id.policy], counters[i]
		*count = count.rolledTo(policy.windowAt(now))
		left[i] = policy.Limit - policy.estimate(*count, now) - req.cost
		verdict.Allowed = verdict.Allowed && left[i] >= 0
	}

	passesAt := now
	for i, id := range req.all() {
		policy, count, refuses := &t[id.policy], counters[i], left[i] < 0
		if !verdict.Allowed && !refuses {
			continue
		}
		if verdict.Allowed || !policy.AdmittedOnly {
			*count = count.plus(counter{window: count.window, current: int32(req.cost)})
		}
		freeAt := now
		if left[i] < req.cost {
			freeAt = policy.freeAt(*count, req.cost)
		}
		if verdict.Policy == nil || refuses && freeAt > passesAt || !refuses && left[i]/req.cost < verdict.Remaining {
			verdict.Policy, verdict.deciding = policy, id
			verdict.Remaining, verdict.ResetSeconds = max(left[i], 0)/req.cost, now.secondsUntil(policy.windowEnd(*count))
		}
		passesAt = max(passesAt, freeAt)
	}
	verdict.RetrySeconds = now.secondsUntil(passesAt)
	return verdict
}
