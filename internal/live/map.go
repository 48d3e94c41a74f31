// Package live is the public map in memory, indexed by place and by word. Postgres holds the truth; this is a copy
// that answers every public read.
package live

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"spotwatch/internal/live/words"
	"spotwatch/internal/spot"
)

// Map holds the public spots. Any number of goroutines may read it while one calls Prepare, Apply and SetCategories.
type Map struct {
	ready      atomic.Bool
	current    atomic.Pointer[snapshot]
	categories atomic.Pointer[spot.CategoryList]
	stats      atomic.Pointer[statsCounter]

	mu    sync.RWMutex
	byID  map[int64]*Entry
	words *words.Index
}

// New returns a map that is empty and not ready, and whose days are those of zone.
func New(zone *time.Location) *Map {
	m := &Map{byID: map[int64]*Entry{}, words: words.New(0)}
	m.current.Store(newSnapshot(itemCodec{zone: zone}, nil))
	m.stats.Store(newStatsCounter(nil, nil))
	m.SetCategories(spot.DefaultCategories())
	return m
}

// Ready reports whether the map has been loaded.
func (m *Map) Ready() bool { return m.ready.Load() }

// Categories returns the categories in force. It is the same pointer until they change.
func (m *Map) Categories() *spot.CategoryList { return m.categories.Load() }

// SetCategories puts categories in force.
func (m *Map) SetCategories(categories *spot.CategoryList) {
	if categories == m.Categories() {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.categories.Store(categories)
	m.words.SetLabels(labelsOf(categories))
}

// Prepare indexes spots, whose ids must differ, to be the whole map. Readers see the old map until install is called.
// Loading is when memory peaks, so it clears each of spots once it has it.
func (m *Map) Prepare(spots []spot.Spot) (install func()) {
	slices.SortFunc(spots, func(a, b spot.Spot) int { return cmp.Compare(a.ID, b.ID) })
	var scratch bytes.Buffer
	byID, index := make(map[int64]*Entry, len(spots)), words.New(len(spots))

	// Indexing the words is half of the work, so it runs beside the rest.
	var indexing sync.WaitGroup
	defer indexing.Wait()
	entries := make(chan *Entry, len(spots))
	defer close(entries) // also on a panic, which would otherwise hang in the wait
	indexing.Go(func() {
		for e := range entries {
			index.Add(e.document())
		}
	})
	codec, items := itemCodec{zone: m.current.Load().zone}, make([]item, len(spots))
	for i := range spots {
		e := newEntry(&spots[i], &scratch)
		byID[e.ID], items[i], spots[i] = e, codec.newItem(e), spot.Spot{}
		entries <- e
	}
	counted, fresh := newStatsCounter(&codec, items), newSnapshot(codec, items)

	return func() {
		m.stats.Store(counted)
		m.mu.Lock()
		m.byID, m.words = byID, index
		m.words.SetLabels(labelsOf(m.Categories()))
		m.mu.Unlock()
		m.current.Store(fresh)
		m.ready.Store(true)
	}
}

// Apply adds or updates the spots in put, then drops those in remove. Unknown ids in remove are ignored.
func (m *Map) Apply(put []spot.Spot, remove []int64) {
	var scratch bytes.Buffer
	fork := m.current.Load().fork()
	for i := range put {
		m.swap(fork, m.Get(put[i].ID), newEntry(&put[i], &scratch))
	}
	for _, id := range remove {
		if old := m.Get(id); old != nil {
			m.swap(fork, old, nil)
		}
	}
	m.current.Store(fork)
}

// swap puts next in the place of old in every index. Either may be nil.
func (m *Map) swap(fork *snapshot, old, next *Entry) {
	oldItem, nextItem := fork.itemOf(old), fork.itemOf(next)
	m.stats.Load().swap(&fork.itemCodec, oldItem, nextItem)
	fork.swap(oldItem, nextItem)

	m.mu.Lock()
	defer m.mu.Unlock()
	reworded := old == nil || next == nil || old.document() != next.document() // as a vote never is
	if old != nil {
		if delete(m.byID, old.ID); reworded {
			m.words.Remove(old.document())
		}
	}
	if next != nil {
		if m.byID[next.ID] = next; reworded {
			m.words.Add(next.document())
		}
	}
}

// Get returns the spot with that id, or nil if it is not public.
func (m *Map) Get(id int64) *Entry {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.byID[id]
}

// Len is the number of public spots.
func (m *Map) Len() int {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return len(m.byID)
}

// Match is a spot that a search found.
type Match struct {
	*Entry
	Score float64
}

// Search returns up to limit spots whose words match q, best first.
func (m *Map) Search(q string, limit int) []Match {
	m.mu.RLock()
	defer m.mu.RUnlock()
	hits := m.words.Search(q, limit)
	matches := make([]Match, len(hits))
	for i, hit := range hits {
		matches[i] = Match{Entry: m.byID[hit.ID], Score: hit.Score}
	}
	return matches
}

func (e *Entry) document() words.Doc {
	return words.Doc{ID: e.ID, Title: e.Title, Area: e.Area, Description: e.Description, Category: string(e.Category), Severity: e.Severity}
}

// labelsOf lists each category's labels, in all their languages.
func labelsOf(categories *spot.CategoryList) map[string][]string {
	labels := map[string][]string{}
	for _, category := range categories.All() {
		labels[string(category.ID)] = slices.Collect(maps.Values(category.Label))
	}
	return labels
}
