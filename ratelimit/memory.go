package ratelimit

import (
	"cmp"
	"math"
	"slices"
)

const (
	// maxCounters leaves room for 200,000 visitors who have each filled two policies.
	maxCounters = 500_000
	// Eviction samples evictionSample counters that are not full, and drops the least used. It drops a full one,
	// which would let its owner through again, only if it finds no other among maxEvictionScan counters.
	evictionSample  = 8
	maxEvictionScan = 1000
)

// memory is what this process knows of the counters. It is the whole of the memory store, the stand-in for
// Postgres during an outage, and what lets a flood be refused without a round trip.
type memory struct {
	table   Table
	entries map[counterID]entry
	// dirty has the counters that the next sync sends to Postgres, and since when each has waited. Nil in the memory store.
	dirty map[counterID]instant
}

type entry struct {
	known  counter // includes unsent
	unsent counter
	lease  int32 // that it was under when it was last synced
}

// judge decides a request from the known counts.
func (m *memory) judge(req request, now instant) Verdict {
	var (
		before, after [maxPolicies]counter
		counters      [maxPolicies]*counter
	)
	for i, id := range req.all() {
		before[i] = m.entries[id].known
		after[i], counters[i] = before[i], &after[i]
	}
	verdict := m.table.judge(req, counters, now)
	for i, id := range req.all() {
		// Postgres may know that a refusing counter has been reset, so that one is dirty even if it has not changed.
		if change := after[i].minus(before[i]); !change.empty() || id == verdict.deciding {
			m.count(id, change, now)
		}
	}
	return verdict
}

// count applies a change that Postgres has not heard of.
func (m *memory) count(id counterID, change counter, now instant) {
	e := m.entries[id]
	e.known = e.known.plus(change).nonNegative()
	m.markUnsent(id, e, change, now)
}

// markUnsent stores e, and notes that Postgres lacks a change which e.known already includes.
func (m *memory) markUnsent(id counterID, e entry, change counter, now instant) {
	if m.dirty != nil {
		e.unsent = e.unsent.plus(change)
		if _, waiting := m.dirty[id]; !waiting {
			m.dirty[id] = now
		}
	}
	m.put(id, e, now)
}

// markSynced stores a count that Postgres has too.
func (m *memory) markSynced(id counterID, count counter, lease int32, now instant) {
	delete(m.dirty, id)
	m.put(id, entry{known: count, lease: lease}, now)
}

func (m *memory) put(id counterID, e entry, now instant) {
	if m.entries[id] = e; len(m.entries) > maxCounters {
		m.evict(now)
	}
}

// usage is the share of its limit that a counter has spent. At 1 or more it refuses.
func (m *memory) usage(id counterID, e entry, now instant) float64 {
	policy := &m.table[id.policy]
	return float64(policy.estimate(e.known, now)) / float64(policy.Limit)
}

// dirtyByAge lists the dirty counters, longest waiting first.
func (m *memory) dirtyByAge() []counterID {
	type waiting struct {
		id    counterID
		since instant
	}
	all := make([]waiting, 0, len(m.dirty))
	for id, since := range m.dirty {
		all = append(all, waiting{id, since})
	}
	slices.SortFunc(all, func(a, b waiting) int { return cmp.Compare(a.since, b.since) })
	ids := make([]counterID, len(all))
	for i := range all {
		ids[i] = all[i].id
	}
	return ids
}

// hasDirtyUnder reports whether Postgres still lacks a hit that was admitted under a lease.
func (m *memory) hasDirtyUnder(lease int32) bool {
	for id := range m.dirty {
		if m.entries[id].lease == lease {
			return true
		}
	}
	return false
}

// evict relies on a map's random order for its sample.
func (m *memory) evict(now instant) {
	var victim counterID
	least, choices, seen := math.Inf(1), 0, 0
	for id, e := range m.entries {
		usage := m.usage(id, e, now)
		if e.lease != 0 && !e.unsent.empty() {
			usage = max(usage, 1) // its hits are about to be written, and nothing else has them
		}
		if usage < least {
			victim, least = id, usage
		}
		if usage < 1 {
			choices++
		}
		if seen++; choices == evictionSample || seen == maxEvictionScan {
			break
		}
	}
	m.forget(victim)
}

// dropExpired forgets the counters whose hits are all two windows old.
func (m *memory) dropExpired(now instant) {
	for id, e := range m.entries {
		if window := m.table[id.policy].windowAt(now); e.known.rolledTo(window).empty() && e.unsent.rolledTo(window).empty() {
			m.forget(id)
		}
	}
}

func (m *memory) forget(id counterID) {
	delete(m.entries, id)
	delete(m.dirty, id)
}
