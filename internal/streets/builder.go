package streets

import (
	"math"
	"math/rand/v2"

	"spotwatch/geo"
	"spotwatch/osm/pbf"
)

// Real ids are sparse and do not fit in 32 bits. Ours are the same, so that a reader cannot come to rely on less.
const (
	firstNodeID = 5_000_000_000
	nodeIDStep  = 173
)

type node struct {
	id int64
	geo.Point
}

// tags holds keys and values in turn.
type tags []string

func (t tags) pairs() (pairs pbf.Tags) {
	for i := 0; i < len(t); i += 2 {
		pairs = append(pairs, pbf.Tag{Key: t[i], Value: t[i+1]})
	}
	return pairs
}

func (t tags) get(key string) string { return t.pairs().Get(key) }

// restriction forbids the right turn from one way to another at a node.
type restriction struct{ fromWay, viaNode, toWay int64 }

// output receives a map's elements as they are generated.
type output struct {
	node func(node, tags)
	way  func(id int64, nodes []node, t tags)
}

// builder numbers new elements and sends them to its output.
type builder struct {
	random
	out          output
	nodes, ways  int64
	restrictions []restriction
}

func (b *builder) addNode(p geo.Point, t ...string) node {
	b.nodes++
	n := node{id: firstNodeID + b.nodes*nodeIDStep, Point: pbf.At(p).Point()}
	b.out.node(n, t)
	return n
}

func (b *builder) addWay(nodes []node, t tags) int64 {
	b.ways++
	b.out.way(b.ways, nodes, t)
	return b.ways
}

// curveTo extends path to end, through that many new nodes on a gentle curve.
func (b *builder) curveTo(path []node, end node, shapeNodes int) []node {
	start := path[len(path)-1]
	bow, wiggle := b.around(0.06), b.around(0.025)
	for i := range shapeNodes {
		share := float64(i+1) / float64(shapeNodes+1)
		aside := bow*math.Sin(math.Pi*share) + wiggle*math.Sin(2*math.Pi*share)
		p := geo.Between(start.Point, end.Point, share)
		path = append(path, b.addNode(geo.Point{Lat: p.Lat + aside*(end.Lng-start.Lng), Lng: p.Lng - aside*(end.Lat-start.Lat)}))
	}
	return append(path, end)
}

type random struct{ *rand.Rand }

func (r random) chance(probability float64) bool   { return r.Float64() < probability }
func (r random) between(low, high float64) float64 { return low + r.Float64()*(high-low) }
func (r random) around(limit float64) float64      { return r.between(-limit, limit) }
func (r random) pick(choices ...string) string     { return choices[r.IntN(len(choices))] }
