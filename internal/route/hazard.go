package route

import (
	"context"
	"math"
	"sync"
	"time"

	"spotwatch/geo"
	"spotwatch/internal/graph"
	"spotwatch/internal/live"
	"spotwatch/internal/spot"
)

const (
	// cellDegrees makes cells of about a kilometre.
	cellDegrees = 0.01
	// maxDrift is the part of a half-life for which a cached weight steers searches. Scores never use the cache.
	maxDrift = 0.01
)

// builtInRoads is the road graph, and the spots laid over them.
//
// A trip in a crowded city has tens of thousands of spots in reach, and fitting each to the roads again would take most
// of its time. So they are cached by cell. Every trip compares each cell that it uses with the live map's hash of that
// area, which makes a change count at once.
type builtInRoads struct {
	*graph.Graph

	mu    sync.RWMutex
	cells map[cell]*cellHazards
}

type cell struct{ row, column int32 }

func cellOf(p geo.Point) cell {
	return cell{int32(math.Floor(p.Lat / cellDegrees)), int32(math.Floor(p.Lng / cellDegrees))}
}

// box holds the cell, with a margin for rounding.
func (c cell) box() *geo.Box {
	const margin = 1e-9
	south, west := float64(c.row)*cellDegrees, float64(c.column)*cellDegrees
	return &geo.Box{West: west - margin, South: south - margin, East: west + cellDegrees + margin, North: south + cellDegrees + margin}
}

// cellHazards is a cell's active spots at one moment. It never changes.
type cellHazards struct {
	hash       uint64
	categories *spot.CategoryList
	expires    time.Time // when fading will have changed some weight by more than maxDrift
	hazards    []hazard
}

// hazard is a spot as a search needs it: the roads that enter its reach, and its weight.
type hazard struct {
	graph.Circle
	weight    float64
	category  *spot.CategoryDetails
	timeOfDay spot.TimeOfDay
}

// charge puts the price of every spot that counts for the trip on the corridor.
func (r *builtInRoads) charge(ctx context.Context, corridor *graph.Corridor, s *scorer) error {
	for c := range cellsAround(corridor, s.maxReachMeters()) {
		if err := ctx.Err(); err != nil {
			return err
		}
		hazards := r.hazardsIn(c, s)
		for i := range hazards {
			if h := &hazards[i]; h.category.Endangers(string(s.Mode)) {
				corridor.Charge(&h.Circle, h.weight*s.share(h.timeOfDay))
			}
		}
	}
	return nil
}

// cellsAround returns the cells that come within meters of a corridor's roads.
func cellsAround(corridor *graph.Corridor, meters float64) map[cell]bool {
	cells := map[cell]bool{}
	for box := range corridor.Boxes() {
		box = geo.BoxAround(box.SouthWest(), meters).Union(geo.BoxAround(box.NorthEast(), meters))
		low, high := cellOf(box.SouthWest()), cellOf(box.NorthEast())
		for row := low.row; row <= high.row; row++ {
			for column := low.column; column <= high.column; column++ {
				cells[cell{row, column}] = true
			}
		}
	}
	return cells
}

func (r *builtInRoads) hazardsIn(c cell, s *scorer) []hazard {
	page := s.spots.List(live.Query{Box: c.box(), Filter: live.Filter{ActiveAt: s.now}})
	if page.Len == 0 {
		return nil
	}
	r.mu.RLock()
	old := r.cells[c]
	r.mu.RUnlock()
	if old != nil && old.hash == page.Hash && old.categories == s.categories && s.now.Before(old.expires) {
		return old.hazards
	}

	// Most changes are votes, which move no circle.
	circles := map[geo.Point]graph.Circle{}
	if old != nil {
		for _, h := range old.hazards {
			circles[h.Center] = h.Circle
		}
	}
	fresh := &cellHazards{hash: page.Hash, categories: s.categories, hazards: make([]hazard, 0, page.Len)}
	halfLifeDays := 10_000.0
	for e := range page.All() {
		if cellOf(e.Point()) != c {
			continue
		}
		circle, reach := circles[e.Point()], e.ReachMeters(s.categories)
		if circle.RadiusMeters != reach {
			circle = r.Circle(e.Point(), reach)
			circles[e.Point()] = circle
		}
		h := hazard{Circle: circle, weight: e.Weight(s.categories, s.now), category: s.categories.Get(e.Category), timeOfDay: e.TimeOfDay}
		if days := h.category.HalfLifeDays; days != nil {
			halfLifeDays = min(halfLifeDays, *days)
		}
		fresh.hazards = append(fresh.hazards, h)
	}
	fresh.expires = s.now.Add(time.Duration(maxDrift * halfLifeDays * float64(24*time.Hour)))

	r.mu.Lock()
	defer r.mu.Unlock()
	r.cells[c] = fresh
	return fresh.hazards
}
