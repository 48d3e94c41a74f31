package graph

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"iter"
	"math"
	"slices"

	"spotwatch/geo"
	"spotwatch/osm/pbf"
)

var (
	// ErrNoRoads means that no road lies within the builder's bounds.
	ErrNoRoads = errors.New("the extract has no roads in the region")
	// ErrTooLarge means that the roads outgrow the graph's 32-bit numbers, as a continent's may.
	ErrTooLarge = errors.New("the region has too many roads; use a smaller region or extract")
)

// Builder makes a graph from two passes over an extract: give it every way and relation, and then every node.
// In that order it need not hold the nodes that no road uses, which are most of them.
type Builder struct {
	bounds geo.Box

	ways         []way
	nodeRefs     []byte // each way's node ids, as differences
	refCount     int
	roads        interner[road]
	names        interner[string]
	restrictions []restrictionRelation

	nodes *nodeTable // nil until the first node
}

// way is a way that some mode may use.
type way struct {
	id         int64
	road, name uint32
	firstRef   int
}

// NewBuilder starts a graph of the roads within bounds.
func NewBuilder(bounds geo.Box) *Builder {
	b := &Builder{bounds: bounds}
	b.names.id("")
	return b
}

// Way takes a way of the first pass.
func (b *Builder) Way(w *pbf.Way) {
	r, ok := readRoad(w.Tags)
	if !ok || len(w.Nodes) < 2 {
		return
	}
	name := cmp.Or(w.Tags.Get("name"), w.Tags.Get("ref"))
	b.ways = append(b.ways, way{id: w.ID, road: b.roads.id(r), name: b.names.id(name), firstRef: len(b.nodeRefs)})
	b.nodeRefs, b.refCount = binary.AppendUvarint(b.nodeRefs, uint64(len(w.Nodes))), b.refCount+len(w.Nodes)
	var last int64
	for _, id := range w.Nodes {
		b.nodeRefs, last = binary.AppendVarint(b.nodeRefs, id-last), id
	}
}

// Relation takes a relation of the first pass.
func (b *Builder) Relation(r *pbf.Relation) {
	b.restrictions = append(b.restrictions, readRestrictions(r)...)
}

// Node takes a node of the second pass.
func (b *Builder) Node(n *pbf.Node) {
	if b.nodes == nil {
		ids := make([]int64, 0, b.refCount)
		for _, w := range b.ways {
			ids = slices.AppendSeq(ids, b.nodeIDs(w))
		}
		b.nodes = newNodeTable(ids)
	}
	if b.bounds.Contains(n.Point()) {
		b.nodes.locate(n)
	}
}

func (b *Builder) nodeIDs(w way) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		packed := b.nodeRefs[w.firstRef:]
		count, n := binary.Uvarint(packed)
		var id, delta int64
		for range count {
			packed = packed[n:]
			delta, n = binary.Varint(packed)
			if id += delta; !yield(id) {
				return
			}
		}
	}
}

// rawSegment is a segment before it and its junctions are numbered.
type rawSegment struct {
	ends       [2]uint32 // in the node table
	way        uint32
	meters     float32
	shapeStart uint32
	bearings   [2]uint8
}

// Build returns the graph, or ErrNoRoads, ErrTooLarge or the context's error. The builder cannot be used again.
func (b *Builder) Build(ctx context.Context) (*Graph, error) {
	if b.nodes == nil {
		return nil, ErrNoRoads
	}
	g := new(Graph)
	segments := b.splitWays(g)
	switch {
	case len(segments) == 0:
		return nil, ErrNoRoads
	case b.refCount > math.MaxInt32/8:
		return nil, ErrTooLarge
	case ctx.Err() != nil:
		return nil, ctx.Err()
	}
	junctionOf := b.numberJunctions(g, segments)
	wayIDs, err := b.numberSegments(g, segments, junctionOf)
	if err != nil {
		return nil, err
	}
	for _, name := range b.names.values {
		g.nameStart, g.names = append(g.nameStart, uint32(len(g.names))), append(g.names, name...)
	}
	g.nameStart = append(g.nameStart, uint32(len(g.names)))

	g.index()
	g.restrictions = resolveRestrictions(g, b.restrictions, wayIDs, func(nodeID int64) (junction, bool) {
		node, ok := b.nodes.find(nodeID)
		j, isJunction := junctionOf[node]
		return j, ok && isJunction
	})
	*b = Builder{} // frees the nodes before the next step takes its own memory
	g.indexRestrictions()
	return g, g.markConnected(ctx)
}

// splitWays cuts each way at its junctions, and drops the parts whose nodes are missing or out of bounds.
func (b *Builder) splitWays(g *Graph) (segments []rawSegment) {
	var (
		shape       []pbf.Position
		first, last uint32
	)
	finish := func(way int) {
		if len(shape) >= 2 {
			raw := rawSegment{ends: [2]uint32{first, last}, way: uint32(way), meters: float32(toLine(shape).Length()), shapeStart: uint32(len(g.shapes))}
			g.shapes, raw.bearings[0] = packShape(g.shapes, shape), bearing(shape)
			slices.Reverse(shape)
			raw.bearings[1] = bearing(shape)
			segments = append(segments, raw)
		}
		shape = shape[:0]
	}
	for i, w := range b.ways {
		for id := range b.nodeIDs(w) {
			node, _ := b.nodes.find(id)
			flags, position := b.nodes.flags[node], b.nodes.positions[node]
			if flags&located == 0 {
				finish(i)
				continue
			}
			if len(shape) > 0 && node == last {
				continue
			}
			if last = node; len(shape) > 0 && flags&(shared|everyone) != 0 {
				shape = append(shape, position)
				finish(i)
			}
			if len(shape) == 0 {
				first = node
			}
			shape = append(shape, position)
		}
		finish(i)
	}
	return segments
}

// numberJunctions stores the junctions, and returns their numbers by their index in the node table.
func (b *Builder) numberJunctions(g *Graph, segments []rawSegment) map[uint32]junction {
	nodes := make([]uint32, 0, 2*len(segments))
	for _, raw := range segments {
		nodes = append(nodes, raw.ends[:]...)
	}
	slices.Sort(nodes)
	nodes = slices.Compact(nodes)
	b.bounds = geo.EmptyBox // the roads may fill only a corner of the region
	for _, node := range nodes {
		b.bounds = b.bounds.With(b.nodes.point(node))
	}

	junctionOf := make(map[uint32]junction, len(nodes))
	g.lats, g.lngs, g.barriers = make([]int32, len(nodes)), make([]int32, len(nodes)), make([]modeSet, len(nodes))
	for j, i := range hilbertOrder(len(nodes), b.bounds, func(i int) geo.Point { return b.nodes.point(nodes[i]) }) {
		node := nodes[i]
		junctionOf[node] = junction(j)
		g.lats[j], g.lngs[j], g.barriers[j] = b.nodes.positions[node].Lat, b.nodes.positions[node].Lng, b.nodes.flags[node]&everyone
	}
	return junctionOf
}

// numberSegments stores the segments, and returns the id of each one's way.
func (b *Builder) numberSegments(g *Graph, segments []rawSegment, junctionOf map[uint32]junction) (wayIDs []int64, err error) {
	middle := func(i int) geo.Point {
		return geo.EmptyBox.With(b.nodes.point(segments[i].ends[0])).With(b.nodes.point(segments[i].ends[1])).Center()
	}
	wayMeters, streets := make([]float64, len(b.ways)), density{}
	for i, raw := range segments {
		wayMeters[raw.way] += float64(raw.meters)
		if r := &b.roads.values[b.ways[raw.way].road]; classes[r.class].rank >= streetRank && !classes[r.class].isFerry() {
			streets.add(middle(i), float64(raw.meters))
		}
	}
	builtUp := streets.builtUpCells()

	count := len(segments)
	g.tails, g.bearings = make([]junction, 0, 2*count), make([]uint8, 0, 2*count)
	g.meters, g.kindIDs, g.nameIDs, g.shapeStart = make([]float32, count), make([]uint16, count), make([]uint32, count), make([]uint32, count)
	wayIDs = make([]int64, count)
	var kinds interner[kind]
	for s, i := range hilbertOrder(count, b.bounds, middle) {
		raw, at := &segments[i], middle(int(i))
		w := &b.ways[raw.way]
		k := b.roads.values[w.road].kind(surroundings{at: at, builtUp: builtUp[cellOf(at)], wayMeters: wayMeters[raw.way]})
		g.tails, g.bearings = append(g.tails, junctionOf[raw.ends[0]], junctionOf[raw.ends[1]]), append(g.bearings, raw.bearings[:]...)
		g.meters[s], g.kindIDs[s], g.nameIDs[s], g.shapeStart[s], wayIDs[s] = raw.meters, uint16(kinds.id(k)), w.name, raw.shapeStart, w.id
	}
	if g.kinds = kinds.values; len(g.kinds) > math.MaxUint16 {
		return nil, ErrTooLarge
	}
	return wayIDs, nil
}

// interner numbers distinct values from 0.
type interner[T comparable] struct {
	values []T
	ids    map[T]uint32
}

func (in *interner[T]) id(value T) uint32 {
	id, known := in.ids[value]
	if !known {
		if in.ids == nil {
			in.ids = map[T]uint32{}
		}
		id = uint32(len(in.values))
		in.ids[value], in.values = id, append(in.values, value)
	}
	return id
}
