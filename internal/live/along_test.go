package live_test

import (
	"cmp"
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/live"
	"spotwatch/internal/spot"
)

func scanAlong(w *world, line geo.Line, reach func(*live.Entry) float64) []live.Danger {
	var dangers []live.Danger
	for _, s := range w.all() {
		d, start := live.Danger{Entry: w.Get(s.ID), Meters: math.Inf(1)}, 0.0
		for i := 1; i < len(line); i++ {
			length := geo.Distance(line[i-1], line[i])
			if meters, share := geo.DistanceToSegment(s.Point(), line[i-1], line[i]); meters < d.Meters {
				d.Meters, d.AlongMeters = meters, start+share*length
			}
			start += length
		}
		if d.Meters <= reach(d.Entry) {
			dangers = append(dangers, d)
		}
	}
	slices.SortStableFunc(dangers, func(a, b live.Danger) int { return cmp.Compare(a.AlongMeters, b.AlongMeters) })
	return dangers
}

// line wanders in short steps, stands still, doubles back and leaps.
func (w *world) line() geo.Line {
	line := geo.Line{w.point()}
	for range 1 + w.IntN(30) {
		last := line[len(line)-1]
		line = append(line, pick(w, []geo.Point{w.around(last, 0.0002), w.around(last, 0.003), last, pick(w, line), w.point()}))
	}
	return line
}

func TestAlongEqualsAScan(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *world) {
		for range 15 {
			line, bufferMeters := w.line(), pick(w, []float64{150, 1000, 5, 20_000})
			reach := func(e *live.Entry) float64 { return []float64{-1, bufferMeters / 5, bufferMeters}[e.ID%3] }
			got, err := w.DangersAlong(t.Context(), line, bufferMeters, reach)
			require.NoError(t, err)
			require.Equal(t, scanAlong(w, line, reach), got, "%v", line)
		}
	})
}

func TestAlongFindsASpotBesideTheMiddleOfALongSegment(t *testing.T) {
	m := mapOf([]spot.Spot{spotAt(1, kampala.Offset(33, 0)), spotAt(2, kampala.Offset(151, 0))})

	dangers, err := m.DangersAlong(t.Context(), geo.Line{kampala.Offset(0, -11_000), kampala.Offset(0, 11_000)}, 150, everySpot)
	require.NoError(t, err)
	require.Len(t, dangers, 1)
	assert.EqualValues(t, 1, dangers[0].ID)
	assert.InDelta(t, 33, dangers[0].Meters, 0.01)
	assert.InDelta(t, 11_000, dangers[0].AlongMeters, 0.01)
}

func TestAlongALineWithNoSegments(t *testing.T) {
	m := mapOf([]spot.Spot{spotAt(1, kampala)})
	for want, line := range []geo.Line{{}, {kampala.Offset(100, 0)}} {
		dangers, err := m.DangersAlong(t.Context(), line, 150, everySpot)
		require.NoError(t, err)
		assert.Len(t, dangers, want)
	}
}

func everySpot(*live.Entry) float64 { return 150 }

func pileAt(p geo.Point, size int) *live.Map {
	spots := make([]spot.Spot, size)
	for i := range spots {
		spots[i] = spotAt(int64(i+1), p)
	}
	m := mapOf(spots)
	return m
}

func TestAWideReachDoesNotMakeADetailedLineTooComplex(t *testing.T) {
	spots, line := make([]spot.Spot, 20_000), make(geo.Line, 10_000)
	for i := range spots {
		spots[i] = spotAt(int64(i+1), kampala.Offset(float64(i%100*10), float64(i/100*10)))
	}
	for i := range line {
		line[i] = kampala.Offset(500, float64(i)/2)
	}
	m := mapOf(spots)
	dangers, err := m.DangersAlong(t.Context(), line, 1000, func(*live.Entry) float64 { return 30 })
	require.NoError(t, err)
	assert.InDelta(t, 1200, len(dangers), 200)
}

func TestAlongRefuses(t *testing.T) {
	street := geo.Line{kampala.Offset(10, -500), kampala.Offset(10, 500)}

	t.Run("a line that passes the same spots thousands of times", func(t *testing.T) {
		_, err := pileAt(kampala, 1000).DangersAlong(t.Context(), slices.Repeat(street, 10_000), 150, everySpot)
		assert.ErrorIs(t, err, live.ErrTooComplex)
	})
	t.Run("an answer too large to send", func(t *testing.T) {
		_, err := pileAt(kampala, 30_001).DangersAlong(t.Context(), street, 150, everySpot)
		assert.ErrorIs(t, err, live.ErrTooComplex)
	})
	t.Run("a caller that has gone", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := pileAt(kampala, 1).DangersAlong(ctx, street, 150, everySpot)
		assert.ErrorIs(t, err, context.Canceled)
	})
}
