// Package changes keeps this replica's map current from the change log, and lets clients follow the same log.
package changes

import (
	"cmp"
	"context"
	"sync"
	"time"

	"spotwatch/db"
	"spotwatch/internal/live"
	"spotwatch/internal/spot"
	"spotwatch/internal/wait"
)

const (
	// pollInterval bounds the lag when a notice is lost, or a writer dies before it publishes.
	pollInterval = 400 * time.Millisecond
	// stepSize keeps the log's lock, and the map's, short during a large import.
	stepSize = 2000
	// refreshTimeout is the longest that a request waits for this replica to catch up.
	refreshTimeout = time.Second
)

// Map is what the follower keeps current. [live.Map] implements it.
type Map interface {
	Prepare(spots []spot.Spot) (install func())
	Apply(put []spot.Spot, remove []int64)
	Get(id int64) *live.Entry
	SetCategories(*spot.CategoryList)
}

// Follower is the only writer of a Map. Its methods are safe for concurrent use.
type Follower struct {
	// RefreshTimeout replaces refreshTimeout, in tests that read what they have just written. Set it before any use.
	RefreshTimeout time.Duration

	store  *db.Store
	spots  Map
	now    func() time.Time
	wake   chan struct{}
	loaded chan struct{}

	roundMu   sync.Mutex
	nextRound *round

	mu      sync.RWMutex // also makes the map and the log change together
	log     *changeLog
	asOf    time.Time
	backlog bool // committed changes are waiting to be published
	changed chan struct{}
}

// A round is one pass of publishing changes and reading them. All the requests that wait for the next round share it.
type round struct {
	done chan struct{}
	more bool
	err  error
}

// NewFollower returns a follower that fills spots once it runs.
func NewFollower(store *db.Store, spots Map, now func() time.Time) *Follower {
	return &Follower{
		store: store, spots: spots, now: now,
		wake: make(chan struct{}, 1), loaded: make(chan struct{}), log: &changeLog{}, changed: make(chan struct{}),
		nextRound: &round{done: make(chan struct{})},
	}
}

// Run follows the log until ctx ends. It keeps trying after an error, and tells onError only of the first in a row.
func (f *Follower) Run(ctx context.Context, onError func(error)) {
	var listener sync.WaitGroup
	defer listener.Wait()
	listener.Go(func() { f.listen(ctx) })

	poll := time.NewTimer(0)
	for failing := false; ; {
		select {
		case <-ctx.Done():
			return
		case <-poll.C:
		case <-f.wake:
		}
		poll.Reset(pollInterval)

		f.roundMu.Lock()
		r := f.nextRound
		f.nextRound = &round{done: make(chan struct{})}
		f.roundMu.Unlock()

		r.more, r.err = f.catchUp(ctx)
		f.mu.Lock()
		f.backlog = r.more
		f.mu.Unlock()
		close(r.done)

		if r.err != nil && !failing && ctx.Err() == nil {
			onError(r.err)
		}
		if failing = r.err != nil; r.more {
			f.wakeUp()
		}
	}
}

// listen only makes the follower quicker: polling covers the time without a connection.
func (f *Follower) listen(ctx context.Context) {
	for pause := time.Duration(0); wait.For(ctx, pause) == nil; pause = time.Second {
		_ = f.store.ListenForChanges(ctx, func(seq int64) {
			if seq > f.Head().Seq {
				f.wakeUp()
			}
		})
	}
}

func (f *Follower) wakeUp() {
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

func (f *Follower) catchUp(ctx context.Context) (more bool, err error) {
	started := f.now()
	head, more, err := f.store.PublishChanges(ctx, stepSize)
	if err != nil {
		return false, err
	}
	categories, err := f.store.Categories(ctx)
	if err != nil {
		return false, err
	}
	f.spots.SetCategories(categories.CategoryList)
	// Only this goroutine changes the log, so it may read it without the lock.
	upstream := changeLog{head: head, pastEpochs: f.log.pastEpochs}
	if head.Epoch != f.log.head.Epoch {
		if upstream.pastEpochs, err = f.store.PastEpochs(ctx, head.Epoch); err != nil {
			return false, err
		}
	}
	if !upstream.passedThrough(f.log.head) {
		return more, f.load(ctx, started, more)
	}
	f.mu.Lock()
	f.log.head.Epoch, f.log.pastEpochs = head.Epoch, upstream.pastEpochs
	f.mu.Unlock()

	for seq := f.log.head.Seq; seq < head.Seq; {
		changes, public, err := f.store.ChangesAfter(ctx, seq, stepSize)
		if err != nil {
			return false, err
		}
		if seq = head.Seq; len(changes) > 0 {
			seq = changes[len(changes)-1].Seq
		}
		f.apply(changes, public, seq)
	}
	f.mu.Lock()
	f.asOf = started
	f.mu.Unlock()
	return more, nil
}

// load replaces everything: at the start, and when the database has gone back to an earlier state.
// Requests go on with the old map and log until the new ones are built.
func (f *Follower) load(ctx context.Context, started time.Time, backlog bool) error {
	head, changes, public, err := f.store.LoadMap(ctx)
	if err != nil {
		return err
	}
	log := &changeLog{head: head, seqOf: make(map[int64]int64, len(changes))}
	if log.pastEpochs, err = f.store.PastEpochs(ctx, head.Epoch); err != nil {
		return err
	}
	log.record(changes)
	install := f.spots.Prepare(public)

	f.mu.Lock()
	defer f.mu.Unlock()
	if f.log.seqOf == nil {
		defer close(f.loaded)
	}
	f.log, f.asOf, f.backlog = log, started, backlog
	install()
	f.announce()
	return nil
}

// apply takes changes in order, and those of their spots that are public in the same order.
func (f *Follower) apply(changes []spot.Change, public []spot.Spot, seq int64) {
	var removed []int64
	remaining := public
	for _, change := range changes {
		if len(remaining) > 0 && remaining[0].ID == change.SpotID {
			remaining = remaining[1:]
		} else {
			removed = append(removed, change.SpotID)
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.spots.Apply(public, removed)
	f.log.head.Seq = seq
	f.log.record(changes)
	f.announce()
}

// announce wakes everyone who waits on [Follower.Changed]. It needs f.mu.
func (f *Follower) announce() {
	close(f.changed)
	f.changed = make(chan struct{})
}

// Refresh waits, briefly, until the map shows everything committed before the call, and reports whether it does.
func (f *Follower) Refresh(ctx context.Context) bool {
	timeout := time.NewTimer(cmp.Or(f.RefreshTimeout, refreshTimeout))
	defer timeout.Stop()
	for {
		f.roundMu.Lock()
		r := f.nextRound
		f.roundMu.Unlock()
		f.wakeUp()
		select {
		case <-r.done:
			if r.err != nil || !r.more {
				return r.err == nil
			}
		case <-timeout.C:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

// Loaded is closed once the map has been filled.
func (f *Follower) Loaded() <-chan struct{} { return f.loaded }

// Changed is closed by the next change.
func (f *Follower) Changed() <-chan struct{} {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.changed
}

// AsOf is when the map was last known to match the database.
func (f *Follower) AsOf() time.Time {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.asOf
}
