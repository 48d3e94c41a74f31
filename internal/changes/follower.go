// Package changes keeps this replica's map current from the change log, and lets clients follow the same log.
package changes

import (
	"context"
	"sync"
	"time"

	"github.com/tidwall/btree"

	"spotwatch/internal/live"
	"spotwatch/internal/spot"
)

const (
	// pollInterval bounds the lag when a notice is lost, or a writer dies before it publishes.
	pollInterval = 400 * time.Millisecond
	// stepSize keeps the log's lock, and the map's, short during a large import.
	stepSize = 2000
	// refreshPatience is the longest that a request waits for this replica to catch up.
	refreshPatience = time.Second
)

// Source is the change log in the database.
type Source interface {
	LoadMap(ctx context.Context) (spot.Position, []spot.Change, []spot.Spot, error)
	PublishChanges(ctx context.Context, most int) (head spot.Position, more bool, err error)
	ChangesAfter(ctx context.Context, seq int64, most int) ([]spot.Change, []spot.Spot, error)
	ListenForChanges(ctx context.Context, onHead func(seq int64)) error
}

// Follower is the only writer of a live.Map. Its methods are safe for concurrent use.
type Follower struct {
	source Source
	spots  *live.Map
	now    func() time.Time
	wake   chan struct{}
	loaded chan struct{}

	roundMu   sync.Mutex
	nextRound *round

	mu      sync.RWMutex // also makes the map and the log change together
	at      spot.Position
	asOf    time.Time
	backlog bool                    // committed changes are waiting to be published
	log     btree.Map[int64, int64] // spot ids by seq
	seqOf   map[int64]int64
	moved   chan struct{}
}

// round is one pass of publishing and reading, which everyone who waits meanwhile shares.
type round struct {
	done chan struct{}
	more bool
	err  error
}

// NewFollower returns a follower that fills spots once it runs.
func NewFollower(source Source, spots *live.Map, now func() time.Time) *Follower {
	return &Follower{
		source: source, spots: spots, now: now,
		wake: make(chan struct{}, 1), loaded: make(chan struct{}), moved: make(chan struct{}),
		nextRound: &round{done: make(chan struct{})},
	}
}

// Run follows the log until ctx ends. It outlasts errors, and tells onError of the first in each run of them.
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
			f.poke()
		}
	}
}

// listen only makes the follower quicker: polling covers the time without a connection.
func (f *Follower) listen(ctx context.Context) {
	for {
		_ = f.source.ListenForChanges(ctx, func(seq int64) {
			if seq > f.position().Seq {
				f.poke()
			}
		})
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
}

func (f *Follower) poke() {
	select {
	case f.wake <- struct{}{}:
	default:
	}
}

func (f *Follower) catchUp(ctx context.Context) (more bool, err error) {
	started := f.now()
	head, more, err := f.source.PublishChanges(ctx, stepSize)
	if err != nil {
		return false, err
	}
	if at := f.position(); head.Epoch != at.Epoch || head.Seq < at.Seq {
		return more, f.load(ctx, started, more)
	}
	for seq := f.position().Seq; seq < head.Seq; {
		changes, public, err := f.source.ChangesAfter(ctx, seq, stepSize)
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

// load replaces everything: at the start, and after the database is restored from a backup.
func (f *Follower) load(ctx context.Context, started time.Time, backlog bool) error {
	head, changes, public, err := f.source.LoadMap(ctx)
	if err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.seqOf == nil {
		defer close(f.loaded)
	}
	f.log.Clear()
	f.seqOf = make(map[int64]int64, len(changes))
	f.at, f.asOf, f.backlog = head, started, backlog
	f.record(changes)
	f.spots.Replace(public)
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
	f.at.Seq = seq
	f.record(changes)
}

func (f *Follower) record(changes []spot.Change) {
	for _, change := range changes {
		if earlier, ok := f.seqOf[change.SpotID]; ok {
			f.log.Delete(earlier)
		}
		f.seqOf[change.SpotID] = change.Seq
		f.log.Set(change.Seq, change.SpotID)
	}
	close(f.moved)
	f.moved = make(chan struct{})
}

func (f *Follower) position() spot.Position {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.at
}

// Refresh waits, briefly, until the map shows everything committed before the call, and reports whether it does.
func (f *Follower) Refresh(ctx context.Context) bool {
	patience := time.NewTimer(refreshPatience)
	defer patience.Stop()
	for {
		f.roundMu.Lock()
		r := f.nextRound
		f.roundMu.Unlock()
		f.poke()
		select {
		case <-r.done:
			if r.err != nil || !r.more {
				return r.err == nil
			}
		case <-patience.C:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

// Loaded is closed once the map has been filled.
func (f *Follower) Loaded() <-chan struct{} { return f.loaded }

// Moved is closed by the next change.
func (f *Follower) Moved() <-chan struct{} {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.moved
}

// AsOf is when the map was last known to match the database.
func (f *Follower) AsOf() time.Time {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.asOf
}
