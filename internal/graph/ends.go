package graph

import (
	"slices"

	"spotwatch/geo"
	"spotwatch/internal/travel"
	"spotwatch/osm/pbf"
)

// piece is the part of an arc on which a trip starts, finishes, or both.
type piece struct {
	arc              arc
	shape            []pbf.Position
	meters           float32
	starts, finishes bool
}

// snapEnd finds the nearest road that the mode may use, among those that also pass. Nobody boards a ferry on the water.
func (p *profile) snapEnd(point geo.Point, passes func(segment) bool) []roadPoint {
	return p.snap(point, travel.MaxGapMeters, func(s segment) bool {
		a := forward(s)
		return (p.isOpen(a) || p.isOpen(a.reverse())) && passes(s) && !p.class(a).isFerry()
	})
}

func anySegment(segment) bool { return true }

// onIsland reports whether the main network cannot be reached from a start, or a finish from it.
func (p *profile) onIsland(end int, snapped []roadPoint) bool {
	return !slices.ContainsFunc(snapped, func(at roadPoint) bool { return p.connected[end][at.segment]&p.bit != 0 })
}

// leaveIsland moves an end from an island to the main network, if that is near enough.
func (p *profile) leaveIsland(end int, point geo.Point, snapped []roadPoint) []roadPoint {
	if p.onIsland(end, snapped) {
		if moved := p.snapEnd(point, func(s segment) bool { return p.connected[end][s]&p.bit != 0 }); len(moved) > 0 {
			return moved
		}
	}
	return snapped
}

// pieces returns every open way to leave a start and to reach a finish, and to do both along one segment.
func (p *profile) pieces(starts, finishes []roadPoint) (pieces []piece) {
	add := func(a arc, from, to *roadPoint) {
		if p.isOpen(a) {
			shape := p.cut(a, from, to)
			pieces = append(pieces, piece{arc: a, shape: shape, meters: float32(toLine(shape).Length()), starts: from != nil, finishes: to != nil})
		}
	}
	for _, start := range starts {
		a := forward(start.segment)
		add(a, &start, nil)
		add(a.reverse(), &start, nil)
		for _, finish := range finishes {
			if finish.segment != start.segment {
				continue
			}
			ahead := float64(finish.node-start.node) + finish.share - start.share
			if ahead >= 0 {
				add(a, &start, &finish)
			}
			if ahead <= 0 {
				add(a.reverse(), &start, &finish)
			}
		}
	}
	for _, finish := range finishes {
		add(forward(finish.segment), nil, &finish)
		add(forward(finish.segment).reverse(), nil, &finish)
	}
	return pieces
}

// cut returns the nodes of an arc between two points on it. Nil stands for the arc's own tail or head.
func (g *Graph) cut(a arc, from, to *roadPoint) []pbf.Position {
	if a.direction() == 1 {
		shape := g.cut(a.reverse(), to, from)
		slices.Reverse(shape)
		return shape
	}
	nodes := g.shape(a.segment(), nil)
	position := func(at *roadPoint) []pbf.Position {
		return []pbf.Position{pbf.At(geo.Between(nodes[at.node].Point(), nodes[at.node+1].Point(), at.share))}
	}
	var before, after []pbf.Position
	low, high := 0, len(nodes)
	if from != nil {
		before, low = position(from), from.node+1
	}
	if to != nil {
		after, high = position(to), to.node+1
	}
	return slices.Concat(before, nodes[low:max(low, high)], after)
}
