package hotspot

import (
	"math"

	"spotwatch/geo"
)

// climbSteps are the moves that a circle may make, in metres, each in any of eight directions.
var climbSteps = []float64{70, 35, 18}

// climb moves a circle, by hill climbing, to where it best fits the points that are left. It never loses weight.
// A circle between two junctions can then hold both, as no circle centred on a point could.
func (g *grid) climb(center geo.Point) geo.Point {
	// After every step, the kernel still lies within two radii of the start.
	near := g.scratch[:0]
	for _, points := range g.around(center, 2) {
		for _, p := range points {
			if p.left > 0 {
				near = append(near, p)
			}
		}
	}
	g.scratch = near
	bestFit, startWeight := fit(center, near)
	for _, meters := range climbSteps {
		from := center
		for direction := range 8 {
			north, east := math.Sincos(float64(direction) * math.Pi / 4)
			to := from.Offset(north*meters, east*meters).Rounded(6)
			if score, weight := fit(to, near); score > bestFit && weight >= startWeight {
				center, bestFit = to, score
			}
		}
	}
	return center
}

// fit returns a circle's score and its weight. The score's kernel has a soft edge, since the next incidents will fall
// near the last ones but not on them. It also has a slight dome, so that one stray point cannot pull a circle off a junction.
func fit(center geo.Point, points []gridPoint) (score, weight int64) {
	const (
		inner, outer = 0.8 * 0.8, 1.15 * 1.15 // the soft edge, in squared radii
		dome         = 0.1
	)
	plane := geo.PlaneAt(center)
	for i := range points {
		p := &points[i]
		if squared := plane.SquaredMetersTo(p.Point) * (1.0 / squaredRadius); squared < outer {
			score += int64(float64(p.left) * min(1-dome*squared, (outer-squared)/(outer-inner)))
			if squared <= 1 {
				weight += int64(p.left)
			}
		}
	}
	return score, weight
}
