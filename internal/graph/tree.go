package graph

import (
	"iter"
	"slices"

	"spotwatch/geo"
	"spotwatch/osm/pbf"
)

// fanout is the number of segments in a leaf of the tree, and of children under any other node.
const fanout = 16

// tree is a packed R-tree. Level 0 has a box for each run of segments, and the last level has the root alone.
type tree [][]geo.Box

func newTree(g *Graph) tree {
	leaves := slices.Repeat([]geo.Box{geo.EmptyBox}, (len(g.meters)+fanout-1)/fanout)
	var nodes []pbf.Position
	for s := range g.meters {
		nodes = g.shape(segment(s), nodes)
		for _, node := range nodes {
			leaves[s/fanout] = leaves[s/fanout].With(node.Point())
		}
	}
	t := tree{leaves}
	for len(t[len(t)-1]) > 1 {
		var parents []geo.Box
		for children := range slices.Chunk(t[len(t)-1], fanout) {
			parent := geo.EmptyBox
			for _, child := range children {
				parent = parent.Union(child)
			}
			parents = append(parents, parent)
		}
		t = append(t, parents)
	}
	return t
}

func (t tree) bounds() geo.Box { return t[len(t)-1][0] }

// segmentsAround yields every segment that meets the area, among some of their neighbours.
func (g *Graph) segmentsAround(area geo.Box) iter.Seq[segment] {
	return func(yield func(segment) bool) { g.descend(len(g.tree)-1, 0, area, yield) }
}

func (g *Graph) descend(level, first int, area geo.Box, yield func(segment) bool) bool {
	boxes := g.tree[level]
	for i := first; i < min(first+fanout, len(boxes)); i++ {
		switch {
		case !boxes[i].Intersects(area):
		case level > 0:
			if !g.descend(level-1, i*fanout, area, yield) {
				return false
			}
		default:
			for s := i * fanout; s < min((i+1)*fanout, len(g.meters)); s++ {
				if !yield(segment(s)) {
					return false
				}
			}
		}
	}
	return true
}

// hilbertOrder returns the numbers below count, sorted by their positions along a Hilbert curve over area.
func hilbertOrder(count int, area geo.Box, position func(i int) geo.Point) []uint32 {
	const side = 1 << 16
	step := max(area.North-area.South, area.East-area.West, 1/pbf.UnitsPerDegree) / (side - 1)
	keys := make([]uint64, count)
	for i := range keys {
		p := position(i)
		x, y := int64((p.Lng-area.West)/step), int64((p.Lat-area.South)/step)
		var place int64
		for half := int64(side / 2); half > 0; half /= 2 {
			east, north := x/half%2, y/half%2
			place += half * half * (3*east ^ north)
			if north == 0 && east == 1 {
				x, y = side-1-y, side-1-x
			} else if north == 0 {
				x, y = y, x
			}
		}
		keys[i] = uint64(place)<<32 | uint64(i)
	}
	slices.Sort(keys)
	order := make([]uint32, count)
	for i, key := range keys {
		order[i] = uint32(key)
	}
	return order
}
