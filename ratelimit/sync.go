package ratelimit

import (
	"math"
	"time"
)

const (
	// maxDirtyPerRound keeps each round short while many hits that were counted in memory are sent to Postgres.
	maxDirtyPerRound = 500

	// These two keep the way of a lease's hit to Postgres under a second, since a sync takes the oldest first.
	maxWriteDelay = 700 * time.Millisecond
	maxUnwritten  = 25_000
)

// A syncState schedules the sending of hits that were counted in memory. One sync takes as many rounds as it needs.
// It and the methods in this file need l.mu.
type syncState struct {
	startedAt time.Time   // of the latest sync
	queue     []counterID // what that sync has yet to send
	soon      bool        // a lease's hits are waiting, and not only a flood's or a refund
}

// untilSync is how long the dirty counters can wait.
func (l *Limiter) untilSync() time.Duration {
	dirty := len(l.memory.dirty)
	l.sync.soon = l.sync.soon && dirty > 0 // so that the next hit wakes the sender again
	switch {
	case len(l.sync.queue) > 0:
		return 0
	case dirty == 0:
		return tickInterval
	case l.sync.soon:
		// Hits are written almost at once, unless so many counters are changing that gathering them saves real work.
		return min(2*time.Millisecond+time.Duration(dirty)*100*time.Microsecond, maxWriteDelay) - time.Since(l.sync.startedAt)
	default:
		return tickInterval - time.Since(l.sync.startedAt)
	}
}

func (l *Limiter) syncSoon() {
	if !l.sync.soon {
		l.sync.soon = true
		l.wakeUp()
	}
}

func (l *Limiter) syncNow() {
	l.sync.startedAt = time.Time{}
	l.wakeUp()
}

// addDirtyRows gives t the next counters of the current sync, or of a new one.
func (l *Limiter) addDirtyRows(t *transaction) {
	if len(l.sync.queue) == 0 {
		l.sync = syncState{startedAt: time.Now(), queue: l.memory.dirtyByAge()}
	}
	n := min(len(l.sync.queue), maxDirtyPerRound)
	for _, id := range l.sync.queue[:n] {
		// This is only a guess that spares most rows a correction, so it is kept well short of an overflow.
		t.row(id).hits = min(max(l.memory.entries[id].unsent.current, 0), math.MaxInt16)
	}
	l.sync.queue = l.sync.queue[n:]
}
