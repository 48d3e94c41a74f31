package osm

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"
)

// Leases are timed locks that all replicas of one deployment share.
type Leases interface {
	// AcquireLease takes the lease called name for duration, if it has been free for idle, and returns a token.
	// Otherwise it returns how long to wait, which is shorter if the holder releases it early.
	AcquireLease(ctx context.Context, name string, duration, idle time.Duration) (token time.Time, wait time.Duration, err error)
	// ReleaseLease makes the lease free after delay. If someone else holds it by now, their lease is never cut short.
	ReleaseLease(ctx context.Context, name string, token time.Time, delay time.Duration) error
}

const (
	// maxDelivery is how long a request may take to reach its server, TLS handshake included.
	maxDelivery    = 500 * time.Millisecond
	pollInterval   = 50 * time.Millisecond
	releaseTimeout = 500 * time.Millisecond
	maxQueueLength = 64
)

// pacer spaces out the calls that all replicas make to one service. Each call needs the service's lease.
//
// The service measures the gap between arrivals, and requests take unequal times to get there. So the gap is counted
// from when the last request had surely arrived: from its reply, or after the time allowed for delivery.
type pacer struct {
	name     string
	leases   Leases // nil if calls need no spacing
	pace     time.Duration
	delivery time.Duration
	maxWait  time.Duration

	required, optional *queue
	backoff            *backoff
}

func newPacer(s service, e endpoint, options Options) *pacer {
	p := &pacer{
		name: s.name, pace: e.pace, delivery: min(e.pace, maxDelivery), maxWait: s.maxWait,
		backoff: &backoff{now: options.Now, on5xx: s.pauseOn5xx},
	}
	// A public host needs the lease even with no pace, since that is how the other replicas learn of a block.
	if e.pace > 0 || e.public() {
		length := min(maxQueueLength, 2+int64(s.maxWait/max(e.pace, 1)))
		p.leases, p.required, p.optional = options.Leases, newQueue(length), newQueue(length)
	}
	return p
}

// enter waits until a call may be sent, or returns ErrBusy. The caller must then pass the reply to leave.
func (p *pacer) enter(ctx context.Context, optional bool) (leave func(reply), err error) {
	if wait := p.backoff.remaining(); wait > 0 {
		return nil, pausedError{ErrBusy, wait}
	}
	if p.leases == nil {
		return func(answer reply) { p.backoff.record(answer) }, nil
	}
	token, err := p.acquire(ctx, optional)
	if err != nil {
		return nil, err
	}
	entered := time.Now()
	return func(answer reply) {
		pause := p.backoff.record(answer)
		if pause == 0 && (answer.status == 0 || time.Since(entered) >= p.delivery) {
			return // the lease expires at the right time by itself
		}
		p.release(ctx, token, max(p.pace, pause))
	}, nil
}

func (p *pacer) release(ctx context.Context, token time.Time, delay time.Duration) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTimeout)
	defer cancel()
	_ = p.leases.ReleaseLease(ctx, p.name, token, delay) // if this fails, the lease expires
}

func (p *pacer) acquire(ctx context.Context, optional bool) (token time.Time, err error) {
	ctx, cancel := context.WithTimeout(ctx, p.maxWait)
	defer cancel()
	deadline, _ := ctx.Deadline()

	queue, idle := p.required, time.Duration(0)
	if optional {
		// Asking a little late lets a required call on any replica go first.
		queue, idle = p.optional, p.pace/10
	}
	if !queue.members.TryAcquire(1) {
		return time.Time{}, ErrBusy
	}
	defer queue.members.Release(1)
	if queue.head.Acquire(ctx, 1) != nil {
		return time.Time{}, ErrBusy
	}
	defer queue.head.Release(1)
	for {
		asked := time.Now()
		token, wait, err := p.leases.AcquireLease(ctx, p.name, p.pace+p.delivery, idle)
		switch {
		case err != nil:
			return time.Time{}, ErrBusy
		case wait-p.delivery > time.Until(deadline):
			return time.Time{}, pausedError{ErrBusy, wait}
		case wait == 0 && time.Since(asked) < maxDelivery/2: // a lease granted too slowly could expire before the call arrives
			return token, nil
		case wait == 0:
			p.release(ctx, token, 0) // no call was made, so nobody need wait out the pace
		}
		time.Sleep(min(wait, pollInterval))
	}
}

// queue is a bounded first-in, first-out queue. Only the caller at its head polls for the lease.
type queue struct{ members, head *semaphore.Weighted }

func newQueue(length int64) *queue {
	return &queue{semaphore.NewWeighted(length), semaphore.NewWeighted(1)}
}
