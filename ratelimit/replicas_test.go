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

	"spotwatch/ratelimit"
)

func TestThreeFailingReplicasMatchAPlainModel(t *testing.T) {
	for seed, rule := range []ratelimit.Rule{ratelimit.Read, ratelimit.Tiles, ratelimit.Search, ratelimit.Vote} {
		t.Run(string(rule), func(t *testing.T) {
			t.Parallel()
			checkHistoryWithFaults(t, rand.New(rand.NewPCG(uint64(seed), 11)), rule)
		})
	}
}

func checkHistoryWithFaults(t *testing.T, random *rand.Rand, rule ratelimit.Rule) {
	d := deploy(t, fmt.Sprintf("%s=12/hour,%[1]s-net=22/hour", rule))
	table, err := ratelimit.ParseTable(d.limits)
	require.NoError(t, err)
	plain := &model{policies: policiesOf(table, rule), hits: map[string][]time.Time{}, cost: 1}
	replicas := []*process{d.process(), d.process(), d.process()}
	frozen := map[*process]bool{}
	homes := map[int]int{} // the replica that each network is sent to

	// A replica writes a hit just after it answers. A fault within that moment is the next test's subject.
	awaitWrites := func() {
		hits := 0
		for _, times := range plain.hits {
			hits += len(times)
		}
		eventually(t, "every hit is written", func() bool { return d.counted(string(rule))+d.counted(string(rule)+"-net") == hits })
	}

	const steps = 300
	refusals := 0
	for step := range steps {
		d.wait(time.Duration(random.Int64N(int64(2 * time.Hour / steps))).Truncate(time.Microsecond))
		// Networks come and go, so that none is refused often enough to count as a flood.
		network := step/30 + random.IntN(2)
		i, settled := homes[network]
		for settled = settled && random.IntN(12) > 0; !settled || frozen[replicas[i]]; settled = true {
			i = random.IntN(len(replicas))
		}
		homes[network] = i

		who := caller(network, random.IntN(2))
		verdict := replicas[i].hit(rule, who)
		plain.requireSame(t, verdict, who, d.now())
		if !verdict.Allowed {
			refusals++
		}

		// The fault strikes the replica that has just answered, since that one has the most to lose.
		switch random.IntN(50) {
		case 0, 1:
			if len(frozen) < len(replicas)-1 {
				awaitWrites()
				replicas[i].freeze()
				frozen[replicas[i]] = true
			}
		case 2:
			awaitWrites()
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

// A busy replica has hits that are not yet written, and holds locks, which Postgres takes away while it is frozen.
func TestAReplicaFrozenUnderLoadLosesNoHit(t *testing.T) {
	d := deploy(t, "read=1000000000/hour,read-net=1000000000/hour")
	d.maxWait = usualWait
	replicas := []*process{d.process(), d.process(), d.process()}
	var (
		answered [3]atomic.Int64
		done     atomic.Bool
		load     sync.WaitGroup
	)
	for worker := range 4 * len(replicas) {
		load.Go(func() {
			for i, visitor := worker%len(replicas), 0; !done.Load(); visitor++ {
				network := []int{i, len(replicas)}[worker%2] // one of its own, or one that all share
				assert.True(t, replicas[i].hit(ratelimit.Read, caller(network, visitor%20)).Allowed)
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
