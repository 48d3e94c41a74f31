package graph

import (
	"slices"

	"spotwatch/geo"
	"spotwatch/osm/pbf"
)

// Circle is an area that a path can be charged for entering. It belongs to the graph that made it.
type Circle struct {
	Center       geo.Point
	RadiusMeters float64
	// entrances are the arcs that start outside and then meet it. A charge on these alone counts once, however many
	// arcs a path takes inside.
	entrances []arc
}

// marginMeters keeps a path out of a circle by more than the difference between a plane and a sphere.
const marginMeters = 0.1

// Circle finds the roads that lead into a circle. That takes some microseconds, so keep those that are often used.
func (g *Graph) Circle(center geo.Point, radiusMeters float64) Circle {
	pl, radius := geo.PlaneAt(center), radiusMeters+marginMeters
	nodes, entrances := make([]pbf.Position, 0, 64), make([]arc, 0, 64)
	for s := range g.segmentsAround(geo.BoxAround(center, radius)) {
		a := forward(s)
		toTail, toHead := pl.MetersTo(g.point(g.tail(a))), pl.MetersTo(g.point(g.head(a)))
		switch {
		case toTail <= radius && toHead <= radius:
		case toHead <= radius:
			entrances = append(entrances, a)
		case toTail <= radius:
			entrances = append(entrances, a.reverse())
		case toTail+toHead-2*radius <= 1.01*float64(g.meters[s]): // else it is too short to reach the circle
			if nodes = g.shape(s, nodes); metersToLine(pl, nodes) <= radius {
				entrances = append(entrances, a, a.reverse())
			}
		}
	}
	return Circle{Center: center, RadiusMeters: radiusMeters, entrances: slices.Clone(entrances)}
}

// metersToLine is the distance from pl's origin to a line.
func metersToLine(pl geo.Plane, line []pbf.Position) float64 {
	meters, _, _ := nearest(pl, line)
	return meters
}

// Charge makes it cost weight to enter a circle.
func (c *Corridor) Charge(circle *Circle, weight float64) {
	if c.ends[0].isNear(circle) || c.ends[1].isNear(circle) {
		pl, radius := geo.PlaneAt(circle.Center), circle.RadiusMeters+marginMeters
		// No path can miss a circle at either end of the trip, so it has no bearing on the choice.
		if min(metersToLine(pl, c.ends[0].gap), metersToLine(pl, c.ends[1].gap)) <= radius-2*marginMeters {
			return
		}
		for i, piece := range c.pieces {
			if metersToLine(pl, piece.shape) <= radius && pl.MetersTo(piece.shape[0].Point()) > radius {
				c.pieceWeights[i] += float32(weight)
			}
		}
	}
	for _, a := range circle.entrances {
		*c.arcWeights.at(uint32(a)) += float32(weight)
	}
}

// weight is the sum of the charges for the arc or piece of a label.
func (c *Corridor) weight(l uint32) float32 {
	if int(l) < len(c.pieces) {
		return c.pieceWeights[l]
	}
	return c.arcWeights.get(uint32(c.arcOf(c.labels[l].state)))
}

// tripEnd is the surroundings of a trip's start or finish.
type tripEnd struct {
	gap    []pbf.Position // from the point that was asked for to the road
	plane  geo.Plane      // around that point
	radius float64        // holds the gap and the end's pieces
}

func (t *Trip) newEnd(asked, onRoad geo.Point, isStart bool) tripEnd {
	end := tripEnd{gap: []pbf.Position{pbf.At(asked), pbf.At(onRoad)}, plane: geo.PlaneAt(asked)}
	for _, piece := range t.pieces {
		if isStart && piece.starts || !isStart && piece.finishes {
			for _, node := range piece.shape {
				end.radius = max(end.radius, end.plane.MetersTo(node.Point()))
			}
		}
	}
	return end
}

// isNear is a quick test that rules out nearly every circle.
func (e *tripEnd) isNear(c *Circle) bool {
	return e.plane.MetersTo(c.Center) <= 1.01*(e.radius+c.RadiusMeters+marginMeters)
}
