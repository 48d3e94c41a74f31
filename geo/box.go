package geo

import (
	"math"

	"spotwatch/internal/i18n"
)

// Box is an area between two meridians and two parallels, edges included. It never crosses the antimeridian.
type Box struct {
	West, South, East, North float64
}

// EmptyBox holds no point. It is where to start when growing a box with [Box.With].
var EmptyBox = Box{West: 180, South: 90, East: -180, North: -90}

// ParseBox reads "west,south,east,north". Its error does not repeat the input.
func ParseBox(text string) (Box, error) {
	n, ok := parseNumbers(text, 4)
	if !ok {
		return Box{}, i18n.M("api.issue.box")
	}
	b := Box{West: n[0], South: n[1], East: n[2], North: n[3]}
	if !b.SouthWest().Valid() || !b.NorthEast().Valid() {
		return Box{}, i18n.M("api.issue.boxRange")
	}
	if b.West > b.East || b.South > b.North {
		return Box{}, i18n.M("api.issue.boxOrder")
	}
	return b, nil
}

// BoxAround returns a box that holds every point within radiusMeters of p.
// Where that circle covers a pole or the antimeridian, the box spans all longitudes.
func BoxAround(p Point, radiusMeters float64) Box {
	const roundingMargin = 1e-9
	reach := radiusMeters/MetersPerDegree + roundingMargin
	b := Box{West: -180, South: max(p.Lat-reach, -90), East: 180, North: min(p.Lat+reach, 90)}
	if b.South == -90 || b.North == 90 {
		return b
	}
	width := math.Asin(math.Sin(reach*radiansPerDegree)/cosDegrees(p.Lat)) / radiansPerDegree
	if math.Abs(p.Lng)+width <= 180 {
		b.West, b.East = p.Lng-width, p.Lng+width
	}
	return b
}

// Contains reports whether p is inside b or on its edge.
func (b Box) Contains(p Point) bool {
	return b.South <= p.Lat && p.Lat <= b.North && b.West <= p.Lng && p.Lng <= b.East
}

// Intersects reports whether b and other share a point.
func (b Box) Intersects(other Box) bool {
	return b.South <= other.North && other.South <= b.North && b.West <= other.East && other.West <= b.East
}

// Union returns the smallest box that holds both.
func (b Box) Union(other Box) Box {
	return Box{min(b.West, other.West), min(b.South, other.South), max(b.East, other.East), max(b.North, other.North)}
}

// With returns the smallest box that holds b and p.
func (b Box) With(p Point) Box { return b.Union(Box{p.Lng, p.Lat, p.Lng, p.Lat}) }

// SouthWest is that corner of b.
func (b Box) SouthWest() Point { return Point{Lat: b.South, Lng: b.West} }

// NorthEast is that corner of b.
func (b Box) NorthEast() Point { return Point{Lat: b.North, Lng: b.East} }

// Center is the middle of b.
func (b Box) Center() Point {
	return Point{Lat: (b.South + b.North) / 2, Lng: (b.West + b.East) / 2}
}

// Array is b in the order of GeoJSON and of every bbox parameter.
func (b Box) Array() [4]float64 { return [4]float64{b.West, b.South, b.East, b.North} }
