package ratelimit

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/wait"
)

const (
	// leaseTerm is the longest that a replica which has hung or died can keep a request to another one waiting.
	leaseTerm     = maxWait
	renewInterval = 100 * time.Millisecond
	// leaseIdle ends a lease that is not being used, so that a quiet server writes nothing.
	leaseIdle = time.Minute
	// leasePause follows each lease, so that recalls are rare.
	leasePause = 2 * time.Second
	// recallPoll is how often both sides look whether a recalled lease can end, or has.
	recallPoll = 5 * time.Millisecond
	// No lease starts while more than maxSpread of the counters are also hit on other replicas, which would only recall it.
	maxSpread = 0.2
)

// A lease lets this replica admit requests from memory, and write their hits behind.
//
// A round claims a counter by storing the lease's id in its row. No other replica judges by that row while the lease
// lasts. One that needs it recalls the lease and waits: the holder stops judging alone, writes all its hits, and ends the
// lease. If the holder is frozen or dead, the lease expires, by which time the holder's own clock has stopped it too.
type lease struct {
	id         int32     // of the latest one, which may have ended
	validUntil time.Time // zero once it has been stopped
	usedAt     time.Time
	busy       bool // from its start to the end of the pause after it
}

func (s *lease) valid(now time.Time) bool { return now.Before(s.validUntil) }

// stop is final: later rounds claim nothing until a new lease starts.
func (s *lease) stop() { s.validUntil = time.Time{} }

// recalledLately reports whether a row of t has been recalled in the current minute.
func (t *transaction) recalledLately(r *row) bool { return r.final.sharedMinute == t.at.minute() }

// covering returns the lease's id if a row of t may be judged alone under it, and otherwise 0.
func (s *lease) covering(t *transaction, r *row) int32 {
	if r.final.lease == s.id && !t.recalledLately(r) && s.valid(time.Now()) {
		return s.id
	}
	return 0
}

// useLease reports whether the lease covers a request, which the caller must then count in memory. It covers no
// refusal, so nobody is ever turned away on its word. It needs l.mu.
func (l *Limiter) useLease(req request) bool {
	clock, now := time.Now(), l.now()
	if !l.lease.valid(clock) || len(l.memory.dirty) >= maxUnwritten {
		return false
	}
	for _, id := range req.all() {
		e, policy := l.memory.entries[id], &l.config.Table[id.policy]
		// A row that is two windows old may be purged, and its claim with it, before this hit is written.
		purgeable := policy.windowAt(now+microsPerSecond) > e.known.window+1
		if e.lease != l.lease.id || purgeable || policy.estimate(e.known, now)+req.cost > policy.Limit {
			return false
		}
	}
	l.lease.usedAt = clock
	l.syncSoon()
	return true
}

// recallIfHeld asks for a row that is under another replica's lease. It needs l.mu.
func (l *Limiter) recallIfHeld(t *transaction, r *row) {
	if r.held = r.stored.lease != l.lease.id && slices.Contains(t.liveLeases, r.stored.lease); r.held {
		r.final.sharedMinute = t.at.minute()
		t.recalls = append(t.recalls, r.stored.lease)
	}
}

// noteSpread follows the share of known counters that another replica has added to since this one last saw them.
// It needs l.mu.
func (l *Limiter) noteSpread(hitElsewhere bool) {
	const weight = 1.0 / 128
	if l.spread *= 1 - weight; hitElsewhere {
		l.spread += weight
	}
}

// claim puts a request's rows under the lease, starting one if need be. A row that has been recalled is left alone for
// the rest of the minute, and the others with it. It needs l.mu.
func (l *Limiter) claim(t *transaction, req request) {
	if slices.ContainsFunc(req.all(), func(id counterID) bool { return t.recalledLately(t.row(id)) }) {
		return
	}
	now := time.Now()
	if !l.lease.busy && !l.offline && !l.recovering && l.spread < maxSpread {
		l.lease = lease{id: 1 + rand.Int32N(math.MaxInt32), validUntil: now.Add(leaseTerm), usedAt: now, busy: true}
		t.newLease = l.lease.id
		l.newLease <- l.lease.id
	}
	if l.lease.valid(now) {
		for _, id := range req.all() {
			t.row(id).final.lease = l.lease.id
		}
	}
}

// queueLeaseChanges goes just before a commit. The rows are locked until then, so nobody sees a claim without its lease.
func queueLeaseChanges(statements *pgx.Batch, t *transaction) {
	if t.newLease != 0 {
		statements.Queue(`INSERT INTO rate_limit_leases (id, expires_at) VALUES ($1, clock_timestamp() + $2)`, t.newLease, leaseTerm)
	}
	if len(t.recalls) > 0 {
		// Skipping a locked lease rules out a deadlock. A request that is waiting for it asks again.
		statements.Queue(`
			UPDATE rate_limit_leases SET recalled = true
			WHERE id IN (SELECT id FROM rate_limit_leases WHERE id = ANY ($1) AND NOT recalled FOR UPDATE SKIP LOCKED)`, t.recalls)
	}
}

// keepLeases sees each lease through from its start to its end, until ctx ends.
func (l *Limiter) keepLeases(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case id := <-l.newLease:
			l.keepLease(ctx, id)
		}
		if wait.For(ctx, leasePause) != nil {
			return
		}
		l.mu.Lock()
		l.lease.busy = false
		l.mu.Unlock()
	}
}

// keepLease renews a lease while it is wanted, and then only until its hits are written.
func (l *Limiter) keepLease(ctx context.Context, id int32) {
	for wanted := true; wanted; {
		wanted = wait.For(ctx, renewInterval) == nil && l.extendLease(ctx, id)
	}
	for l.drain(id) {
		if _, err := l.renewLease(ctx, id); err != nil || wait.For(ctx, recallPoll) != nil {
			return
		}
	}
	l.endLease(ctx, id)
}

// extendLease reports whether the replica may go on judging alone.
func (l *Limiter) extendLease(ctx context.Context, id int32) bool {
	sent := time.Now()
	recalled, err := l.renewLease(ctx, id)

	l.mu.Lock()
	defer l.mu.Unlock()
	// A renewal counts only if it is back in time. Otherwise another replica may have seen the lease expired.
	if now := time.Now(); err != nil || recalled || !l.lease.valid(now) || now.Sub(l.lease.usedAt) > leaseIdle {
		return false
	}
	l.lease.validUntil = sent.Add(leaseTerm)
	return true
}

// drain stops a lease and hurries its hits on, and reports whether some are still on their way. In an outage none
// are, and other replicas must not be kept waiting for them.
func (l *Limiter) drain(id int32) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lease.stop()
	l.syncNow()
	return !l.offline && l.memory.hasDirtyUnder(id)
}

// renewLease fails if the lease has expired. It gives up while there is still time to write the lease's hits.
func (l *Limiter) renewLease(ctx context.Context, id int32) (recalled bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, leaseTerm/2)
	defer cancel()
	err = l.pool.QueryRow(ctx, `
		UPDATE rate_limit_leases SET expires_at = clock_timestamp() + $2 WHERE id = $1 AND expires_at > clock_timestamp()
		RETURNING recalled`, id, leaseTerm).Scan(&recalled)
	l.report("renew the lease", err)
	return recalled, err
}

// endLease spares others the wait for a lease to expire. It also clears away those of replicas that have died.
func (l *Limiter) endLease(ctx context.Context, id int32) {
	ctx, cancel := context.WithTimeout(ctx, leaseTerm)
	defer cancel()
	_, err := l.pool.Exec(ctx, `DELETE FROM rate_limit_leases WHERE id = $1 OR expires_at < now()`, id)
	l.report("end the lease", err)
}
