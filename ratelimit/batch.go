package ratelimit

import (
	"cmp"
	"context"
	"time"

	"spotwatch/internal/wait"
)

// retryInterval is how often Postgres is tried during an outage.
const retryInterval = 200 * time.Millisecond

// A batch is the requests that share one round trip. Until judged is closed, each verdict holds only its request.
type batch struct {
	verdicts []Verdict
	started  time.Time
	judged   chan struct{}
}

// sendBatches runs one round after another while there is work. A batch leaves as soon as the last one is back, so a
// lone request waits for no others.
func (l *Limiter) sendBatches(ctx context.Context) {
	defer l.flushAndClose()
	for ctx.Err() == nil {
		l.mu.Lock()
		b, untilSync := l.waiting, l.untilSync()
		l.waiting = nil
		l.mu.Unlock()

		if b == nil && untilSync > 0 && l.session.open == nil {
			select {
			case <-l.wake:
			case <-time.After(untilSync):
			case <-ctx.Done():
			}
		} else if err := l.timedRound(b, untilSync <= 0); err != nil {
			l.waitOutOutage(ctx, err, b)
		}
	}
}

// timedRound gives up when the batch's first request has waited long enough.
func (l *Limiter) timedRound(b *batch, syncDirty bool) error {
	started := time.Now()
	if b != nil {
		started = b.started
	}
	ctx, cancel := context.WithDeadline(context.Background(), started.Add(cmp.Or(l.config.MaxWait, maxWait)))
	defer cancel()
	err := l.round(ctx, b, syncDirty)
	if err != nil && ctx.Err() == nil {
		err = l.round(ctx, b, syncDirty) // it may be only the connection that has died
	}
	return err
}

// round commits the last round's transaction, and opens one for b, which may be nil, and for dirty counters if asked.
// If it fails, b is not judged, and Postgres will never count it.
func (l *Limiter) round(ctx context.Context, b *batch, syncDirty bool) error {
	lost, err := l.session.connect(ctx)
	if err != nil {
		return err
	}
	var t *transaction
	l.mu.Lock()
	if lost != nil {
		l.lease.stop() // the claims that it made are lost too
		for _, row := range lost.rows {
			l.memory.markUnsent(row.id, l.memory.entries[row.id], row.final.minus(row.before()), l.now())
		}
	}
	if b != nil || syncDirty {
		t = l.newTransaction(b, syncDirty)
	}
	l.mu.Unlock()

	if err := l.session.exchange(ctx, t); err != nil || t == nil {
		return err
	}
	l.finalize(t, b)
	if b != nil {
		l.config.Observer.Batch(len(b.verdicts))
		close(b.judged)
	}
	return nil
}

func (l *Limiter) newTransaction(b *batch, syncDirty bool) *transaction {
	var requests []Verdict
	if b != nil {
		requests = b.verdicts
	}
	t := &transaction{index: map[counterID]int{}}
	if syncDirty {
		l.addDirtyRows(t)
	}
	for i := range requests {
		for _, id := range requests[i].request.all() {
			t.row(id).hits += int32(requests[i].request.cost)
		}
	}
	return t
}

// finalize judges the requests of b, and works out the count to store in each row: what Postgres had, plus the hits
// that only memory had, plus what the verdicts charge.
func (l *Limiter) finalize(t *transaction, b *batch) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.dbTime, l.dbTimeAt = t.at, time.Now()
	for i := range t.rows {
		row := &t.rows[i]
		count := row.before()
		inMemory, seen := l.memory.entries[row.id]
		if _, dirty := l.memory.dirty[row.id]; dirty {
			count = count.plus(inMemory.unsent).nonNegative()
			if l.recovering { // a Postgres that crashed has lost its last commits
				count = count.atLeast(inMemory.known)
			}
		}
		row.final = rowState{count, row.stored.lease, row.stored.sharedMinute}
		if seen {
			l.noteSpread(count.minus(inMemory.known).current > 0)
		}
		l.recallIfHeld(t, row)
	}
	for i := 0; b != nil && i < len(b.verdicts); i++ {
		var counters [maxPolicies]*counter
		verdict := &b.verdicts[i]
		for j, id := range verdict.request.all() {
			row := t.row(id)
			counters[j], verdict.postponed = &row.final.counter, verdict.postponed || row.held
		}
		if !verdict.postponed {
			*verdict = l.record(l.config.Table.judge(verdict.request, counters, t.at))
		}
		if verdict.request.leasable && verdict.Remaining > 0 {
			l.claim(t, verdict.request)
		}
	}
	for i := range t.rows {
		row := &t.rows[i]
		l.memory.markSynced(row.id, row.final.counter, l.lease.covering(t, row), t.at)
	}
	l.recovering = l.recovering && (l.offline || len(l.memory.dirty) > 0)
}

// waitOutOutage judges requests in memory until Postgres answers again, or ctx ends.
func (l *Limiter) waitOutOutage(ctx context.Context, cause error, failed *batch) {
	l.recovering = true
	l.goOffline(failed)
	l.config.OnOutage(cause)
	for {
		if wait.For(ctx, retryInterval) != nil {
			return
		}
		// Connecting may take its time, but a round must be quick enough for requests to wait for.
		connecting, cancel := context.WithTimeout(ctx, maintenanceTimeout)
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
	l.lease.stop()
	for _, b := range []*batch{failed, l.waiting} {
		if b != nil {
			for i := range b.verdicts {
				b.verdicts[i] = l.judgeInMemory(b.verdicts[i].request)
			}
			close(b.judged)
		}
	}
	l.waiting = nil
}

// flushAndClose sends the hits that only memory has, so that a clean restart forgives nothing.
func (l *Limiter) flushAndClose() {
	l.goOffline(nil)
	ctx, cancel := context.WithTimeout(context.Background(), maintenanceTimeout)
	defer cancel()
	defer l.session.close(ctx)
	for failures := 0; failures < 2; {
		l.mu.Lock()
		dirty := len(l.memory.dirty) > 0
		l.mu.Unlock()
		if !dirty && l.session.open == nil {
			l.endLease(ctx, l.lease.id)
			return
		}
		if l.round(ctx, nil, dirty) != nil {
			failures++
		}
	}
}
