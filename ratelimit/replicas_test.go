package ratelimit_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/ratelimit"
)

func TestThreeFailingReplicasMatchAPlainModel(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { checkHistoryWithFaults(t, rand.New(rand.NewPCG(seed, 11))) })
	}
}

func checkHistoryWithFaults(t *testing.T, random *rand.Rand) {
	d := deploy(t, "vote=4/20sec,vote-net=9/min")
	table, err := ratelimit.ParseTable(d.limits)
	require.NoError(t, err)
	plain := &model{policies: policiesOf(table, ratelimit.Vote), hits: map[string][]time.Time{}, cost: 1}
	replicas := []*process{d.process(), d.process(), d.process()}
	frozen := map[*process]bool{}
	anyAwake := func() int {
		for {
			if i := random.IntN(len(replicas)); !frozen[replicas[i]] {
				return i
			}
		}
	}

	// A replica commits just after it answers. A fault within that moment is the next test's subject.
	watcher := dbtest.Connect(t, d.url)
	awaitCommits := func() {
		eventually(t, "no counter is locked", func() (done bool) {
			assert.NoError(t, watcher.QueryRow(t.Context(),
				`SELECT count(backend_xid) = 0 FROM pg_stat_activity WHERE datname = current_database()`).Scan(&done))
			return done
		})
	}

	refusals := 0
	for step := range 300 {
		if random.IntN(4) == 0 {
			d.wait(time.Duration(random.Int64N(8_000_000)) * time.Microsecond)
		}
		// Networks come and go, so that none is refused often enough to count as a flood.
		who, i := caller(step/30+random.IntN(2), random.IntN(2)), anyAwake()
		verdict := replicas[i].hit(ratelimit.Vote, who)
		plain.requireSame(t, verdict, who, d.now())
		if !verdict.Allowed {
			refusals++
		}

		// The fault strikes the replica that has just answered, since that one has the most to lose.
		switch random.IntN(40) {
		case 0, 1:
			if len(frozen) < len(replicas)-1 {
				awaitCommits()
				replicas[i].freeze()
				frozen[replicas[i]] = true
			}
		case 2:
			awaitCommits()
			replicas[i].kill()
			replicas[i] = d.process()
		case 3:
			replicas[i].stop()
			replicas[i] = d.process()
		case 4, 5:
			for p := range frozen {
				p.thaw()
			}
			clear(frozen)
		}
	}
	assert.Greater(t, refusals, 30)
}

// A busy replica nearly always holds locks, which Postgres takes away while it is frozen, with the hits under them.
func TestAReplicaFrozenUnderLoadLosesNoHit(t *testing.T) {
	d := deploy(t, "read=1000000000/hour,read-net=1000000000/hour")
	replicas := []*process{d.process(), d.process(), d.process()}
	var (
		answered [3]atomic.Int64
		done     atomic.Bool
		load     sync.WaitGroup
	)
	for worker := range 4 * len(replicas) {
		load.Go(func() {
			for i, visitor := worker%len(replicas), 0; !done.Load(); visitor++ {
				assert.True(t, replicas[i].hit(ratelimit.Read, caller(1, visitor%20)).Allowed)
				answered[i].Add(1)
			}
		})
	}
	awaitAnswers := func(replica int) {
		from := answered[replica].Load()
		eventually(t, "requests are answered", func() bool { return answered[replica].Load() > from+200 })
	}

	awaitAnswers(0)
	replicas[0].freeze()
	awaitAnswers(1)
	awaitAnswers(2)
	stored := d.counted("read-net")
	eventually(t, "the others reach Postgres", func() bool { return d.counted("read-net") > stored })
	replicas[0].thaw()
	awaitAnswers(0)

	done.Store(true)
	load.Wait()
	var total int64
	for i, p := range replicas {
		p.stop()
		total += answered[i].Load()
	}
	assert.EqualValues(t, total, d.counted("read"))
	assert.EqualValues(t, total, d.counted("read-net"))
}
