package ratelimit

import (
	"context"
	"time"
)

const (
	// mostDue keeps a round short while the counts of an outage are sent on.
	mostDue = 500
	// retryInterval is how often an outage is tested for its end.
	retryInterval = 200 * time.Millisecond
)

// A batch is the requests that share one round trip. Each verdict holds only its claims until judged is closed.
type batch struct {
	verdicts []Verdict
	started  time.Time
	judged   chan struct{}
}

func newBatch(expected int) *batch {
	return &batch{verdicts: make([]Verdict, 0, expected), started: time.Now(), judged: make(chan struct{})}
}

// sendBatches runs one round after another while there is work. There is no timer, so a lone request waits for nobody.
func (l *Limiter) sendBatches(ctx context.Context) {
	defer l.hangUp()
	ticks := time.Tick(tickInterval)
	for sendDue := false; ctx.Err() == nil; {
		select {
		case <-ticks:
			sendDue = true
		default:
		}
		l.mu.Lock()
		b, due := l.waiting, len(l.memory.due)
		if l.waiting = nil; b != nil {
			l.batchSize = max(len(b.verdicts), l.batchSize*7/8)
		}
		l.mu.Unlock()

		if sendDue = sendDue && due > 0; b == nil && !sendDue && l.session.open == nil {
			select {
			case <-l.wake:
			case <-ticks:
				sendDue = true
			case <-ctx.Done():
			}
			continue
		}
		if err := l.timedRound(b, sendDue); err != nil {
			l.outlast(ctx, err, b)
		}
		sendDue = sendDue && due > mostDue
	}
}

// timedRound gives up when the batch's first request has waited long enough.
func (l *Limiter) timedRound(b *batch, sendDue bool) error {
	started := time.Now()
	if b != nil {
		started = b.started
	}
	ctx, cancel := context.WithDeadline(context.Background(), started.Add(patience))
	defer cancel()
	err := l.round(ctx, b, sendDue)
	if err != nil && ctx.Err() == nil {
		err = l.round(ctx, b, sendDue) // one dead connection is no outage
	}
	return err
}

// round commits the last round's transaction, and opens one for b, which may be nil, and for slots that are due.
// If it fails, b is not judged, and Postgres will never count it.
func (l *Limiter) round(ctx context.Context, b *batch, sendDue bool) error {
	lost, err := l.session.connect(ctx)
	if err != nil {
		return err
	}
	var t *tally
	l.mu.Lock()
	if lost != nil {
		for _, row := range lost.rows {
			l.memory.owe(row.slot, l.memory.entries[row.slot], row.final.minus(row.before()), l.now())
		}
	}
	if b != nil || sendDue {
		t = l.newTally(b, sendDue)
	}
	l.mu.Unlock()

	if err := l.session.exchange(ctx, t); err != nil || t == nil {
		return err
	}
	l.settle(t, b)
	if b != nil {
		l.config.Observer.Batch(len(b.verdicts))
		close(b.judged)
	}
	return nil
}

func (l *Limiter) newTally(b *batch, sendDue bool) *tally {
	var requests []Verdict
	if b != nil {
		requests = b.verdicts
	}
	t := l.session.emptyTally()
	if sendDue {
		for s := range l.memory.due {
			if t.row(s); len(t.rows) == mostDue {
				break
			}
		}
	}
	for i := range requests {
		for _, s := range requests[i].claims.all() {
			t.row(s).hits += int32(requests[i].claims.cost)
		}
	}
	return t
}

// settle works out each row's final count: what Postgres had, what only memory had, and the verdicts of b.
func (l *Limiter) settle(t *tally, b *batch) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.syncedTo, l.syncedAt = t.at, time.Now()
	for i := range t.rows {
		row := &t.rows[i]
		row.final = row.before()
		if _, due := l.memory.due[row.slot]; due {
			remembered := l.memory.entries[row.slot]
			row.final = row.final.plus(remembered.unsent).nonNegative()
			if l.recovering { // if Postgres crashed, it has lost its last moments
				row.final = row.final.atLeast(remembered.known)
			}
		}
	}
	for i := 0; b != nil && i < len(b.verdicts); i++ {
		var counters [maxPolicies]*counter
		wanted := b.verdicts[i].claims
		for j, s := range wanted.all() {
			counters[j] = &t.row(s).final
		}
		b.verdicts[i] = l.noted(l.config.Table.judge(wanted, counters, t.at))
	}
	for i := range t.rows {
		l.memory.learn(t.rows[i].slot, t.rows[i].final, t.at)
	}
	l.recovering = l.recovering && (l.offline || len(l.memory.due) > 0)
}

// outlast judges requests in memory until Postgres answers again, or ctx ends.
func (l *Limiter) outlast(ctx context.Context, cause error, failed *batch) {
	l.recovering = true
	l.goOffline(failed)
	l.config.OnOutage(cause)
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryInterval):
		}
		// Connecting may take its time, but a round must be quick enough for requests to wait for.
		connecting, cancel := context.WithTimeout(ctx, choreTimeout)
		err := l.round(connecting, nil, false)
		cancel()
		if err == nil && l.timedRound(nil, true) == nil {
			break
		}
	}
	l.mu.Lock()
	l.offline = false
	l.mu.Unlock()
	l.config.OnOutage(nil)
}

func (l *Limiter) goOffline(failed *batch) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.offline = true
	for _, b := range []*batch{failed, l.waiting} {
		if b != nil {
			for i := range b.verdicts {
				b.verdicts[i] = l.judgeInMemory(b.verdicts[i].claims)
			}
			close(b.judged)
		}
	}
	l.waiting = nil
}

// hangUp sends what is due, so that a clean restart forgives nothing.
func (l *Limiter) hangUp() {
	l.goOffline(nil)
	ctx, cancel := context.WithTimeout(context.Background(), choreTimeout)
	defer cancel()
	defer l.session.close(ctx)
	for failures := 0; failures < 2; {
		l.mu.Lock()
		due := len(l.memory.due) > 0
		l.mu.Unlock()
		if !due && l.session.open == nil {
			return
		}
		if l.round(ctx, nil, due) != nil {
			failures++
		}
	}
}
