// Package tile clusters spots for one square of a web map, and writes the result as GeoJSON or a vector tile.
// It does no I/O.
package tile

import (
	"math"

	"spotwatch/geo"
)

// MaxZoom is the deepest zoom served.
const MaxZoom = 22

const (
	worldBits = 32
	worldSize = 1 << worldBits
)

// ID names a tile in the XYZ scheme. X and Y are below 2^Z.
type ID struct {
	Z, X, Y uint32
}

// At returns the one tile of a zoom that p is in.
func At(p Position, zoom uint32) ID {
	return ID{Z: zoom, X: p.X >> (worldBits - zoom), Y: p.Y >> (worldBits - zoom)}
}

// Corner is the north-west corner of the tile.
func (id ID) Corner() Position {
	return Position{X: id.X << id.sizeBits(), Y: id.Y << id.sizeBits()}
}

// Contains reports whether p is in the tile.
func (id ID) Contains(p Position) bool { return At(p, id.Z) == id }

// sizeBits is the base-2 logarithm of the tile's width, in the units of Position.
func (id ID) sizeBits() uint32 { return worldBits - id.Z }

// Position is a place on the Web Mercator square, in steps of under a centimetre from its north-west corner.
// Whole numbers add up the same in any order, so every replica draws the same clusters.
type Position struct {
	X, Y uint32
}

// Project places p on the square. Points too near a pole for it land on its edge.
func Project(p geo.Point) Position {
	steps := func(share float64) uint32 { return uint32(max(0, min(share*worldSize, worldSize-1))) }
	return Position{
		X: steps(p.Lng/360 + 0.5),
		Y: steps(0.5 - math.Atanh(math.Sin(p.Lat*math.Pi/180))/(2*math.Pi)),
	}
}

// Point undoes [Project], to six decimals.
func (p Position) Point() geo.Point {
	lat := math.Asin(math.Tanh((0.5-float64(p.Y)/worldSize)*2*math.Pi)) * 180 / math.Pi
	return geo.Point{Lat: lat, Lng: (float64(p.X)/worldSize - 0.5) * 360}.Rounded(6)
}
