package graph

import (
	"slices"

	"spotwatch/geo"
	"spotwatch/osm/pbf"
)

// Circle is an area that a path can be charged for entering. It belongs to the graph that made it.
type Circle struct {
	center pbf.Position
	radius float64
	// entrances are the arcs that start outside and then meet it. A charge on these alone counts once, however many
	// arcs a path takes inside.
	entrances []arc
}

// marginMeters keeps a path out of a circle by more than the difference between a plane and a sphere.
const marginMeters = 0.1

// Circle finds the roads that lead into a circle. That takes some microseconds, so keep those that are often used.
func (g *Graph) Circle(center geo.Point, radiusMeters float64) Circle {
	c := Circle{center: pbf.At(center), radius: radiusMeters + marginMeters}
	pl, nodes, entrances := planeAt(c.center), make([]pbf.Position, 0, 64), make([]arc, 0, 64)
	for s := range g.segmentsAround(rectOf(geo.BoxAround(center, c.radius))) {
		a := forward(s)
		toTail, toHead := pl.metersTo(g.position(g.tail(a))), pl.metersTo(g.position(g.head(a)))
		switch {
		case toTail <= c.radius && toHead <= c.radius:
		case toHead <= c.radius:
			entrances = append(entrances, a)
		case toTail <= c.radius:
			entrances = append(entrances, a.reverse())
		case toTail+toHead-2*c.radius <= 1.01*float64(g.meters[s]): // else it is too short to reach the circle
			if nodes = g.shape(s, nodes); c.metersTo(nodes) <= c.radius {
				entrances = append(entrances, a, a.reverse())
			}
		}
	}
	c.entrances = slices.Clone(entrances)
	return c
}

// metersTo is the distance from the centre to a line.
func (c *Circle) metersTo(line []pbf.Position) float64 {
	meters, _, _ := planeAt(c.center).nearest(line)
	return meters
}

// Charge makes it cost weight to enter a circle.
func (c *Corridor) Charge(circle *Circle, weight float64) {
	if c.ends[0].isNear(circle) || c.ends[1].isNear(circle) {
		// No path can miss a circle at either end of the trip, so it has no bearing on the choice.
		if min(circle.metersTo(c.ends[0].gap), circle.metersTo(c.ends[1].gap)) <= circle.radius-2*marginMeters {
			return
		}
		for i, piece := range c.pieces {
			if circle.metersTo(piece.shape) <= circle.radius && planeAt(circle.center).metersTo(piece.shape[0]) > circle.radius {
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
	plane  plane          // around that point
	radius float64        // holds the gap and the end's pieces
}

func (t *Trip) newEnd(asked, onRoad geo.Point, isStart bool) tripEnd {
	end := tripEnd{gap: []pbf.Position{pbf.At(asked), pbf.At(onRoad)}, plane: planeAt(pbf.At(asked))}
	for _, piece := range t.pieces {
		if isStart && piece.starts || !isStart && piece.finishes {
			for _, node := range piece.shape {
				end.radius = max(end.radius, end.plane.metersTo(node))
			}
		}
	}
	return end
}

// isNear is a quick test that rules out nearly every circle.
func (e *tripEnd) isNear(c *Circle) bool {
	return e.plane.metersTo(c.center) <= 1.01*(e.radius+c.radius)
}
