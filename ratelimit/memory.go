package ratelimit

import "math"

const (
	// mostRemembered leaves room for 200,000 visitors who have each filled two policies.
	mostRemembered = 500_000
	// To make room, the least used of evictionChoices counters goes. A full one goes only if evictionReach
	// counters in a row are full.
	evictionChoices = 8
	evictionReach   = 1000
)

// memory is what this process knows of the counters. It is the whole of the memory store, the stand-in for
// Postgres during an outage, and what lets a flood be refused without a round trip.
type memory struct {
	table   Table
	entries map[slot]entry
	// due are the slots to send to Postgres, or to read again, without waiting for a request. Nil in the memory store.
	due map[slot]struct{}
}

type entry struct {
	known  counter // includes unsent
	unsent counter
}

// judge decides a request from the known counts.
func (m *memory) judge(wanted claims, now instant) Verdict {
	var (
		before, after [maxPolicies]counter
		counters      [maxPolicies]*counter
	)
	for i, s := range wanted.all() {
		before[i] = m.entries[s].known
		after[i], counters[i] = before[i], &after[i]
	}
	verdict := m.table.judge(wanted, counters, now)
	for i, s := range wanted.all() {
		// Postgres may know that a refusing counter has been reset, so that one is due even if it has not changed.
		if change := after[i].minus(before[i]); !change.empty() || s == verdict.deciding {
			m.count(s, change, now)
		}
	}
	return verdict
}

// count applies a change that Postgres has not heard of.
func (m *memory) count(s slot, change counter, now instant) {
	e := m.entries[s]
	e.known = e.known.plus(change).nonNegative()
	m.owe(s, e, change, now)
}

// owe stores e with a change that its known count includes already.
func (m *memory) owe(s slot, e entry, change counter, now instant) {
	if m.due != nil {
		e.unsent, m.due[s] = e.unsent.plus(change), struct{}{}
	}
	m.put(s, e, now)
}

// learn stores a count that Postgres has too.
func (m *memory) learn(s slot, count counter, now instant) {
	delete(m.due, s)
	m.put(s, entry{known: count}, now)
}

func (m *memory) put(s slot, e entry, now instant) {
	if m.entries[s] = e; len(m.entries) > mostRemembered {
		m.evict(now)
	}
}

// use is the share of its limit that a slot has spent. At 1 or more it refuses.
func (m *memory) use(s slot, e entry, now instant) float64 {
	policy := &m.table[s.policy]
	return float64(policy.estimate(e.known, now)) / float64(policy.Limit)
}

// evict relies on a map's random order for its sample.
func (m *memory) evict(now instant) {
	var victim slot
	least, choices, seen := math.Inf(1), 0, 0
	for s, e := range m.entries {
		use := m.use(s, e, now)
		if use < least {
			victim, least = s, use
		}
		if use < 1 {
			choices++
		}
		if seen++; choices == evictionChoices || seen == evictionReach {
			break
		}
	}
	m.forget(victim)
}

// sweep forgets the counters that no longer weigh.
func (m *memory) sweep(now instant) {
	for s, e := range m.entries {
		if window := m.table[s.policy].windowAt(now); e.known.in(window).empty() && e.unsent.in(window).empty() {
			m.forget(s)
		}
	}
}

func (m *memory) forget(s slot) {
	delete(m.entries, s)
	delete(m.due, s)
}
