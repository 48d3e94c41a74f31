package ratelimit_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/ratelimit"
)

// readsAlone reads once, and reports whether that needed no round trip.
func (r *replica) readsAlone(who ratelimit.Caller) bool {
	before := r.batches.Load()
	return r.hit(ratelimit.Read, who).Allowed && r.batches.Load() == before
}

// leasedVisitor returns a new visitor who has read twice, the second time under the lease.
// It tries again if need be, since a lease can lapse on a busy machine.
func (r *replica) leasedVisitor() (who ratelimit.Caller) {
	eventually(r.t, "a second read needs no round trip", func() bool {
		who = caller(1000+int(r.batches.Load()), 0)
		return !r.readsAlone(who) && r.readsAlone(who)
	})
	require.Zero(r.t, r.fallbacks.Load())
	return who
}

func TestReadsUnderALeaseAreWrittenUnasked(t *testing.T) {
	d := deploy(t, "")
	r := d.replica()
	who := r.leasedVisitor()
	eventually(t, "the hit is written", func() bool { return d.counted("read") > int(r.batches.Load()) })
	assert.Equal(t, 118, r.passes(130, ratelimit.Read, who))
}

func TestWritesAlwaysAskPostgres(t *testing.T) {
	r := deploy(t, "").replica()
	who := r.leasedVisitor()
	before := r.batches.Load()
	for _, rule := range []ratelimit.Rule{ratelimit.Report, ratelimit.Vote, ratelimit.Flag, ratelimit.SignIn} {
		require.Equal(t, 3, r.passes(3, rule, who))
	}
	assert.Equal(t, before+12, r.batches.Load())
}

func TestAVisitorWhoMovesTakesTheirCount(t *testing.T) {
	t.Parallel()
	d := deploy(t, "")
	home, away := d.replica(), d.replica()
	var (
		mover ratelimit.Caller
		moved ratelimit.Verdict
	)
	// A lease that lapses before the move leaves nothing to recall. A request that recalls one takes a second batch.
	eventually(t, "a visitor moves while under the lease", func() bool {
		mover = home.leasedVisitor()
		assert.Equal(t, 50, home.passes(50, ratelimit.Read, mover))
		before := away.batches.Load()
		moved = away.hit(ratelimit.Read, mover)
		return away.batches.Load() > before+1
	})
	assert.Equal(t, 67, moved.Remaining)
	assert.Equal(t, 66, home.hit(ratelimit.Read, mover).Remaining)

	home.leasedVisitor()
	for range 2 {
		assert.False(t, home.readsAlone(mover), "a shared counter stays out of the next lease")
	}
	d.wait(time.Minute)
	eventually(t, "the next minute frees it", func() bool { return home.readsAlone(mover) })
}

func TestAPurgeEndsAClaim(t *testing.T) {
	d := deploy(t, "")
	home, away := d.replica(), d.replica()
	who := home.leasedVisitor()
	eventually(t, "the hit is written", func() bool { return d.counted("read") > int(home.batches.Load()) })
	d.wait(2 * time.Minute)
	require.NoError(t, away.Purge(t.Context()))
	assert.Equal(t, 119, away.hit(ratelimit.Read, who).Remaining)
	assert.Equal(t, 118, home.hit(ratelimit.Read, who).Remaining)
}

func TestAResetReachesALease(t *testing.T) {
	t.Parallel()
	d := deploy(t, "")
	before, during := d.replica(), d.replica()
	early := before.leasedVisitor()
	eventually(t, "the hit is written", func() bool { return d.counted("read") > int(before.batches.Load()) })
	var resetting sync.WaitGroup
	resetting.Go(func() {
		_, err := ratelimit.Reset(t.Context(), d.url, "")
		assert.NoError(t, err)
	})
	eventually(t, "the reset has begun", func() bool { return d.counted("read") == 0 })
	late := caller(1, 1)
	during.passes(2, ratelimit.Read, late)
	resetting.Wait()

	assert.Equal(t, 119, before.hit(ratelimit.Read, early).Remaining)
	require.Positive(t, before.passes(120, ratelimit.Read, late))
	assert.False(t, during.hit(ratelimit.Read, late).Allowed)
}

func TestAHolderThatCannotWriteKeepsNobodyWaiting(t *testing.T) {
	d := deploy(t, "")
	away, conn := d.replica(), dbtest.Connect(t, d.url)
	d.url += "&application_name=home"
	home := d.replica()
	who := home.leasedVisitor()
	_, err := conn.Exec(t.Context(), `ALTER TABLE rate_limits ADD CHECK (current_setting('application_name') <> 'home') NOT VALID`)
	require.NoError(t, err)
	home.hit(ratelimit.Read, who)
	eventually(t, "the holder gives up on Postgres", func() bool { return home.downs.Load() > 0 })

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err = away.Hit(ctx, ratelimit.Read, who)
	require.NoError(t, err)
}

func TestALeaseFromBeforeTheClockWasSetBackIsIgnored(t *testing.T) {
	d := deploy(t, "")
	first := d.replica()
	first.hit(ratelimit.Read, caller(1, 1))
	first.stop()
	_, err := dbtest.Connect(t, d.url).Exec(t.Context(), `INSERT INTO rate_limit_leases SELECT DISTINCT lease, now() + '1 hour' FROM rate_limits`)
	require.NoError(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	verdict, err := d.replica().Hit(ctx, ratelimit.Read, caller(1, 1))
	require.NoError(t, err)
	assert.Equal(t, 118, verdict.Remaining)
}

func TestACleanStopWritesEveryHitAndLeavesNoLease(t *testing.T) {
	d := deploy(t, "")
	r := d.replica()
	require.Equal(t, 100, r.passes(100, ratelimit.Read, caller(1, 1)))
	r.stop()
	assert.Equal(t, 100, d.counted("read"))
	var leases int
	require.NoError(t, dbtest.Connect(t, d.url).QueryRow(t.Context(), `SELECT count(*) FROM rate_limit_leases`).Scan(&leases))
	assert.Zero(t, leases)
}

func TestNoLeaseStartsWhileVisitorsAreSpread(t *testing.T) {
	d := deploy(t, "")
	replicas := []*replica{d.replica(), d.replica()}
	for i := range 120 {
		replicas[i%2].hit(ratelimit.Vote, caller(1, i/60))
	}
	for range 3 {
		assert.False(t, replicas[0].readsAlone(caller(2, 1)))
	}
	replicas[0].leasedVisitor() // visitors who stay bring leases back
}
