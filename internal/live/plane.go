package live

import (
	"math"

	"spotwatch/geo"
)

// plane is an equirectangular projection of the land beside a line, in degrees of latitude. No distance on it is longer than on the
// Earth, so it can rule spots out without trigonometry, and never rules out a true danger.
type plane struct {
	lngScale float64 // the width of a degree of longitude where it is narrowest
}

// segment runs from its middle by halfX, halfY either way.
type segment struct {
	middle             geo.Point
	halfX, halfY       float64
	inverseSquaredHalf float64 // 1 / (halfX² + halfY²), or 0 for a point
}

// quarterTurn is how far, in longitude, a place may be from a segment before the short way to the segment's middle
// can lead the wrong way round the Earth.
const quarterTurn = 90

func newPlane(line geo.Line, bufferMeters float64) plane {
	var farthest float64
	for _, p := range line {
		farthest = max(farthest, math.Abs(p.Lat))
	}
	reach := bufferMeters / geo.MetersPerDegree
	lngScale := math.Cos(min(farthest+reach, 90) * math.Pi / 180)
	if reach >= quarterTurn*lngScale {
		return plane{} // at a pole, longitude says nothing of distance
	}
	return plane{lngScale: lngScale}
}

func (pl plane) segment(a, b geo.Point) segment {
	s := segment{middle: geo.Between(a, b, 0.5), halfX: pl.eastward(a, b) / 2, halfY: (b.Lat - a.Lat) / 2}
	if squared := s.halfX*s.halfX + s.halfY*s.halfY; squared > 1e-30 {
		s.inverseSquaredHalf = 1 / squared
	}
	return s
}

func (pl plane) eastward(from, to geo.Point) float64 {
	degrees := to.Lng - from.Lng
	if math.Abs(degrees) > 180 {
		degrees -= math.Copysign(360, degrees)
	}
	return degrees * pl.lngScale
}

// squaredDistance is the square of the distance from p to s.
func (pl plane) squaredDistance(p geo.Point, s *segment) float64 {
	x, y := pl.eastward(s.middle, p), p.Lat-s.middle.Lat
	share := max(-1, min(1, (x*s.halfX+y*s.halfY)*s.inverseSquaredHalf))
	x, y = x-share*s.halfX, y-share*s.halfY
	return x*x + y*y
}

// squaredReach is the largest squaredDistance from the centre of box to a segment that comes within meters of the box.
func (pl plane) squaredReach(box geo.Box, meters float64) float64 {
	meters += math.Hypot((box.East-box.West)*pl.lngScale, box.North-box.South) / 2 * geo.MetersPerDegree
	if meters/geo.MetersPerDegree >= quarterTurn*pl.lngScale {
		return math.Inf(1)
	}
	return squaredDegrees(meters)
}

// squaredDegrees turns a distance into the units of squaredDistance, a little long to allow for rounding.
func squaredDegrees(meters float64) float64 {
	const roundingMeters = 1e-4
	degrees := (meters + roundingMeters) / geo.MetersPerDegree
	return degrees * degrees
}
