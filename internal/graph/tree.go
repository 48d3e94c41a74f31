package graph

import (
	"iter"
	"math"
	"slices"

	"spotwatch/geo"
	"spotwatch/osm/pbf"
)

// rect is a box in the units of pbf.Position.
type rect struct {
	low, high pbf.Position
}

var emptyRect = rect{low: pbf.Position{Lat: math.MaxInt32, Lng: math.MaxInt32}, high: pbf.Position{Lat: math.MinInt32, Lng: math.MinInt32}}

func rectOf(b geo.Box) rect {
	return rect{low: pbf.At(geo.Point{Lat: b.South, Lng: b.West}), high: pbf.At(geo.Point{Lat: b.North, Lng: b.East})}
}

func (r rect) degrees() geo.Box {
	low, high := r.low.Point(), r.high.Point()
	return geo.Box{West: low.Lng, South: low.Lat, East: high.Lng, North: high.Lat}
}

// with returns the smallest rect that holds r and the nodes.
func (r rect) with(nodes ...pbf.Position) rect {
	for _, p := range nodes {
		r.low = pbf.Position{Lat: min(r.low.Lat, p.Lat), Lng: min(r.low.Lng, p.Lng)}
		r.high = pbf.Position{Lat: max(r.high.Lat, p.Lat), Lng: max(r.high.Lng, p.Lng)}
	}
	return r
}

func (r rect) meets(other rect) bool {
	return r.low.Lat <= other.high.Lat && other.low.Lat <= r.high.Lat && r.low.Lng <= other.high.Lng && other.low.Lng <= r.high.Lng
}

func (r rect) contains(p pbf.Position) bool { return r.meets(rect{p, p}) }

// fanout is the number of segments in a leaf of the tree, and of children under any other node.
const fanout = 16

// tree is a packed R-tree. Level 0 has a box for each run of segments, and the last level has the root alone.
type tree [][]rect

func newTree(g *Graph) tree {
	leaves := slices.Repeat([]rect{emptyRect}, (len(g.meters)+fanout-1)/fanout)
	var nodes []pbf.Position
	for s := range g.meters {
		nodes = g.shape(segment(s), nodes)
		leaves[s/fanout] = leaves[s/fanout].with(nodes...)
	}
	t := tree{leaves}
	for len(t[len(t)-1]) > 1 {
		var parents []rect
		for children := range slices.Chunk(t[len(t)-1], fanout) {
			parent := emptyRect
			for _, child := range children {
				parent = parent.with(child.low, child.high)
			}
			parents = append(parents, parent)
		}
		t = append(t, parents)
	}
	return t
}

func (t tree) bounds() rect { return t[len(t)-1][0] }

// segmentsAround yields every segment that meets the area, among some of their neighbours.
func (g *Graph) segmentsAround(area rect) iter.Seq[segment] {
	return func(yield func(segment) bool) { g.descend(len(g.tree)-1, 0, area, yield) }
}

func (g *Graph) descend(level, first int, area rect, yield func(segment) bool) bool {
	boxes := g.tree[level]
	for i := first; i < min(first+fanout, len(boxes)); i++ {
		switch {
		case !boxes[i].meets(area):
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

// hilbertOrder returns the numbers below count, sorted by the place of their positions along a Hilbert curve over area.
func hilbertOrder(count int, area rect, position func(i int) pbf.Position) []uint32 {
	const side = 1 << 16
	span := max(int64(area.high.Lat)-int64(area.low.Lat), int64(area.high.Lng)-int64(area.low.Lng)) + 1
	keys := make([]uint64, count)
	for i := range keys {
		p := position(i)
		x, y := (int64(p.Lng)-int64(area.low.Lng))*side/span, (int64(p.Lat)-int64(area.low.Lat))*side/span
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
