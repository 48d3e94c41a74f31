package live

import (
	"math"
	"slices"
	"time"
	"unique"

	"github.com/cespare/xxhash/v2"

	"spotwatch/internal/spot"
)

// Filter picks spots by what they say. A zero field picks all.
type Filter struct {
	Category  spot.Category
	Status    spot.Status
	TimeOfDay spot.TimeOfDay
	// When keeps the spots that are dangerous at that time of day, which includes those of any time.
	When     spot.TimeOfDay
	Verified *bool
	// Trusted keeps the spots that votes confirmed or a moderator verified.
	Trusted bool
	// ActiveAt keeps the spots that are active at that time.
	ActiveAt time.Time
	Since    time.Time
	// IncidentFrom and IncidentTo are dates, as 2026-03-31, both included. Either leaves out spots with no date.
	IncidentFrom, IncidentTo string
}

// A class is one combination of status, time of day and verification. There are 18, so a set of them fits in a word,
// and one AND tests every filter on those three fields.
type class struct {
	status    spot.Status
	timeOfDay spot.TimeOfDay
	verified  bool
}

// classSet has one bit for each of allClasses.
type classSet uint32

var allClasses = func() (classes []class) {
	for _, status := range spot.Statuses {
		for _, timeOfDay := range spot.TimesOfDay {
			classes = append(classes, class{status, timeOfDay, false}, class{status, timeOfDay, true})
		}
	}
	return classes
}()

func classOf(s *spot.Spot) classSet {
	return 1 << slices.Index(allClasses, class{s.Status, s.TimeOfDay, s.ModeratorVerified})
}

func (c class) trusted() bool { return c.verified || c.status == spot.Confirmed }

func (f *Filter) classes() (set classSet) {
	for i, c := range allClasses {
		if (f.Status == "" || c.status == f.Status) &&
			(f.TimeOfDay == "" || c.timeOfDay == f.TimeOfDay) &&
			(f.When == "" || c.timeOfDay == f.When || c.timeOfDay == spot.AnyTime) &&
			(f.Verified == nil || c.verified == *f.Verified) &&
			(!f.Trusted || c.trusted()) {
			set |= 1 << i
		}
	}
	return set
}

// categoryBit is a category's place in a node's Bloom filter. Categories that share a bit only cost a longer search.
func categoryBit(category spot.Category) uint64 {
	return 1 << (xxhash.Sum64String(string(category)) % 64)
}

// A day counts from 1970-01-01.
type day int32

const (
	noDay         day = math.MinInt32
	secondsPerDay     = 24 * 60 * 60
)

// parseDay returns fallback for an empty date.
func parseDay(date string, fallback day) day {
	t, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return fallback
	}
	return day(t.Unix() / secondsPerDay)
}

// Items hold times as Unix microseconds. These two come before and after every real time.
const (
	longAgo = math.MinInt64
	never   = math.MaxInt64
)

func microsOr(t time.Time, fallback int64) int64 {
	if t.IsZero() {
		return fallback
	}
	return t.UnixMicro()
}

// compiledFilter is a Filter in the terms of items and summaries.
type compiledFilter struct {
	// byTimeOnly is true if no more than ActiveAt is set, so that a node's totals can stand for its spots.
	byTimeOnly               bool
	classes                  classSet
	category                 unique.Handle[spot.Category]
	categoryBit              uint64 // 0 for any category
	activeAt, since          int64
	incidentFrom, incidentTo day
}

func (f Filter) compile() compiledFilter {
	c := compiledFilter{
		byTimeOnly: f == Filter{ActiveAt: f.ActiveAt}, classes: f.classes(),
		activeAt: microsOr(f.ActiveAt, longAgo), since: microsOr(f.Since, longAgo),
		incidentFrom: noDay, incidentTo: parseDay(f.IncidentTo, math.MaxInt32),
	}
	if f.Category != "" {
		c.category, c.categoryBit = unique.Make(f.Category), categoryBit(f.Category)
	}
	if f.IncidentFrom != "" || f.IncidentTo != "" {
		c.incidentFrom = parseDay(f.IncidentFrom, noDay+1)
	}
	return c
}

func (f *compiledFilter) passes(it *item) bool {
	return (f.categoryBit == 0 || it.category == f.category) && it.class&f.classes != 0 &&
		it.lastActive >= f.activeAt && it.dated >= f.since &&
		f.incidentFrom <= it.incident && it.incident <= f.incidentTo
}

// mayPass is false only if no spot under n passes.
func (f *compiledFilter) mayPass(n *node) bool {
	return n.classes&f.classes != 0 && n.categories&f.categoryBit == f.categoryBit &&
		n.lastActive >= f.activeAt && n.newest >= f.since
}

// totals sums up the spots under n that pass.
func (f *compiledFilter) totals(n *node) totals {
	switch {
	case !f.mayPass(n):
		return totals{}
	case !f.byTimeOnly:
		return f.sum(n)
	case f.activeAt == longAgo:
		return n.totals
	default:
		return n.activeTotals(f.activeAt).totals
	}
}

func (f *compiledFilter) sum(n *node) (sum totals) {
	if !n.isLeaf() {
		sum = f.totals(n.children[0])
		sum.add(f.totals(n.children[1]))
	}
	for i := range n.items {
		if it := &n.items[i]; f.passes(it) {
			sum.add(it.totals())
		}
	}
	return sum
}

// walk yields the items under n that pass. It returns false if yield did.
func (f *compiledFilter) walk(n *node, yield func(*item) bool) bool {
	if !f.mayPass(n) {
		return true
	}
	for i := range n.items {
		if it := &n.items[i]; f.passes(it) && !yield(it) {
			return false
		}
	}
	return n.isLeaf() || f.walk(n.children[0], yield) && f.walk(n.children[1], yield)
}
