package route_test

import (
	"errors"
	"math"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/demo"
	"spotwatch/internal/live"
	"spotwatch/internal/route"
	"spotwatch/internal/spot"
)

var manySpots = sync.OnceValue(func() []spot.Spot { return demo.Spots(1, 100_000, spot.Uganda(), time.Now()) })

func crowdedPlanner() *route.Planner {
	spots := live.New(time.UTC)
	spots.Prepare(slices.Clone(manySpots()))()
	return route.NewPlanner(nil, spots, time.Now)
}

// BenchmarkScore scores a 5,000-point road that winds for some 60 km through the thick of 100,000 spots.
func BenchmarkScore(b *testing.B) {
	line := make(geo.Line, 5000)
	for i := range line {
		line[i] = geo.Point{Lat: 0.325, Lng: 32.58}.Offset(2000*math.Sin(float64(i)/200), 8*float64(i)-20_000)
	}
	planner := crowdedPlanner()
	want, err := planner.Score(b.Context(), line, route.Conditions{})
	require.NoError(b, err)

	b.Run("index", func(b *testing.B) {
		for b.Loop() {
			_, err = planner.Score(b.Context(), line, route.Conditions{})
		}
		require.NoError(b, err)
		b.ReportMetric(float64(len(want.Dangers)), "dangers")
	})
	b.Run("scan", func(b *testing.B) {
		for b.Loop() {
			require.Equal(b, want.Risk, riskByScan(manySpots(), line))
		}
	})
}

// riskByScan tests every spot against every segment.
func riskByScan(spots []spot.Spot, line geo.Line) (risk int) {
	for i := range spots {
		s, nearest := &spots[i], math.Inf(1)
		for k := 1; k < len(line); k++ {
			meters, _ := geo.DistanceToSegment(s.Point(), line[k-1], line[k])
			nearest = min(nearest, meters)
		}
		if nearest <= s.ReachMeters(spot.DefaultCategories()) && s.ActiveAt(time.Now()) {
			risk += s.Severity
		}
	}
	return risk
}

// BenchmarkZigzag answers or refuses the longest lines allowed, with every segment crossing the region.
func BenchmarkZigzag(b *testing.B) {
	planner, box := crowdedPlanner(), spot.Uganda().Bounds
	corners := [2]geo.Point{{Lat: box.South, Lng: box.West}, {Lat: box.North, Lng: box.East}}
	for _, zigzag := range []struct {
		name  string
		point func(side int, progress float64) geo.Point
	}{
		{"sweeping the region", func(side int, progress float64) geo.Point {
			return geo.Point{Lat: box.South + progress*(box.North-box.South), Lng: corners[side].Lng}
		}},
		{"corner to corner", func(side int, _ float64) geo.Point { return corners[side] }},
		{"through the city", func(side int, progress float64) geo.Point {
			return geo.Point{Lat: 0.32 + progress/100, Lng: corners[side].Lng}
		}},
	} {
		line := make(geo.Line, 20_000)
		for i := range line {
			line[i] = zigzag.point(i%2, float64(i)/float64(len(line)))
		}
		b.Run(zigzag.name, func(b *testing.B) {
			refused := 0.0
			for b.Loop() {
				if _, err := planner.Score(b.Context(), line, route.Conditions{}); errors.Is(err, live.ErrTooComplex) {
					refused = 1
				} else {
					require.NoError(b, err)
				}
			}
			b.ReportMetric(refused, "refused")
		})
	}
}
