package graph

import (
	"encoding/binary"
	"math"
	"slices"

	"spotwatch/geo"
	"spotwatch/osm/pbf"
)

// packShape appends the nodes between a segment's ends: their count, then each as its difference from the one before.
func packShape(shapes []byte, nodes []pbf.Position) []byte {
	shapes = binary.AppendUvarint(shapes, uint64(len(nodes)-2))
	for i := 1; i < len(nodes)-1; i++ {
		shapes = binary.AppendVarint(shapes, int64(nodes[i].Lat-nodes[i-1].Lat))
		shapes = binary.AppendVarint(shapes, int64(nodes[i].Lng-nodes[i-1].Lng))
	}
	return shapes
}

// shape returns every node of a segment, ends included, in the memory of buffer.
func (g *Graph) shape(s segment, buffer []pbf.Position) []pbf.Position {
	at := g.position(g.tail(forward(s)))
	nodes, packed := buffer[:0], g.shapes[g.shapeStart[s]:]
	nodes = append(nodes, at)
	count, n := binary.Uvarint(packed)
	for range count {
		packed = packed[n:]
		north, used := binary.Varint(packed)
		packed = packed[used:]
		var east int64
		east, n = binary.Varint(packed)
		at = pbf.Position{Lat: at.Lat + int32(north), Lng: at.Lng + int32(east)}
		nodes = append(nodes, at)
	}
	return append(nodes, g.position(g.head(forward(s))))
}

// line returns every node of an arc, in the order of travel.
func (g *Graph) line(a arc) geo.Line {
	line := toLine(g.shape(a.segment(), make([]pbf.Position, 0, 32)))
	if a.direction() == 1 {
		slices.Reverse(line)
	}
	return line
}

func toLine(nodes []pbf.Position) geo.Line {
	line := make(geo.Line, len(nodes))
	for i, node := range nodes {
		line[i] = node.Point()
	}
	return line
}

// nearest finds the point of a line that is nearest to pl's origin. It lies that share of the way from nodes[i] to the next.
func nearest(pl geo.Plane, nodes []pbf.Position) (meters float64, i int, share float64) {
	least := math.Inf(1)
	x, y := pl.Project(nodes[0].Point())
	for k, node := range nodes[1:] {
		nextX, nextY := pl.Project(node.Point())
		dx, dy, t := nextX-x, nextY-y, 0.0
		if squared := dx*dx + dy*dy; squared > 0 {
			t = max(0, min(1, -(x*dx+y*dy)/squared))
		}
		if squared := (x+t*dx)*(x+t*dx) + (y+t*dy)*(y+t*dy); squared < least {
			least, i, share = squared, k, t
		}
		x, y = nextX, nextY
	}
	return math.Sqrt(least), i, share
}

// bearing is the direction in which a line sets out, in 256ths of a turn. It looks past the kinks at a junction's mouth.
func bearing(nodes []pbf.Position) uint8 {
	const lookAheadMeters = 12
	pl, ahead := geo.PlaneAt(nodes[0].Point()), 1
	for ahead < len(nodes)-1 && pl.MetersTo(nodes[ahead].Point()) < lookAheadMeters {
		ahead++
	}
	return uint8(int(math.Round(math.Atan2(pl.Project(nodes[ahead].Point())) / math.Pi * 128)))
}
