package live

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"
	"unique"

	"spotwatch/internal/spot"
)

const (
	topAreas = 8
	week     = 7 * 24 * time.Hour
)

// Stats is the map in numbers. The two lists leave out disputed spots, and put the largest first.
type Stats struct {
	Totals     Totals          `json:"totals"`
	ByCategory []CategoryCount `json:"byCategory"`
	ByArea     []AreaCount     `json:"byArea"`
}

// Totals counts public spots. One that a moderator verified is confirmed, whatever its votes say.
type Totals struct {
	Total      int `json:"total"`
	Confirmed  int `json:"confirmed"`
	Unverified int `json:"unverified"`
	ThisWeek   int `json:"this_week"` // without imported spots
}

// CategoryCount is the number of spots of one category.
type CategoryCount struct {
	Category spot.Category `json:"category"`
	Count    int           `json:"count"`
}

// AreaCount sums up the spots of one area.
type AreaCount struct {
	Area        string `json:"area"`
	Count       int    `json:"count"`
	MaxSeverity int    `json:"max_severity"`
}

// Stats returns the numbers of the spots that q selects. Callers must not change the result.
func (m *Map) Stats(q Query, now time.Time) *Stats {
	weekAgo := now.Add(-week).UnixMicro()
	if q == (Query{}) {
		return m.stats.Load().get(weekAgo)
	}
	spots, sum := m.current.Load(), newCounts()
	for it := range spots.items(q) {
		if sum.add(spots.statsFields(it), 1); !it.seeded && it.dated >= weekAgo {
			sum.totals.ThisWeek++
		}
	}
	return sum.stats()
}

// statsFields is all that Stats needs to know of a spot. Most votes leave it as it was.
type statsFields struct {
	class    *class
	category spot.Category
	area     unique.Handle[string]
	severity int8
	seeded   bool
	dated    int64
}

func (c *itemCodec) statsFields(it *item) statsFields {
	return statsFields{it.class.only(), c.categories[it.category], it.area, it.severity, it.seeded, it.dated}
}

var noArea = unique.Make("")

// counts holds all the numbers but ThisWeek, which depends on the time.
type counts struct {
	totals     Totals
	categories map[spot.Category]int
	areas      map[unique.Handle[string]]*areaCounts
}

type areaCounts struct {
	count      int
	bySeverity [spot.MaxSeverity + 1]int32
}

func newCounts() counts {
	return counts{categories: map[spot.Category]int{}, areas: map[unique.Handle[string]]*areaCounts{}}
}

// add counts s once more, or with a step of -1 once less.
func (c *counts) add(s statsFields, step int) {
	c.totals.Total += step
	switch {
	case s.class.trusted():
		c.totals.Confirmed += step
	case s.class.status == spot.Unverified:
		c.totals.Unverified += step
	}
	if s.class.status == spot.Disputed {
		return
	}
	c.categories[s.category] += step
	if s.area == noArea {
		return
	}
	area := c.areas[s.area]
	if area == nil {
		area = &areaCounts{}
		c.areas[s.area] = area
	}
	area.bySeverity[s.severity] += int32(step)
	if area.count += step; area.count == 0 {
		delete(c.areas, s.area)
	}
}

func (c *counts) stats() *Stats {
	stats := &Stats{Totals: c.totals, ByCategory: []CategoryCount{}, ByArea: []AreaCount{}}
	for _, category := range commonestFirst(c.categories) {
		stats.ByCategory = append(stats.ByCategory, CategoryCount{Category: category, Count: c.categories[category]})
	}
	for name, area := range c.areas {
		place, _ := slices.BinarySearchFunc(stats.ByArea, name.Value(), func(other AreaCount, name string) int {
			return cmp.Or(area.count-other.Count, cmp.Compare(other.Area, name))
		})
		if place == topAreas {
			continue
		}
		worst := spot.MaxSeverity
		for area.bySeverity[worst] == 0 {
			worst--
		}
		stats.ByArea = slices.Insert(stats.ByArea, place, AreaCount{Area: name.Value(), Count: area.count, MaxSeverity: worst})
		stats.ByArea = stats.ByArea[:min(len(stats.ByArea), topAreas)]
	}
	return stats
}

// commonestFirst lists the keys that have a count. Ties go by name.
func commonestFirst[K cmp.Ordered](counts map[K]int) []K {
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(counts)), func(key K) bool { return counts[key] == 0 })
	slices.SortFunc(keys, func(a, b K) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return keys
}

// statsCounter keeps the whole map's Stats up to date, one spot at a time.
type statsCounter struct {
	mu sync.Mutex
	counts
	reportedAt []int64 // when each spot that was not imported came in: Unix microseconds, sorted
	latest     *Stats  // nil after a change
}

func newStatsCounter(codec *itemCodec, items []item) *statsCounter {
	c := &statsCounter{counts: newCounts()}
	for i := range items {
		if c.add(codec.statsFields(&items[i]), 1); !items[i].seeded {
			c.reportedAt = append(c.reportedAt, items[i].dated)
		}
	}
	slices.Sort(c.reportedAt)
	return c
}

func (c *statsCounter) get(weekAgo int64) *Stats {
	c.mu.Lock()
	defer c.mu.Unlock()
	older, _ := slices.BinarySearch(c.reportedAt, weekAgo)
	c.totals.ThisWeek = len(c.reportedAt) - older
	if c.latest == nil || c.latest.Totals != c.totals {
		c.latest = c.stats()
	}
	return c.latest
}

// swap counts next in the place of old. Either may be nil.
func (c *statsCounter) swap(codec *itemCodec, old, next *item) {
	if old != nil && next != nil && codec.statsFields(old) == codec.statsFields(next) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.latest = nil
	if old != nil {
		if c.add(codec.statsFields(old), -1); !old.seeded {
			i, _ := slices.BinarySearch(c.reportedAt, old.dated)
			c.reportedAt = slices.Delete(c.reportedAt, i, i+1)
		}
	}
	if next != nil {
		if c.add(codec.statsFields(next), 1); !next.seeded {
			i, _ := slices.BinarySearch(c.reportedAt, next.dated)
			c.reportedAt = slices.Insert(c.reportedAt, i, next.dated)
		}
	}
}
