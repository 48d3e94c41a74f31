package geo

import "math"

// Plane is a flat map in metres: an equirectangular projection. Near its origin it is as good as [Distance], and far
// quicker. It does not reach across the antimeridian.
type Plane struct {
	Origin       Point
	MetersPerLng float64
}

// PlaneAt returns the plane that is true at origin.
func PlaneAt(origin Point) Plane { return Plane{origin, MetersPerDegree * cosDegrees(origin.Lat)} }

// Project returns how far p lies east and north of the origin.
func (pl Plane) Project(p Point) (east, north float64) {
	return (p.Lng - pl.Origin.Lng) * pl.MetersPerLng, (p.Lat - pl.Origin.Lat) * MetersPerDegree
}

// SquaredMetersTo is the square of the distance from the origin to p.
func (pl Plane) SquaredMetersTo(p Point) float64 {
	east, north := pl.Project(p)
	return east*east + north*north
}

// MetersTo is the distance from the origin to p.
func (pl Plane) MetersTo(p Point) float64 { return math.Sqrt(pl.SquaredMetersTo(p)) }
