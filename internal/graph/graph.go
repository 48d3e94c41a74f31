// Package graph is a road network in memory, and the search for routes on it. It does no I/O and knows nothing of spots.
//
// A junction is where roads meet or end, or where a barrier stands. A segment is the road between two junctions, and an
// arc is a segment in one direction. All are numbered along a Hilbert curve, so that neighbours on the ground are
// neighbours in memory, and kept in flat arrays that cost the garbage collector nothing.
package graph

import (
	"spotwatch/geo"
	"spotwatch/osm/pbf"
)

type (
	junction = uint32
	segment  = uint32
)

// arc is twice its segment's number, plus 1 if it runs against the order of the way's nodes.
type arc uint32

func forward(s segment) arc { return arc(2 * s) }

func (a arc) segment() segment { return segment(a / 2) }
func (a arc) direction() int   { return int(a % 2) }
func (a arc) reverse() arc     { return a ^ 1 }

// Graph is a road network. It never changes, and is safe for concurrent use.
type Graph struct {
	stored

	// The rest is worked out from what is stored.
	exits        []arc // grouped by the junction that they leave
	firstExit    []uint32
	junctionInfo []junctionInfo // by junction
	turns        restrictedTurns
	tree         tree
	profiles     [modeCount]profile
}

// stored is the part of a graph that Encode writes.
type stored struct {
	// By junction.
	lats, lngs []int32
	barriers   []modeSet // the modes that cannot pass

	// By arc.
	tails    []junction
	bearings []uint8 // on leaving the tail, in 256ths of a turn clockwise from north

	// By segment.
	meters     []float32
	kindIDs    []uint16
	nameIDs    []uint32
	shapeStart []uint32
	connected  [2][]modeSet // by atStart and atFinish: the modes for which it is joined to a main network

	kinds        []kind
	shapes       []byte
	names        []byte
	nameStart    []uint32 // has one entry more than there are names; name 0 is empty
	restrictions []uint32 // for each: its modes, the number of its arcs, and those arcs
}

// junctionInfo is what a turn at a junction needs to know of it.
type junctionInfo struct {
	topRank    uint8 // of the most important road there
	restricted bool  // some turn restriction passes through it
}

// index works out everything but the stored part. The turn restrictions need the exits, so they follow separately.
func (g *Graph) index() {
	junctions := len(g.lats)
	g.firstExit, g.junctionInfo = make([]uint32, junctions+1), make([]junctionInfo, junctions)
	for a, tail := range g.tails {
		g.firstExit[tail]++
		g.junctionInfo[tail].topRank = max(g.junctionInfo[tail].topRank, g.class(arc(a)).rank)
	}
	for j := range junctions {
		g.firstExit[j+1] += g.firstExit[j]
	}
	g.exits = make([]arc, len(g.tails))
	for a, tail := range g.tails {
		g.firstExit[tail]--
		g.exits[g.firstExit[tail]] = arc(a)
	}
	g.tree = newTree(g)
	for m := range g.profiles {
		g.profiles[m] = newProfile(g, mode(m))
	}
}

func (g *Graph) tail(a arc) junction { return g.tails[a] }
func (g *Graph) head(a arc) junction { return g.tails[a.reverse()] }
func (g *Graph) kind(a arc) *kind    { return &g.kinds[g.kindIDs[a.segment()]] }
func (g *Graph) class(a arc) *class  { return &classes[g.kind(a).Class] }

// exitsOf returns every arc that leaves j, open or not.
func (g *Graph) exitsOf(j junction) []arc { return g.exits[g.firstExit[j]:g.firstExit[j+1]] }

func (g *Graph) position(j junction) pbf.Position {
	return pbf.Position{Lat: g.lats[j], Lng: g.lngs[j]}
}

func (g *Graph) point(j junction) geo.Point { return g.position(j).Point() }

func (g *Graph) name(s segment) string {
	id := g.nameIDs[s]
	return string(g.names[g.nameStart[id]:g.nameStart[id+1]])
}

// Stats is the size of a graph.
type Stats struct {
	Junctions, Segments int
	Kilometers          float64
}

// Stats measures g.
func (g *Graph) Stats() Stats {
	stats := Stats{Junctions: len(g.lats), Segments: len(g.meters)}
	for _, meters := range g.meters {
		stats.Kilometers += float64(meters) / 1000
	}
	return stats
}
