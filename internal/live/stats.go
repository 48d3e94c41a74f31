package live

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/btree"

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

// Stats returns the numbers at now. Callers share the result and must not change it. It stays the same pointer
// until a number may have changed, so they can keep what they make of it.
func (m *Map) Stats(now time.Time) *Stats {
	c := &m.census
	c.mu.Lock()
	defer c.mu.Unlock()
	older, _ := slices.BinarySearch(c.reportedAt, now.Add(-week).UnixMicro())
	c.totals.ThisWeek = len(c.reportedAt) - older
	if c.latest == nil || c.latest.Totals != c.totals {
		c.latest = &Stats{Totals: c.totals, ByCategory: c.largestCategories(), ByArea: c.largestAreas()}
	}
	return c.latest
}

// census keeps Stats up to date, one spot at a time.
type census struct {
	mu sync.Mutex
	counts
}

type counts struct {
	totals     Totals
	reportedAt []int64 // when each spot that was not imported came in: Unix microseconds, sorted
	categories map[spot.Category]int
	areas      map[string]*area
	ranking    *btree.BTreeG[*area] // largest first
	latest     *Stats               // nil after a change
}

type area struct {
	name       string
	count      int
	bySeverity [spot.MaxSeverity + 1]int32
}

// counted is all that Stats needs to know of a spot. Most votes leave it as it was.
type counted struct {
	status           spot.Status
	verified, seeded bool
	created          int64
	category         spot.Category
	area             string
	severity         int
}

func countedOf(s *spot.Spot) counted {
	return counted{s.Status, s.ModeratorVerified, s.Seeded, s.CreatedAt.UnixMicro(), s.Category, s.Area, s.Severity}
}

func countAll(spots []spot.Spot) counts {
	fresh := counts{
		categories: map[spot.Category]int{},
		areas:      map[string]*area{},
		ranking: btree.NewBTreeGOptions(func(a, b *area) bool {
			return a.count > b.count || a.count == b.count && a.name < b.name
		}, btree.Options{NoLocks: true}),
	}
	for i := range spots {
		s := countedOf(&spots[i])
		fresh.add(s, 1)
		if !s.seeded {
			fresh.reportedAt = append(fresh.reportedAt, s.created)
		}
	}
	slices.Sort(fresh.reportedAt)
	return fresh
}

func (c *census) replace(fresh counts) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts = fresh
}

// swap counts next in the place of old. Either may be nil.
func (c *census) swap(old, next *Entry) {
	if old != nil && next != nil && countedOf(&old.Spot) == countedOf(&next.Spot) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.latest = nil
	if old != nil {
		c.add(countedOf(&old.Spot), -1)
	}
	if next != nil {
		c.add(countedOf(&next.Spot), 1)
	}

	if old != nil && next != nil && old.Seeded == next.Seeded && old.CreatedAt.Equal(next.CreatedAt) {
		return
	}
	if old != nil && !old.Seeded {
		i, _ := slices.BinarySearch(c.reportedAt, old.CreatedAt.UnixMicro())
		c.reportedAt = slices.Delete(c.reportedAt, i, i+1)
	}
	if next != nil && !next.Seeded {
		i, _ := slices.BinarySearch(c.reportedAt, next.CreatedAt.UnixMicro())
		c.reportedAt = slices.Insert(c.reportedAt, i, next.CreatedAt.UnixMicro())
	}
}

// add counts s once more, or with a step of -1 once less, in all but reportedAt.
func (c *counts) add(s counted, step int) {
	c.totals.Total += step
	switch {
	case s.verified || s.status == spot.Confirmed:
		c.totals.Confirmed += step
	case s.status == spot.Unverified:
		c.totals.Unverified += step
	}
	if s.status == spot.Disputed {
		return
	}
	c.categories[s.category] += step
	if s.area == "" {
		return
	}

	a, known := c.areas[s.area]
	if known {
		c.ranking.Delete(a)
	} else {
		a = &area{name: strings.Clone(s.area)} // a copy lets go of the spot
		c.areas[a.name] = a
	}
	a.count += step
	a.bySeverity[s.severity] += int32(step)
	if a.count > 0 {
		c.ranking.Set(a)
	} else {
		delete(c.areas, s.area)
	}
}

func (c *counts) largestCategories() []CategoryCount {
	list := make([]CategoryCount, 0, len(c.categories))
	for category, count := range c.categories {
		if count > 0 {
			list = append(list, CategoryCount{Category: category, Count: count})
		}
	}
	slices.SortFunc(list, func(a, b CategoryCount) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Category, b.Category))
	})
	return list
}

func (c *counts) largestAreas() []AreaCount {
	list := make([]AreaCount, 0, topAreas)
	c.ranking.Scan(func(a *area) bool {
		worst := spot.MaxSeverity
		for a.bySeverity[worst] == 0 {
			worst--
		}
		list = append(list, AreaCount{Area: a.name, Count: a.count, MaxSeverity: worst})
		return len(list) < topAreas
	})
	return list
}
