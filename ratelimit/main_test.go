package ratelimit_test

import (
	"context"
	"encoding/binary"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/ratelimit"
)

func TestMain(m *testing.M) {
	if url, isReplica := os.LookupEnv(replicaDatabase); isReplica {
		serveAsReplica(url, os.Getenv(replicaLimits), os.Getenv(replicaWait))
		return
	}
	dbtest.Main(m)
}

// midnight starts a window of every length.
var midnight = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// How long a batch waits for Postgres. Only a test of outages is given less than patientWait, since a busy machine
// can pass for one.
const (
	patientWait               = time.Minute
	usualWait   time.Duration = 0
)

// A deployment is replicas that share a database, and a clock that only the test moves.
type deployment struct {
	t        *testing.T
	url      string
	limits   string
	inMemory bool
	maxWait  time.Duration
	elapsed  atomic.Int64
}

func deploy(t *testing.T, limits string) *deployment {
	return &deployment{t: t, url: dbtest.New(t), limits: limits, maxWait: patientWait}
}

func (d *deployment) now() time.Time        { return midnight.Add(time.Duration(d.elapsed.Load())) }
func (d *deployment) wait(by time.Duration) { d.elapsed.Add(int64(by)) }

// counted is what Postgres holds for a policy, over all keys and both windows.
func (d *deployment) counted(policy string) (hits int) {
	conn := dbtest.Connect(d.t, d.url)
	defer conn.Close(d.t.Context())
	assert.NoError(d.t, conn.QueryRow(d.t.Context(),
		`SELECT coalesce(sum(current_hits + previous_hits), 0) FROM rate_limits WHERE starts_with(key, $1 || ':')`, policy).Scan(&hits))
	return hits
}

type replica struct {
	*ratelimit.Limiter
	t    *testing.T
	stop func()

	batches, fallbacks, downs, ups atomic.Int64
}

func (r *replica) Batch(int)      { r.batches.Add(1) }
func (r *replica) Refusal(string) {}
func (r *replica) Fallback()      { r.fallbacks.Add(1) }

func (d *deployment) replica() *replica {
	table, err := ratelimit.ParseTable(d.limits)
	require.NoError(d.t, err)
	r := &replica{t: d.t}
	r.Limiter, err = ratelimit.New(d.t.Context(), ratelimit.Config{
		Table: table, DatabaseURL: d.url, InMemory: d.inMemory, Observer: r, Now: d.now, MaxWait: d.maxWait,
		OnError: func(err error) { d.t.Error(err) },
		OnOutage: func(cause error) {
			if cause != nil {
				d.t.Log("outage:", cause)
				r.downs.Add(1)
			} else {
				r.ups.Add(1)
			}
		},
	})
	require.NoError(d.t, err)

	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(d.t, r.Run(ctx)) })
	r.stop = func() {
		cancel()
		running.Wait()
	}
	d.t.Cleanup(r.stop)
	return r
}

func (r *replica) hit(rule ratelimit.Rule, who ratelimit.Caller) ratelimit.Verdict {
	verdict, err := r.Hit(context.Background(), rule, who)
	assert.NoError(r.t, err)
	return verdict
}

// passes is how many of some requests in a row are allowed.
func (r *replica) passes(requests int, rule ratelimit.Rule, who ratelimit.Caller) (allowed int) {
	for range requests {
		if r.hit(rule, who).Allowed {
			allowed++
		}
	}
	return allowed
}

func caller(network, visitor int) (c ratelimit.Caller) {
	binary.BigEndian.PutUint32(c.Network[:], uint32(network))
	c.Visitor = c.Network
	binary.BigEndian.PutUint32(c.Visitor[4:], uint32(visitor))
	return c
}

// inParallel calls do for each number below total, from several goroutines.
func inParallel(total, workers int, do func(i int)) {
	var (
		next  atomic.Int64
		group sync.WaitGroup
	)
	for range workers {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < total; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	group.Wait()
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, time.Minute, 10*time.Millisecond, what)
}
