package ratelimit

import (
	"context"
	"time"
)

const (
	// maxDirtyPerRound keeps each round short while the hits counted during an outage are sent to Postgres.
	maxDirtyPerRound = 500
	// retryInterval is how often Postgres is tried during an outage.
	retryInterval = 200 * time.Millisecond
)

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
	ticks := time.Tick(tickInterval)
	for syncDirty := false; ctx.Err() == nil; {
		select {
		case <-ticks:
			syncDirty = true
		default:
		}
		l.mu.Lock()
		b, dirty := l.waiting, len(l.memory.dirty)
		l.waiting = nil
		l.mu.Unlock()

		if syncDirty = syncDirty && dirty > 0; b == nil && !syncDirty && l.session.open == nil {
			select {
			case <-l.wake:
			case <-ticks:
				syncDirty = true
			case <-ctx.Done():
			}
			continue
		}
		if err := l.timedRound(b, syncDirty); err != nil {
			l.waitOutOutage(ctx, err, b)
		}
		syncDirty = syncDirty && dirty > maxDirtyPerRound
	}
}

// timedRound gives up when the batch's first request has waited long enough.
func (l *Limiter) timedRound(b *batch, syncDirty bool) error {
	started := time.Now()
	if b != nil {
		started = b.started
	}
	ctx, cancel := context.WithDeadline(context.Background(), started.Add(maxWait))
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
		for id := range l.memory.dirty {
			if t.row(id); len(t.rows) == maxDirtyPerRound {
				break
			}
		}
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
		row.final = row.before()
		if _, dirty := l.memory.dirty[row.id]; dirty {
			inMemory := l.memory.entries[row.id]
			row.final = row.final.plus(inMemory.unsent).nonNegative()
			if l.recovering { // a Postgres that crashed has lost its last commits
				row.final = row.final.atLeast(inMemory.known)
			}
		}
	}
	for i := 0; b != nil && i < len(b.verdicts); i++ {
		var counters [maxPolicies]*counter
		req := b.verdicts[i].request
		for j, id := range req.all() {
			counters[j] = &t.row(id).final
		}
		b.verdicts[i] = l.record(l.config.Table.judge(req, counters, t.at))
	}
	for i := range t.rows {
		l.memory.markSynced(t.rows[i].id, t.rows[i].final, t.at)
	}
	l.recovering = l.recovering && (l.offline || len(l.memory.dirty) > 0)
}

// waitOutOutage judges requests in memory until Postgres answers again, or ctx ends.
func (l *Limiter) waitOutOutage(ctx context.Context, cause error, failed *batch) {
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
			return
		}
		if l.round(ctx, nil, dirty) != nil {
			failures++
		}
	}
}
