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

// cellDegrees makes cells of about a kilometre.
const cellDegrees = 0.01

// network is the built-in roads, and the spots laid over them.
//
// A trip in a crowded city has tens of thousands of spots in reach, and fitting each to the roads again would take most
// of its time. So they are cached by cell. Every trip compares each cell that it uses with the live map's hash of that
// area, which makes a change count at once.
type network struct {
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
	hash    uint64
	hazards []hazard
}

// hazard is what a search needs of a spot.
type hazard struct {
	reach
	circle    graph.Circle
	weight    float64
	timeOfDay spot.TimeOfDay
}

// reach is the circle within which a spot counts.
type reach struct {
	center geo.Point
	meters float64
}

// charge puts the price of every spot that counts for the trip on the corridor.
func (n *network) charge(ctx context.Context, corridor *graph.Corridor, spots *live.Map, trip Trip) error {
	for c := range cellsAround(corridor, BufferMeters) {
		if err := ctx.Err(); err != nil {
			return err
		}
		hazards := n.hazardsIn(c, spots)
		for i := range hazards {
			h := &hazards[i]
			corridor.Charge(&h.circle, h.weight*timeShare(h.timeOfDay, trip.When))
		}
	}
	return nil
}

// cellsAround returns the cells that come within meters of a corridor's roads.
func cellsAround(corridor *graph.Corridor, meters float64) map[cell]bool {
	cells := map[cell]bool{}
	for box := range corridor.Boxes() {
		south, north := geo.BoxAround(geo.Point{Lat: box.South, Lng: box.West}, meters), geo.BoxAround(geo.Point{Lat: box.North, Lng: box.East}, meters)
		low, high := cellOf(geo.Point{Lat: south.South, Lng: south.West}), cellOf(geo.Point{Lat: north.North, Lng: north.East})
		for row := low.row; row <= high.row; row++ {
			for column := low.column; column <= high.column; column++ {
				cells[cell{row, column}] = true
			}
		}
	}
	return cells
}

func (n *network) hazardsIn(c cell, spots *live.Map) []hazard {
	page := spots.List(live.Query{Box: c.box(), Filter: live.Filter{ActiveAt: time.Now()}})
	if page.Len == 0 {
		return nil
	}
	n.mu.RLock()
	old := n.cells[c]
	n.mu.RUnlock()
	if old != nil && old.hash == page.Hash {
		return old.hazards
	}

	// Most changes are votes, which move no circle.
	circles := map[reach]graph.Circle{}
	if old != nil {
		for _, h := range old.hazards {
			circles[h.reach] = h.circle
		}
	}
	fresh := &cellHazards{hash: page.Hash, hazards: make([]hazard, 0, page.Len)}
	for e := range page.All() {
		if cellOf(e.Point()) != c {
			continue
		}
		h := hazard{reach: reach{e.Point(), BufferMeters}, weight: float64(e.Severity), timeOfDay: e.TimeOfDay}
		var known bool
		if h.circle, known = circles[h.reach]; !known {
			h.circle = n.Circle(h.center, h.meters)
		}
		fresh.hazards = append(fresh.hazards, h)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.cells[c] = fresh
	return fresh.hazards
}
