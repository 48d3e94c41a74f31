package osm

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// memoryLease is one lease, on a test's own clock. The tests of place and route use the one in Postgres.
type memoryLease struct {
	mu     sync.Mutex
	freeAt time.Time
	lag    time.Duration // of the next grant, on its way back
	err    error
}

func (m *memoryLease) AcquireLease(ctx context.Context, _ string, duration, idle time.Duration) (time.Time, time.Duration, error) {
	var lag time.Duration
	defer func() { time.Sleep(lag) }()
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := errors.Join(m.err, ctx.Err()); err != nil {
		return time.Time{}, 0, err
	}
	if wait := time.Until(m.freeAt.Add(idle)); wait > 0 {
		return time.Time{}, wait, nil
	}
	m.freeAt, lag, m.lag = time.Now().Add(duration), m.lag, 0
	return m.freeAt, 0, nil
}

func (m *memoryLease) ReleaseLease(_ context.Context, _ string, token time.Time, delay time.Duration) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if end := time.Now().Add(delay); token.Equal(m.freeAt) || end.After(m.freeAt) {
		m.freeAt = end
	}
	return nil
}

func replicaPacer(leases Leases, host string, pace time.Duration) *pacer {
	return newPacer(routerService, endpoint{base: &url.URL{Host: host}, pace: pace}, Options{Leases: leases, Now: time.Now})
}

// pass makes a call that is answered at once, and returns when it went. That is the zero time if it was refused.
func pass(g *pacer, optional bool) time.Time {
	leave, err := g.enter(context.Background(), optional)
	if err != nil {
		return time.Time{}
	}
	defer leave(reply{status: http.StatusOK})
	return time.Now()
}

func TestFirstRoutesGoBeforeDetours(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		leases := &memoryLease{}
		here, there := replicaPacer(leases, "router", time.Second), replicaPacer(leases, "router", time.Second)
		start, detour := pass(here, false), make(chan time.Time)
		go func() { detour <- pass(here, true) }()
		time.Sleep(930 * time.Millisecond)

		assert.Equal(t, time.Second, pass(there, false).Sub(start))
		assert.Equal(t, 2100*time.Millisecond, (<-detour).Sub(start))
	})
}

func TestTheQueueIsShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, start := replicaPacer(&memoryLease{}, "router", time.Second), time.Now()
		pass(g, false)
		waits := make(chan time.Duration)
		for range 100 {
			go func() {
				pass(g, false)
				waits <- time.Since(start)
			}()
		}
		waited := 0
		for range 100 {
			wait := <-waits
			assert.LessOrEqual(t, wait, routerService.maxWait)
			if wait > 0 {
				waited++
			}
		}
		assert.Equal(t, 5, waited)
	})
}

func TestALeaseThatComesLateIsNotUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		leases := &memoryLease{lag: 1400 * time.Millisecond}
		late := make(chan time.Time)
		go func() { late <- pass(replicaPacer(leases, "router", time.Second), false) }()
		time.Sleep(1450 * time.Millisecond)

		prompt := pass(replicaPacer(leases, "router", time.Second), false)
		require.NotZero(t, prompt)
		assert.GreaterOrEqual(t, (<-late).Sub(prompt).Abs(), time.Second)
	})
}

func TestALeaseThatComesLateCostsNoTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		assert.NotZero(t, pass(replicaPacer(&memoryLease{lag: maxDelivery}, "router", time.Minute), false))
	})
}

func TestNoPublicHostIsCalledWithoutTheDatabase(t *testing.T) {
	down := &memoryLease{err: errors.New("down")}
	assert.Zero(t, pass(replicaPacer(down, publicValhalla, 0), false))
	assert.NotZero(t, pass(replicaPacer(down, "router", 0), false))
}

func TestPausesDoubleUntilAGoodAnswer(t *testing.T) {
	now := time.Now()
	b := &backoff{now: func() time.Time { return now }, on5xx: true}
	for i, step := range []struct {
		answer reply
		pause  time.Duration
	}{
		{reply{status: 500}, 2 * time.Second},
		{reply{status: 503}, 4 * time.Second},
		{reply{}, 0},
		{reply{status: 502}, 8 * time.Second},
		{reply{status: 403}, 30 * time.Second},
		{reply{status: 429}, time.Minute},
		{reply{status: 429, retryAfter: 5 * time.Second}, 5 * time.Second},
		{reply{status: 429, retryAfter: 99 * time.Hour}, time.Hour},
		{reply{status: 200}, 0},
		{reply{status: 500}, 2 * time.Second},
	} {
		assert.Equal(t, step.pause, b.record(step.answer), "step %d", i)
		assert.Equal(t, step.pause, b.remaining(), "step %d", i)
		now = now.Add(step.pause)
	}
}
