package ratelimit

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func idleLimiter() *Limiter {
	return &Limiter{wake: make(chan struct{}, 1), memory: memory{entries: map[counterID]entry{}, dirty: map[counterID]instant{}}}
}

// A round can take along a hit that came after its sync began, and so leave nothing for the sync that this hit asked for.
func TestAHitWakesTheSenderAfterANeedlessWakeUp(t *testing.T) {
	l := idleLimiter()
	l.syncSoon()
	<-l.wake
	assert.Equal(t, tickInterval, l.untilSync())
	l.syncSoon()
	assert.Len(t, l.wake, 1)
}

func TestASyncTakesTheOldestHitsFirst(t *testing.T) {
	l := idleLimiter()
	var oldest []counterID
	for i := range 4 * maxDirtyPerRound {
		id := counterID{policy: uint32(i % (2 * maxDirtyPerRound))} // each is hit twice
		l.memory.count(id, counter{current: 1}, instant(i))
		oldest = append(oldest, id)
	}
	round := &transaction{index: map[counterID]int{}}
	l.addDirtyRows(round)
	assert.Len(t, round.rows, maxDirtyPerRound)
	for i, r := range round.rows {
		assert.Equal(t, row{id: oldest[i], hits: 2}, r)
	}
}
