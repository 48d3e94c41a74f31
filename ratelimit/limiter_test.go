package ratelimit_test

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/ratelimit"
)

func TestExactlyTheLimitPassesAcrossReplicas(t *testing.T) {
	d := deploy(t, "read=100/hour")
	replicas := []*replica{d.replica(), d.replica(), d.replica()}
	var (
		mu        sync.Mutex
		remaining []int
	)
	inParallel(600, 300, func(i int) {
		if verdict := replicas[i%3].hit(ratelimit.Read, caller(1, 1)); verdict.Allowed {
			mu.Lock()
			defer mu.Unlock()
			remaining = append(remaining, verdict.Remaining)
		}
	})
	require.Len(t, remaining, 100)
	slices.Sort(remaining)
	for want, got := range remaining {
		require.Equal(t, want, got)
	}

	for _, r := range replicas {
		r.stop()
		assert.Zero(t, r.fallbacks.Load())
	}
	assert.Equal(t, 600, d.counted("read"), "refusals count against the visitor")
	assert.Equal(t, 100, d.counted("read-net"), "and not against the network")
}

// While refused visitors hammer the network's counter, every one of its places must still go to someone.
func TestRefusalsNeverTakeANeighboursPlace(t *testing.T) {
	d := deploy(t, "report=1/hour,report-net=150/hour,report-net-day=150/day")
	replicas := []*replica{d.replica(), d.replica(), d.replica()}
	var allowed [150]atomic.Int64
	inParallel(150*10, 200, func(i int) {
		if replicas[i%3].hit(ratelimit.Report, caller(1, i/10)).Allowed {
			allowed[i/10].Add(1)
		}
	})
	for visitor := range allowed {
		require.EqualValues(t, 1, allowed[visitor].Load(), "visitor %d", visitor)
	}
	for _, r := range replicas {
		assert.Zero(t, r.downs.Load(), "a deadlock would show as an outage")
	}
}

func TestARestartForgivesNothing(t *testing.T) {
	d := deploy(t, "")
	first := d.replica()
	require.Equal(t, 5, first.passes(200, ratelimit.Report, caller(1, 1)))
	first.stop()

	assert.Equal(t, 200, d.counted("report"))
	assert.Equal(t, 5, d.counted("report-day"), "a refusal counts only where it was refused")
	assert.False(t, d.replica().hit(ratelimit.Report, caller(1, 1)).Allowed)
}

func TestAChangedPeriodKeepsTheCount(t *testing.T) {
	d := deploy(t, "vote=3/min")
	d.wait(10 * time.Minute)
	require.Equal(t, 3, d.replica().passes(3, ratelimit.Vote, caller(1, 1)))
	d.limits = "vote=4/hour"
	assert.Equal(t, 1, d.replica().passes(3, ratelimit.Vote, caller(1, 1)))
}

func TestAClockThatWasWrongLocksNobodyOut(t *testing.T) {
	d := deploy(t, "vote=3/min")
	r := d.replica()
	d.wait(24 * time.Hour)
	require.Equal(t, 3, r.passes(4, ratelimit.Vote, caller(1, 1)))
	d.wait(-24 * time.Hour)
	assert.True(t, r.hit(ratelimit.Vote, caller(1, 1)).Allowed)
}

func TestAFloodCostsFewRoundTripsAndSparesNeighbours(t *testing.T) {
	d := deploy(t, "")
	r := d.replica()
	require.Equal(t, 5, r.passes(5, ratelimit.Report, caller(1, 1)))
	inParallel(10_000, 64, func(int) { assert.False(t, r.hit(ratelimit.Report, caller(1, 1)).Allowed) })
	assert.Less(t, r.batches.Load(), int64(100))
	assert.True(t, r.Flooding(ratelimit.Report, caller(1, 1)))
	assert.False(t, r.Flooding(ratelimit.Report, caller(1, 2)))
	assert.True(t, r.hit(ratelimit.Report, caller(1, 2)).Allowed)

	eventually(t, "the flood reaches Postgres", func() bool { return d.counted("report") == 10_006 })
	refusals, err := r.Refusals(t.Context(), "", nil, 10)
	require.NoError(t, err)
	require.Len(t, refusals, 1)
	assert.Equal(t, "report", refusals[0].Policy)
	eventually(t, "its refusals are recorded", func() bool {
		refusals, err = r.Refusals(t.Context(), "report", nil, 10)
		return err == nil && refusals[0].Count == 10_000
	})
}

func TestAFullNetworkFreesWhileOnePhoneRetries(t *testing.T) {
	d := deploy(t, "")
	r := d.replica()
	for visitor := range 30 {
		require.True(t, r.hit(ratelimit.Report, caller(1, visitor)).Allowed)
	}
	retrier, admitted := caller(1, 100), 0
	for range 75 {
		d.wait(time.Minute)
		admitted += r.passes(130, ratelimit.Report, retrier)
	}
	assert.Equal(t, 5, admitted, "the retrier gets its own limit and no more")
	assert.True(t, r.hit(ratelimit.Report, caller(1, 101)).Allowed)
}

func TestAResetEndsAFlood(t *testing.T) {
	t.Parallel()
	d := deploy(t, "")
	r := d.replica()
	r.passes(100, ratelimit.Report, caller(1, 1))
	counters, err := ratelimit.Reset(t.Context(), d.url, "report")
	require.NoError(t, err)
	assert.EqualValues(t, 1, counters)
	assert.Equal(t, 5, d.counted("report-day"))
	assert.Equal(t, 5, r.passes(6, ratelimit.Report, caller(1, 1)))
}

func TestARefundReachesEveryPolicyAndReplica(t *testing.T) {
	d := deploy(t, "")
	r := d.replica()
	spent := r.hit(ratelimit.Report, caller(1, 1))
	eventually(t, "the hit is committed", func() bool { return d.counted("report") == 1 })
	d.wait(time.Hour) // the hit is now in the previous window
	r.Refund(spent)
	eventually(t, "the refund arrives", func() bool { return d.counted("report")+d.counted("report-net-day") == 0 })
	assert.Equal(t, 5, d.replica().passes(6, ratelimit.Report, caller(1, 1)))
}

func TestTheMemoryStoreCountsPerProcess(t *testing.T) {
	d := deploy(t, "")
	d.inMemory = true
	for range 2 {
		assert.Equal(t, 5, d.replica().passes(7, ratelimit.Report, caller(1, 1)))
	}
	assert.Zero(t, d.counted("report"))
}

func TestARuleThatIsOffAllowsAll(t *testing.T) {
	verdict := deploy(t, "tiles=off,tiles-net=off").replica().hit(ratelimit.Tiles, caller(1, 1))
	assert.True(t, verdict.Allowed)
	assert.Nil(t, verdict.Policy)
}

func TestACallerWhoHasGoneGetsNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	r := deploy(t, "").replica()
	_, err := r.Hit(ctx, ratelimit.Read, caller(1, 1))
	require.ErrorIs(t, err, context.Canceled)
	assert.Zero(t, r.downs.Load())
}
