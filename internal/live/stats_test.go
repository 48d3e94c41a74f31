package live_test

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/live"
	"spotwatch/internal/spot"
)

func countStats(spots []spot.Spot, at time.Time) *live.Stats {
	stats := &live.Stats{Totals: live.Totals{Total: len(spots)}, ByCategory: []live.CategoryCount{}, ByArea: []live.AreaCount{}}
	categories, areas := map[spot.Category]int{}, map[string]live.AreaCount{}
	for _, s := range spots {
		if s.Status == spot.Confirmed || s.ModeratorVerified {
			stats.Totals.Confirmed++
		}
		if s.Status == spot.Unverified && !s.ModeratorVerified {
			stats.Totals.Unverified++
		}
		if !s.Seeded && at.Sub(s.CreatedAt) <= 7*24*time.Hour {
			stats.Totals.ThisWeek++
		}
		if s.Status != spot.Disputed {
			categories[s.Category]++
			a := areas[s.Area]
			areas[s.Area] = live.AreaCount{Area: s.Area, Count: a.Count + 1, MaxSeverity: max(a.MaxSeverity, s.Severity)}
		}
	}
	for category, count := range categories {
		stats.ByCategory = append(stats.ByCategory, live.CategoryCount{Category: category, Count: count})
	}
	delete(areas, "")
	for _, a := range areas {
		stats.ByArea = append(stats.ByArea, a)
	}
	slices.SortFunc(stats.ByCategory, func(a, b live.CategoryCount) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Category, b.Category))
	})
	slices.SortFunc(stats.ByArea, func(a, b live.AreaCount) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Area, b.Area)) })
	stats.ByArea = stats.ByArea[:min(8, len(stats.ByArea))]
	return stats
}

func TestStatsEqualAScan(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *world) {
		for _, days := range []int{0, 3, 8, 0} {
			at := now.AddDate(0, 0, days)
			require.Equal(t, countStats(w.all(), at), w.Stats(live.Query{}, at))
			for range 5 {
				q := w.query()
				require.Equal(t, countStats(scan(w.all(), q), at), w.Stats(q, at))
			}
		}
	})
}

func TestStatsAreRemadeOnlyWhenANumberChanges(t *testing.T) {
	s := spotAt(1, kampala)
	s.Area = "Katwe"
	m := mapOf([]spot.Spot{s})
	first := m.Stats(live.Query{}, now)

	s.Confirmations++
	m.Apply([]spot.Spot{s}, nil)
	assert.Same(t, first, m.Stats(live.Query{}, now.Add(time.Hour)))

	s.Severity = 5
	m.Apply([]spot.Spot{s}, nil)
	assert.Equal(t, []live.AreaCount{{Area: "Katwe", Count: 1, MaxSeverity: 5}}, m.Stats(live.Query{}, now).ByArea)
	assert.Equal(t, 3, first.ByArea[0].MaxSeverity)
}
