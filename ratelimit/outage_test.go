package ratelimit_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/ratelimit"
)

func deployFragile(t *testing.T, limits string) (*deployment, *dbtest.Cluster) {
	cluster := dbtest.NewCluster(t)
	return &deployment{t: t, url: cluster.URL, limits: limits, maxWait: patientWait}, cluster
}

func TestLimitsGoOnFromKnownCounts(t *testing.T) {
	t.Parallel()
	d, cluster := deployFragile(t, "vote=10/hour")
	d.maxWait = 4 * time.Second // so that the freeze is the only outage
	other, r := d.replica(), d.replica()
	require.Equal(t, 6, other.passes(6, ratelimit.Vote, caller(1, 1)))
	other.stop()
	require.Equal(t, 1, r.passes(1, ratelimit.Vote, caller(1, 1)))

	cluster.Freeze()
	assert.Equal(t, 3, r.passes(5, ratelimit.Vote, caller(1, 1)))
	assert.EqualValues(t, 5, r.fallbacks.Load())
	cluster.Thaw()

	eventually(t, "Postgres is back", func() bool { return r.ups.Load() == 1 })
	r.stop()
	assert.Equal(t, 12, d.counted("vote"))
	assert.Equal(t, 10, d.counted("vote-net"))
	assert.EqualValues(t, 1, r.downs.Load())
}

// A frozen Postgres runs what it was sent once it thaws, so some statements that timed out do commit late.
func TestEveryHitIsCountedOnceThroughFaults(t *testing.T) {
	d, cluster := deployFragile(t, "read=1000000000/hour,read-net=1000000000/hour")
	d.maxWait = usualWait
	r := d.replica()
	var (
		sent atomic.Int64
		done atomic.Bool
		load sync.WaitGroup
	)
	for worker := range 16 {
		load.Go(func() {
			for i := 0; !done.Load(); i++ {
				assert.True(t, r.hit(ratelimit.Read, caller(i%200, worker)).Allowed)
				sent.Add(1)
				time.Sleep(time.Millisecond)
			}
		})
	}
	someTraffic := func() {
		from := sent.Load()
		eventually(t, "requests are answered", func() bool { return sent.Load() > from+1000 })
	}
	for _, repair := range []func(){cluster.Thaw, cluster.Thaw, cluster.Restart} {
		someTraffic()
		cluster.Freeze()
		eventually(t, "the outage is noticed", func() bool { return r.downs.Load() > r.ups.Load() })
		someTraffic()
		repair()
		eventually(t, "Postgres is back", func() bool { return r.downs.Load() == r.ups.Load() })
	}
	done.Store(true)
	load.Wait()
	r.stop()
	assert.EqualValues(t, sent.Load(), d.counted("read"))
	assert.EqualValues(t, sent.Load(), d.counted("read-net"))
}

func TestCountsMadeAfterACrashArriveOnce(t *testing.T) {
	d, cluster := deployFragile(t, "")
	r := d.replica()
	r.passes(3, ratelimit.Vote, caller(1, 1))
	cluster.Kill()
	require.Equal(t, 5, r.passes(8, ratelimit.Report, caller(1, 1)))
	cluster.Start()

	eventually(t, "Postgres is back", func() bool { return r.ups.Load() == 1 })
	assert.False(t, r.hit(ratelimit.Report, caller(1, 1)).Allowed)
	r.stop()
	assert.Equal(t, 9, d.counted("report"))
	assert.LessOrEqual(t, d.counted("vote"), 3)
}

func TestOneDeadConnectionIsNoOutage(t *testing.T) {
	d := deploy(t, "")
	r := d.replica()
	for range 3 {
		require.True(t, r.hit(ratelimit.Vote, caller(1, 1)).Allowed)
		_, err := dbtest.Connect(t, d.url).Exec(t.Context(), `
			SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`)
		require.NoError(t, err)
	}
	assert.Equal(t, 56, r.hit(ratelimit.Vote, caller(1, 1)).Remaining)
	assert.Zero(t, r.downs.Load())
}

func TestAStatementThatWaitedForALockIsNotCountedLate(t *testing.T) {
	d := deploy(t, "")
	d.maxWait = usualWait
	r := d.replica()
	blocker, err := dbtest.Connect(t, d.url).Begin(t.Context())
	require.NoError(t, err)
	_, err = blocker.Exec(t.Context(), `LOCK TABLE rate_limits`)
	require.NoError(t, err)

	require.Equal(t, 4, r.passes(4, ratelimit.Vote, caller(1, 1)))
	require.NoError(t, blocker.Commit(t.Context()))
	eventually(t, "Postgres is back", func() bool { return r.ups.Load() > 0 })
	r.stop()
	assert.Equal(t, 4, d.counted("vote"))
}
