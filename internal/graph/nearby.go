package graph

import (
	"cmp"
	"slices"

	"spotwatch/geo"
	"spotwatch/osm/pbf"
)

// RoadName returns the name of the nearest road that has one, or "" if none is within that distance of p.
func (g *Graph) RoadName(p geo.Point, withinMeters float64) string {
	found := g.snap(p, withinMeters, func(s segment) bool { return g.nameIDs[s] != 0 && !g.class(forward(s)).isFerry() })
	if len(found) == 0 {
		return ""
	}
	return g.name(found[0].segment)
}

// roadPoint is a point on a segment, that share of the way from one of its nodes to the next.
type roadPoint struct {
	segment   segment
	node      int
	share     float64
	gapMeters float64 // from the point that was snapped
}

// tieMeters makes a point at a junction belong to all the roads there, though its coordinates were rounded.
const tieMeters = 0.2

// snap returns the nearest point to p on any wanted segment, and then those of other segments that are as near.
func (g *Graph) snap(p geo.Point, withinMeters float64, wanted func(segment) bool) []roadPoint {
	const firstMeters, growth = 60, 4
	var (
		pl    = geo.PlaneAt(p)
		nodes []pbf.Position
		found []roadPoint
	)
	for radius := min(firstMeters, withinMeters); ; radius = min(growth*radius, withinMeters) {
		found = found[:0]
		for s := range g.segmentsAround(geo.BoxAround(p, radius+tieMeters)) {
			if !wanted(s) {
				continue
			}
			nodes = g.shape(s, nodes)
			if meters, node, share := nearest(pl, nodes); meters <= radius+tieMeters {
				found = append(found, roadPoint{segment: s, node: node, share: share, gapMeters: meters})
			}
		}
		slices.SortStableFunc(found, func(a, b roadPoint) int { return cmp.Compare(a.gapMeters, b.gapMeters) })
		if len(found) > 0 && found[0].gapMeters <= radius {
			farthest := found[0].gapMeters + tieMeters
			return slices.DeleteFunc(found, func(other roadPoint) bool { return other.gapMeters > farthest })
		}
		if radius == withinMeters {
			return nil
		}
	}
}
