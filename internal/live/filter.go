package live

import (
	"math"
	"math/bits"
	"slices"
	"time"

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
	// Since keeps the spots reported since then. An imported spot goes by its incident date, if it has one.
	Since time.Time
	// IncidentFrom and IncidentTo are dates, as 2026-03-31, both included. Either leaves out spots with no date.
	IncidentFrom, IncidentTo string
	// DateFrom and DateTo are the same, but a spot with no incident date goes by the day of its report.
	DateFrom, DateTo string
}

// byDate reports whether f asks about a period of history.
func (f *Filter) byDate() bool { return f.IncidentFrom+f.IncidentTo+f.DateFrom+f.DateTo != "" }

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

// only returns the class of a set that has just one.
func (s classSet) only() *class { return &allClasses[bits.TrailingZeros32(uint32(s))] }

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
func categoryBit(category uint16) uint64 { return 1 << (category % 64) }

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
	// byTimeOnly is true if no more than ActiveAt is set, so that a node's aggregate can stand for its spots.
	byTimeOnly        bool
	classes           classSet
	category          uint16
	categoryBit       uint64 // 0 for any category
	activeAt, since   int64
	firstDay, lastDay day
	needsIncidentDate bool
}

func (f Filter) compile(codec *itemCodec) compiledFilter {
	c := compiledFilter{
		byTimeOnly: f == Filter{ActiveAt: f.ActiveAt}, classes: f.classes(),
		activeAt: microsOr(f.ActiveAt, longAgo), since: microsOr(f.Since, longAgo),
		firstDay:          max(parseDay(f.IncidentFrom, math.MinInt32), parseDay(f.DateFrom, math.MinInt32)),
		lastDay:           min(parseDay(f.IncidentTo, math.MaxInt32), parseDay(f.DateTo, math.MaxInt32)),
		needsIncidentDate: f.IncidentFrom != "" || f.IncidentTo != "",
	}
	if index := slices.Index(codec.categories, f.Category); index >= 0 {
		c.category, c.categoryBit = uint16(index), categoryBit(uint16(index))
	} else if f.Category != "" {
		c.classes = 0 // no spot has that category, so none passes
	}
	return c
}

func (f *compiledFilter) passes(it *listItem) bool {
	return (f.categoryBit == 0 || it.category == f.category) && it.class&f.classes != 0 &&
		it.lastActive >= f.activeAt && it.dated >= f.since &&
		f.firstDay <= it.day && it.day <= f.lastDay && (!f.needsIncidentDate || it.hasIncidentDate)
}

// mayPass is false only if no spot under n passes.
func (f *compiledFilter) mayPass(n *node) bool {
	return n.classes&f.classes != 0 && n.categories&f.categoryBit == f.categoryBit &&
		n.lastActive >= f.activeAt && n.newest >= f.since && f.firstDay <= n.lastDay && n.firstDay <= f.lastDay
}

// aggregate sums up the spots under n that pass.
func (f *compiledFilter) aggregate(n *node) aggregate {
	switch {
	case !f.mayPass(n):
		return aggregate{}
	case !f.byTimeOnly:
		return f.sum(n)
	case f.activeAt == longAgo:
		return n.aggregate
	default:
		return n.activeAggregate(f.activeAt).aggregate
	}
}

func (f *compiledFilter) sum(n *node) (sum aggregate) {
	if !n.isLeaf() {
		sum = f.aggregate(n.children[0])
		sum.add(f.aggregate(n.children[1]))
	}
	for i := range n.items {
		if it := &n.items[i]; f.passes(&it.listItem) {
			sum.add(it.aggregate())
		}
	}
	return sum
}
