package hotspot_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/hotspot"
)

var kampala = geo.Point{Lat: 0.3476, Lng: 32.5825}

// scatter draws points round center. Every fifth shares the position of an earlier one, as crashes at a junction do.
func scatter(random *rand.Rand, center geo.Point, n int, spreadMeters float64) []hotspot.Point {
	points := make([]hotspot.Point, n)
	for i := range points {
		p := center.Offset(random.NormFloat64()*spreadMeters, random.NormFloat64()*spreadMeters)
		if i%5 == 4 {
			p = points[random.IntN(i)].Point
		}
		points[i] = hotspot.Point{Point: p, Weight: 0.05 + 5*random.Float64()}
	}
	return points
}

func TestCoverIsGreedyAndTakesEachPointOnce(t *testing.T) {
	const (
		roundingMeters = 0.2
		cellDiagonal   = 71
	)
	for seed, center := range []geo.Point{kampala, {}, {Lat: -30.03, Lng: -51.2}, {Lat: 69.6, Lng: 18.9}, {Lat: -16.8, Lng: -179.9}} {
		for _, spreadMeters := range []float64{20, 200, 1500} {
			random := rand.New(rand.NewPCG(uint64(seed), uint64(spreadMeters)))
			points := scatter(random, center, 250, spreadMeters)
			taken, last := make([]bool, len(points)), math.Inf(1)
			weightLeft := func(around geo.Point, meters float64) (weight float64) {
				for i, p := range points {
					if !taken[i] && geo.Distance(around, p.Point) <= meters {
						weight += p.Weight
					}
				}
				return weight
			}

			circles := hotspot.Cover(points, len(points))
			for rank, circle := range circles {
				require.LessOrEqual(t, circle.Weight, last)
				for i := 0; rank == 0 && i < len(points); i++ {
					require.True(t, weightLeft(points[i].Point, hotspot.RadiusMeters-cellDiagonal) <= circle.Weight+0.001, "a heavier circle was missed")
				}
				var weight float64
				for _, i := range circle.Members {
					require.False(t, taken[i])
					require.LessOrEqual(t, geo.Distance(circle.Center, points[i].Point), hotspot.RadiusMeters+roundingMeters)
					taken[i], weight = true, weight+points[i].Weight
				}
				require.InDelta(t, weight, circle.Weight, 0.001)
				require.Zero(t, weightLeft(circle.Center, hotspot.RadiusMeters-roundingMeters))
				last = circle.Weight
			}
			require.NotContains(t, taken, false)

			slices.Reverse(points)
			for i, circle := range hotspot.Cover(points, len(points)) {
				require.Equal(t, []any{circles[i].Center, circles[i].Weight}, []any{circle.Center, circle.Weight}, "the order of the points counted")
			}
		}
	}
}

func TestALonePointIsItsOwnCentre(t *testing.T) {
	assert.Empty(t, hotspot.Cover(nil, 20))
	for _, p := range []geo.Point{kampala, {Lat: 90, Lng: 180}, {Lat: -90, Lng: -180}, {Lng: 180}} {
		assert.Equal(t, []hotspot.Circle{{Center: p, Weight: 2.5, Members: []int{0}}}, hotspot.Cover([]hotspot.Point{{Point: p, Weight: 2.5}}, 20))
	}
}

func TestACircleMovesToHoldTwoJunctionsButNotForAStray(t *testing.T) {
	junction, next := hotspot.Point{Point: kampala, Weight: 100}, kampala.Offset(0, 240)
	assert.Len(t, hotspot.Cover([]hotspot.Point{junction, {Point: next, Weight: 80}}, 2), 1)
	assert.Equal(t, kampala, hotspot.Cover([]hotspot.Point{junction, {Point: next, Weight: 1}}, 2)[0].Center)
}

func BenchmarkCover(b *testing.B) {
	for _, spreadMeters := range []float64{30, 300, 1000, 3000, 30_000} {
		points := scatter(rand.New(rand.NewPCG(1, 1)), kampala, 100_000, spreadMeters)
		b.Run(fmt.Sprint(spreadMeters, " m"), func(b *testing.B) {
			for b.Loop() {
				hotspot.Cover(points, 200)
			}
		})
	}
}
