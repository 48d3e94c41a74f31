package db

import (
	"context"
	"sync"
	"time"

	"spotwatch/internal/spot"
)

// maxGroup keeps a shared transaction short.
const maxGroup = 100

// A spotChange is a write to one spot. Changes to a spot take turns in any case, so those that wait for the same one
// share a transaction (group commit). A crowd then needs one connection and a few round trips, not a few each.
type spotChange struct {
	now time.Time
	// network, if set, is locked after the spot.
	network []byte
	// read, if set, queues what apply needs to know besides the spot.
	read func(*write)
	// apply may be run more than once. If it fails, the record is put back as it was, and it must have queued nothing.
	apply func(*write, *spot.Record) error

	result spot.Record
	err    error
	done   chan struct{}
}

// waitingChanges has an entry for each spot that this replica is writing to.
type waitingChanges struct {
	mu     sync.Mutex
	bySpot map[int64][]*spotChange
}

// changeSpot returns the spot as the change left it, once that is on disk. It returns [spot.ErrNotFound], or apply's error.
func (s *Store) changeSpot(id int64, change spotChange) (spot.Record, error) {
	change.done = make(chan struct{})
	s.waiting.mu.Lock()
	earlier, busy := s.waiting.bySpot[id]
	s.waiting.bySpot[id] = append(earlier, &change)
	s.waiting.mu.Unlock()
	if !busy {
		go s.writeGroups(id)
	}
	<-change.done
	return change.result, change.err
}

func (s *Store) writeGroups(id int64) {
	for group := s.waiting.take(id); len(group) > 0; group = s.waiting.take(id) {
		err := s.write(context.Background(), workTimeout, group[0].now, func(w *write) error { return w.applyGroup(id, group) })
		for _, change := range group {
			if err != nil {
				change.err = err
			}
			close(change.done)
		}
	}
}

func (c *waitingChanges) take(id int64) []*spotChange {
	c.mu.Lock()
	defer c.mu.Unlock()
	waiting := c.bySpot[id]
	size := min(len(waiting), maxGroup)
	if c.bySpot[id] = waiting[size:]; size == 0 {
		delete(c.bySpot, id)
	}
	return waiting[:size]
}

func (w *write) applyGroup(id int64, group []*spotChange) error {
	var networks [][]byte
	reads := []func(*write){func(w *write) { w.lockHashes(networks...) }}
	for _, change := range group {
		if change.network != nil {
			networks = append(networks, change.network)
		}
		if change.read != nil {
			reads = append(reads, change.read)
		}
	}
	locked, err := w.lock([]int64{id}, reads...)
	if err != nil {
		return err
	}
	for _, change := range group {
		if change.err = spot.ErrNotFound; len(locked) == 0 || w.erased[id] {
			continue
		}
		r := locked[0]
		before := r.Clone()
		w.rules.Now = change.now
		if change.err = change.apply(w, r); change.err != nil {
			*r = before
		}
		change.result = r.Clone()
	}
	return nil
}
