package live

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"spotwatch/geo"
	"spotwatch/internal/hotspot"
	"spotwatch/internal/spot"
)

const (
	// MaxHotspots is how many circles are always placed, so that a short list is the start of a longer one.
	MaxHotspots = 200
	// trendDays is the most history that a trend looks at, unless a filter names the dates.
	trendDays = 2 * 365
)

// Trend says whether a place has more spots in the later half of a period than in the earlier half.
type Trend string

// The trends. A difference that chance could well explain is Steady.
const (
	Rising  Trend = "rising"
	Falling Trend = "falling"
	Steady  Trend = "steady"
)

// Hotspot is a circle of [hotspot.RadiusMeters], and the spots in it that no heavier one has.
type Hotspot struct {
	geo.Point
	Name        string          `json:"name"`
	Area        string          `json:"area"`
	Count       int             `json:"count"`
	Weight      float64         `json:"weight"`
	MaxSeverity int             `json:"max_severity"`
	Categories  []spot.Category `json:"categories"` // commonest first
	Trend       Trend           `json:"trend,omitempty"`
}

// PlaceNamer returns the road beside a point and the area around it. Either may be empty.
type PlaceNamer func(geo.Point) (road, area string)

// weighedSpots is the input to [hotspot.Cover], and the spot that each point stands for. It is reused, as it is large.
type weighedSpots struct {
	points  []hotspot.Point
	entries []*Entry
}

var weighedSpotsPool = sync.Pool{New: func() any { return new(weighedSpots) }}

// Hotspots returns the q.Limit heaviest circles of the spots that q selects. Only spots that are active now count,
// unless q filters by date: age is then ignored.
func (m *Map) Hotspots(q Query, now time.Time, placeAt PlaceNamer) []Hotspot {
	var (
		spots, categories = m.current.Load(), m.Categories()
		byDate            = q.byDate()
		first, last       = day(math.MaxInt32), day(math.MinInt32)
	)
	w := weighedSpotsPool.Get().(*weighedSpots)
	defer weighedSpotsPool.Put(w)
	w.points, w.entries = slices.Grow(w.points[:0], m.Len()), slices.Grow(w.entries[:0], m.Len())
	for it := range spots.items(q) {
		first, last = min(first, it.day), max(last, it.day)
		at := now
		if byDate {
			at = time.UnixMicro(it.supportAt)
		} else if it.lastActive < now.UnixMicro() {
			continue
		}
		if weight := spots.weight(it, categories, at); weight > 0 {
			w.points, w.entries = append(w.points, hotspot.Point{Point: it.point, Weight: weight}), append(w.entries, it.entry)
		}
	}
	if !byDate {
		first = max(first, last-trendDays+1)
	}

	hotspots := []Hotspot{}
	for _, circle := range hotspot.Cover(w.points, MaxHotspots) {
		if len(hotspots) == q.Limit {
			break
		}
		h := DescribeCircle(circle, w.entries, placeAt)
		h.Trend = spots.trend(q.Filter, circle.Center, first, last)
		hotspots = append(hotspots, h)
	}
	return hotspots
}

// DescribeCircle sums up a circle whose members are indexes into entries. It leaves out the trend.
func DescribeCircle(circle hotspot.Circle, entries []*Entry, placeAt PlaceNamer) Hotspot {
	h := Hotspot{Point: circle.Center, Count: len(circle.Members), Weight: math.Round(circle.Weight*1000) / 1000}
	categories, centralMeters := map[spot.Category]int{}, math.Inf(1)
	var central *Entry
	for _, i := range circle.Members {
		e := entries[i]
		h.MaxSeverity = max(h.MaxSeverity, e.Severity)
		categories[e.Category]++
		if meters := geo.Distance(h.Point, e.Point()); meters < centralMeters || meters == centralMeters && e.ID < central.ID {
			central, centralMeters = e, meters
		}
	}
	h.Categories = commonestFirst(categories)

	commonest := func(text func(*Entry) string) string {
		counts := map[string]int{}
		for _, i := range circle.Members {
			if !entries[i].Withheld {
				counts[text(entries[i])]++
			}
		}
		delete(counts, "")
		return cmp.Or(commonestFirst(counts)...)
	}
	// A circle's centre may lie between roads, so the name is looked up at the spot nearest to it.
	if h.Name, h.Area = placeAt(central.Point()); h.Area == "" {
		h.Area = commonest(func(e *Entry) string { return e.Area })
	}
	if h.Name = cmp.Or(h.Name, h.Area); h.Name == "" {
		h.Name = commonest(func(e *Entry) string { return e.Title })
	}
	return h
}

// trend compares the two halves of the days from first to last. Faded spots count, or every place would seem to rise.
func (s *snapshot) trend(f Filter, center geo.Point, first, last day) Trend {
	f.ActiveAt = time.Time{}
	half := (last - first + 1) / 2
	var earlier, later float64
	for it := range s.items(Query{Filter: f, Near: &center, RadiusMeters: hotspot.RadiusMeters}) {
		switch {
		case first <= it.day && it.day < first+half:
			earlier++
		case last-half < it.day && it.day <= last:
			later++
		}
	}
	// At a constant rate, the difference stays within two standard deviations 19 times in 20.
	switch margin := 2 * math.Sqrt(earlier+later); {
	case later-earlier > margin:
		return Rising
	case earlier-later > margin:
		return Falling
	default:
		return Steady
	}
}
