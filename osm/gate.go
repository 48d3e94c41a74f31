package osm

import (
	"context"
	"sync/atomic"
	"time"
)

// Turns lets the replicas of one deployment take turns at something, on one clock.
type Turns interface {
	// TakeTurn claims name for hold, if it has been free for idle. It then returns a ticket and no wait.
	// Otherwise wait is how long that will take, unless the holder ends its turn early.
	TakeTurn(ctx context.Context, name string, hold, idle time.Duration) (ticket time.Time, wait time.Duration, err error)
	// EndTurn frees name after rest. With a ticket that is no longer the latest, it can only put that moment off.
	EndTurn(ctx context.Context, name string, ticket time.Time, rest time.Duration) error
}

const (
	// maxDelivery is how long a request may take to reach its server, with a TLS handshake on the way.
	maxDelivery = 500 * time.Millisecond
	pollEvery   = 50 * time.Millisecond
	endTimeout  = 500 * time.Millisecond
	maxWaiting  = 64
)

// gate decides when a call may go.
//
// The pace must hold where the server measures it, and requests take unequal times to get there. So the gap is
// counted from when the last request had surely arrived: from its reply, or after the time allowed for delivery.
type gate struct {
	name     string
	turns    Turns // nil if calls need no turn
	pace     time.Duration
	delivery time.Duration
	patience time.Duration

	needed, optional *queue
	backoff          *backoff
}

func newGate(s service, e endpoint, options Options) *gate {
	g := &gate{
		name: s.name, pace: e.pace, delivery: min(e.pace, maxDelivery), patience: s.patience,
		backoff: &backoff{now: options.Now, on5xx: s.pauseOn5xx},
	}
	// A public host needs a turn even with no pace, so that all replicas hear of a block.
	if e.pace > 0 || e.public() {
		room := min(maxWaiting, 2+int64(s.patience/max(e.pace, 1)))
		g.turns, g.needed, g.optional = options.Turns, newQueue(room), newQueue(room)
	}
	return g
}

// enter waits until a call may be sent, or returns ErrBusy. The caller must then pass the reply to leave.
func (g *gate) enter(ctx context.Context, optional bool) (leave func(reply), err error) {
	if g.backoff.paused() {
		return nil, ErrBusy
	}
	if g.turns == nil {
		return func(answer reply) { g.backoff.hear(answer) }, nil
	}
	ticket, err := g.awaitTurn(ctx, optional)
	if err != nil {
		return nil, err
	}
	entered := time.Now()
	return func(answer reply) {
		pause := g.backoff.hear(answer)
		if pause == 0 && (answer.status == 0 || time.Since(entered) >= g.delivery) {
			return
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), endTimeout)
		defer cancel()
		_ = g.turns.EndTurn(ctx, g.name, ticket, max(g.pace, pause)) // the turn also runs out by itself
	}, nil
}

func (g *gate) awaitTurn(ctx context.Context, optional bool) (ticket time.Time, err error) {
	ctx, cancel := context.WithTimeout(ctx, g.patience)
	defer cancel()
	deadline, _ := ctx.Deadline()

	line, idle := g.needed, time.Duration(0)
	if optional {
		// Asking a little late lets a needed call on any replica go first.
		line, idle = g.optional, g.pace/10
	}
	if !line.join(ctx) {
		return time.Time{}, ErrBusy
	}
	defer line.leave()
	for {
		asked := time.Now()
		ticket, wait, err := g.turns.TakeTurn(ctx, g.name, g.pace+g.delivery, idle)
		if err != nil || wait-g.delivery > time.Until(deadline) {
			return time.Time{}, ErrBusy
		}
		// A turn whose grant was slow to arrive may be over before the request gets there.
		if wait == 0 && time.Since(asked) < maxDelivery/2 {
			return ticket, nil
		}
		time.Sleep(min(wait, pollEvery))
	}
}

// queue lets callers to its head one at a time, in order, so that only one of them polls for a turn.
type queue struct {
	room atomic.Int64
	head chan struct{}
}

func newQueue(room int64) *queue {
	q := &queue{head: make(chan struct{}, 1)}
	q.room.Store(room)
	return q
}

// join reports whether the caller got to the head. A full queue refuses at once.
func (q *queue) join(ctx context.Context) bool {
	if q.room.Add(-1) >= 0 {
		select {
		case q.head <- struct{}{}:
			return true
		case <-ctx.Done():
		}
	}
	q.room.Add(1)
	return false
}

func (q *queue) leave() {
	<-q.head
	q.room.Add(1)
}
