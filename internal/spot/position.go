package spot

import (
	"math"

	"spotwatch/geo"
)

// roughCellMeters is the side of the grid cells that hide where a reporter stood.
const roughCellMeters = 100

// roughen moves r to the middle of its grid cell. The grid is fixed, so that many reports cannot be averaged.
func (r *Report) roughen(bounds geo.Box) {
	middle := func(degrees, cell float64) float64 { return (math.Floor(degrees/cell) + 0.5) * cell }
	const height = roughCellMeters / geo.MetersPerDegree
	lat := middle(r.Lat, height)
	lng := middle(r.Lng, height/math.Cos(lat*math.Pi/180))
	r.Lat, r.Lng, r.Rough = lat, lng, true
	r.roundPosition(bounds)
}

// roundPosition keeps about a metre, since further digits could be matched against a phone's own record of where it was.
func (r *Report) roundPosition(bounds geo.Box) {
	round := func(degrees, low, high float64) float64 { return min(max(math.Round(degrees*1e5)/1e5, low), high) }
	r.Lat, r.Lng = round(r.Lat, bounds.South, bounds.North), round(r.Lng, bounds.West, bounds.East)
}
