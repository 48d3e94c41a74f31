package ratelimit_test

import (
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
	d := deploy(t, "")
	home, away := d.replica(), d.replica()
	mover := home.leasedVisitor()
	require.Equal(t, 50, home.passes(50, ratelimit.Read, mover))
	assert.Equal(t, 67, away.hit(ratelimit.Read, mover).Remaining)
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
	d := deploy(t, "")
	r := d.replica()
	who := r.leasedVisitor()
	_, err := ratelimit.Reset(t.Context(), d.url, "")
	require.NoError(t, err)
	assert.Equal(t, 119, r.hit(ratelimit.Read, who).Remaining)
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
