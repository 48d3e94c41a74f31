package ratelimit

import (
	"math"
	"math/bits"
)

// An instant is a time in Unix microseconds, which is as fine as the database's clock.
type instant int64

const microsPerSecond = 1_000_000

// secondsUntil rounds up, so that a client that waits as told is never early.
func (t instant) secondsUntil(later instant) int {
	return int((later - t + microsPerSecond - 1) / microsPerSecond)
}

func (t instant) minute() int32 { return int32(t / (60 * microsPerSecond)) }

// maxHits caps a count, and leaves room in its 32-bit column for one more batch.
const maxHits = math.MaxInt32 - 1<<24

// A counter holds the hits of a window and of the one before it. It also serves as a change to another counter,
// and may then be negative.
type counter struct {
	window            uint32 // periods since 1970
	current, previous int32
}

// rolledTo returns c moved on to a later window. For an earlier window it returns c unchanged.
func (c counter) rolledTo(window uint32) counter {
	switch {
	case window <= c.window:
		return c
	case window == c.window+1:
		return counter{window: window, previous: c.current}
	default:
		return counter{window: window}
	}
}

func (c counter) plus(change counter) counter {
	c, change = c.rolledTo(change.window), change.rolledTo(c.window)
	add := func(a, b int32) int32 { return int32(min(int64(a)+int64(b), maxHits)) }
	return counter{c.window, add(c.current, change.current), add(c.previous, change.previous)}
}

func (c counter) minus(change counter) counter {
	return c.plus(counter{change.window, -change.current, -change.previous})
}

func (c counter) atLeast(floor counter) counter {
	c, floor = c.rolledTo(floor.window), floor.rolledTo(c.window)
	return counter{c.window, max(c.current, floor.current), max(c.previous, floor.previous)}
}

// nonNegative is needed when a refund arrives for a hit that has been evicted or reset.
func (c counter) nonNegative() counter { return c.atLeast(counter{}) }

func (c counter) empty() bool { return c.current == 0 && c.previous == 0 }

func (r Rate) micros() instant { return instant(r.Period.Microseconds()) }

func (r Rate) windowAt(now instant) uint32 { return uint32(now / r.micros()) }

func (r Rate) windowEnd(c counter) instant { return (instant(c.window) + 1) * r.micros() }

// estimate is the sliding count, rounded up. Limits are whole numbers, so the rounding changes no verdict.
func (r Rate) estimate(c counter, now instant) int {
	c = c.rolledTo(r.windowAt(now))
	overlap := min(r.windowEnd(c)-now, r.micros())
	weight, rest := mulDiv(int64(c.previous), int64(overlap), int64(r.micros()))
	return int(c.current) + int(weight+min(rest, 1))
}

// freeAt is the first instant at which a full counter has room for that many hits, if no others come.
func (r Rate) freeAt(c counter, hits int) instant {
	if int(c.current)+hits > r.Limit {
		c = c.rolledTo(c.window + 1)
	}
	room := r.Limit - int(c.current) - hits
	overlap, _ := mulDiv(int64(room), int64(r.micros()), int64(c.previous))
	return r.windowEnd(c) - instant(overlap)
}

// mulDiv is a×b/c, exactly: a count times a long period does not fit in 64 bits.
func mulDiv(a, b, c int64) (quotient, remainder int64) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	q, r := bits.Div64(high, low, uint64(c))
	return int64(q), int64(r)
}
