package graph

import (
	"context"
	"iter"
	"slices"
	"sync"

	"spotwatch/geo"
	"spotwatch/osm/pbf"
)

// Hazard is a circle that costs its weight to enter.
type Hazard struct {
	Center       geo.Point
	RadiusMeters float64
	Weight       float64
}

// circle is a hazard's geometry, small enough to be a key.
type circle struct {
	center pbf.Position
	radius float32
}

// marginMeters keeps a path out of a circle by more than the difference between a plane and a sphere.
const marginMeters = 0.1

func (h Hazard) circle() circle {
	return circle{center: pbf.At(h.Center), radius: float32(h.RadiusMeters + marginMeters)}
}

// enters reports whether a line starts outside the circle and then meets it.
func (c circle) enters(shape []pbf.Position) bool {
	pl := planeAt(c.center)
	meters, _, _ := pl.nearest(shape)
	return meters <= float64(c.radius) && pl.metersTo(shape[0]) > float64(c.radius)
}

// findEntrances returns the arcs that enter c. Charging a hazard on these alone counts it once, however many arcs
// a path then takes inside.
func (g *Graph) findEntrances(c circle) (entrances []arc) {
	pl, radius := planeAt(c.center), float64(c.radius)
	nodes := make([]pbf.Position, 0, 64)
	for s := range g.segmentsAround(rectOf(geo.BoxAround(c.center.Point(), radius))) {
		a := forward(s)
		toTail, toHead := pl.metersTo(g.position(g.tail(a))), pl.metersTo(g.position(g.head(a)))
		switch {
		case toTail <= radius && toHead <= radius:
		case toHead <= radius:
			entrances = append(entrances, a)
		case toTail <= radius:
			entrances = append(entrances, a.reverse())
		case toTail+toHead-2*radius <= 1.01*float64(g.meters[s]): // or it is too short to reach the circle and come back
			if nodes = g.shape(s, nodes); c.enters(nodes) {
				entrances = append(entrances, a, a.reverse())
			}
		}
	}
	return entrances
}

// maxCachedArcs bounds the entrance cache to about 50 MB, counting entryArcs for the map's own part of each entry.
const maxCachedArcs, entryArcs = 12_000_000, 20

// entranceCache remembers the entrances of circles. They are plain geometry, so nothing ever makes an entry wrong:
// weights are asked for afresh on every trip.
type entranceCache struct {
	mu      sync.RWMutex
	circles map[circle][]arc
	size    int
}

func (g *Graph) entrancesOf(c circle) []arc {
	cache := &g.entrances
	cache.mu.RLock()
	entrances, known := cache.circles[c]
	cache.mu.RUnlock()
	if known {
		return entrances
	}

	entrances = slices.Clone(g.findEntrances(c))
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.size += entryArcs + len(entrances); cache.circles == nil || cache.size > maxCachedArcs {
		cache.circles, cache.size = map[circle][]arc{}, 0
	}
	cache.circles[c] = entrances
	return entrances
}

// charge works out each label's exposure.
func (c *Corridor) charge(ctx context.Context, hazards iter.Seq[Hazard]) error {
	c.exposures = make([]float32, len(c.labels))
	byArc := newSparse[float32](len(c.tails), 0)
	ends := c.newEnds()
	count := 0
	for hazard := range hazards {
		if count++; count%checkEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		circle, weight := hazard.circle(), float32(hazard.Weight)
		if ends.mayMeet(circle) {
			// No path can miss a hazard at either end, so it has no bearing on the choice.
			if ends.meet(circle) {
				continue
			}
			for i, piece := range c.pieces {
				if circle.enters(piece.shape) {
					c.exposures[i] += weight
				}
			}
		}
		for _, a := range c.entrancesOf(circle) {
			*byArc.at(uint32(a)) += weight
		}
	}
	for l := len(c.pieces); l < len(c.labels); l++ {
		c.exposures[l] = byArc.get(uint32(c.arcOf(c.labels[l].state)))
	}
	return nil
}

// ends is the surroundings of a trip's start and finish.
type ends [2]struct {
	gap   []pbf.Position // from the point that was asked for to the road
	plane plane
	reach float64 // how far the gap and the pieces go from the plane's origin
}

func (t *Trip) newEnds() *ends {
	var e ends
	line := t.Quickest.Line
	e[0].gap, e[1].gap = []pbf.Position{pbf.At(t.from), pbf.At(line[0])}, []pbf.Position{pbf.At(t.to), pbf.At(line[len(line)-1])}
	for i := range e {
		end := &e[i]
		end.plane = planeAt(end.gap[1])
		end.reach = end.plane.metersTo(end.gap[0])
		for _, piece := range t.pieces {
			if piece.starts == (i == 0) {
				end.reach = max(end.reach, float64(piece.meters)+2*end.plane.metersTo(end.gap[0]))
			}
		}
	}
	return &e
}

// mayMeet is a quick test, which is false of nearly every hazard.
func (e *ends) mayMeet(c circle) bool {
	for i := range e {
		if e[i].plane.metersTo(c.center) <= 1.01*(e[i].reach+float64(c.radius))+1 {
			return true
		}
	}
	return false
}

// meet reports whether c holds the start, the finish, or part of the gap between either and the road.
func (e *ends) meet(c circle) bool {
	pl := planeAt(c.center)
	fromStart, _, _ := pl.nearest(e[0].gap)
	fromFinish, _, _ := pl.nearest(e[1].gap)
	return min(fromStart, fromFinish) <= float64(c.radius)-2*marginMeters
}
