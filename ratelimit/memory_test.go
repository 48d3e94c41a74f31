package ratelimit_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/ratelimit"
)

func heapBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// An outage is the worst case: memory is all there is, and it also holds what Postgres is owed.
func TestAMillionVisitorsCannotPushOutThrottledOnes(t *testing.T) {
	const throttled, visitors = 200_000, 1_000_000
	d, cluster := deployFragile(t, "flag=1/hour,flag-net=1/hour")
	r := d.replica()
	cluster.Kill()
	before := heapBytes()

	for i := range throttled {
		r.hit(ratelimit.Flag, caller(i, 0))
	}
	for i := range visitors {
		r.hit(ratelimit.Read, caller(throttled+i, 0))
	}
	// The collector lets the heap grow to twice what is live.
	assert.Less(t, heapBytes()-before, int64(90<<20))
	for i := range throttled {
		if r.hit(ratelimit.Flag, caller(i, 0)).Allowed {
			require.Fail(t, "a throttled visitor was forgotten", "visitor %d", i)
		}
	}
}
