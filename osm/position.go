package osm

import (
	"math"
	"strconv"

	"spotwatch/geo"
)

// position is a point as GeoJSON writes it, longitude first.
type position []float64

func (p position) point() (geo.Point, bool) {
	if len(p) < 2 {
		return geo.Point{}, false
	}
	point := geo.Point{Lat: p[1], Lng: p[0]}
	return point, point.Valid()
}

// degrees writes an angle to about 10 cm. It never uses an exponent, which OSRM cannot read, near the equator.
func degrees(angle float64) string { return strconv.FormatFloat(rounded(angle), 'f', -1, 64) }

func rounded(angle float64) float64 { return math.Round(angle*1e6) / 1e6 }
