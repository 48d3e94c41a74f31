package graph

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/travel"
)

func TestEndsSnapToTheMiddleOfARoad(t *testing.T) {
	const ring = `
		  p   q
		a   b   c

		e       d`
	twoWay, oneWay := draw(ring, "abc", "cdea"), draw(ring, "abc oneway=yes", "cdea")
	assert.Equal(t, ".b.", twoWay.quickest(t, "pq", travel.Car))
	assert.Equal(t, ".b.", twoWay.quickest(t, "qp", travel.Car))
	assert.Equal(t, ".b.", oneWay.quickest(t, "pq", travel.Car))
	assert.Equal(t, ".cdea.", oneWay.quickest(t, "qp", travel.Car))
	assert.Equal(t, "..", oneWay.quickest(t, "pp", travel.Car))
	assert.Equal(t, "ae", oneWay.quickest(t, "ae", travel.Car), "a junction belongs to all its roads")
	assert.Equal(t, "dc", oneWay.quickest(t, "dc", travel.Car))

	trip, err := oneWay.plan(t, "pq", travel.Car)
	require.NoError(t, err)
	assert.InDelta(t, 400, trip.Quickest.Meters, 0.1)
}

func TestIslands(t *testing.T) {
	s := draw(`
		a b c d

		 i j                  k l      z`, "ab", "bc", "cd", "ij", "kl")
	assert.Equal(t, ".bcd", s.quickest(t, "id", travel.Car), "an end moves off an island")
	assert.Equal(t, "ij", s.quickest(t, "ij", travel.Car), "unless the trip stays on it")
	assert.Equal(t, "kl", s.quickest(t, "kl", travel.Car))
	assert.Empty(t, s.quickest(t, "ak", travel.Car))
	assert.Empty(t, s.quickest(t, "ka", travel.Car))

	_, err := s.build(t, earth).Plan(t.Context(), s.points['a'].Offset(1001, 0), s.points['d'], travel.Car)
	assert.ErrorIs(t, err, travel.ErrNoRoute)
	assert.Empty(t, draw("a b", "ab highway=footway").quickest(t, "ab", travel.Car))
	assert.Equal(t, "abc", draw("a b c", "ab oneway=yes", "bc oneway=yes").quickest(t, "ac", travel.Car))
}

func TestOneWayRoadsAtTheEdgeOfTheMap(t *testing.T) {
	s := draw("i a b c o", "ia oneway=yes", "ab", "bc", "co oneway=yes")
	assert.Equal(t, "iabco", s.quickest(t, "io", travel.Car))
	assert.Equal(t, "cba", s.quickest(t, "oi", travel.Car))
}

func TestOnlyWhatLiesInBoundsIsKept(t *testing.T) {
	s := draw(`
		    x
		a b   c d ? e f`, "abbxcd!ef name=Long")
	bounds := geo.BoxAround(s.points['c'], 5000)
	bounds.North = s.points['c'].Offset(50, 0).Lat
	g := s.build(t, bounds)

	var kept []string
	for road := range segment(len(g.meters)) {
		a := forward(road)
		kept = append(kept, g.name(road)+" "+g.class(a).highway+" "+s.spell(Path{Path: travel.Path{Line: g.line(a)}}))
	}
	assert.ElementsMatch(t, []string{"Long residential ab", "Long residential cd", "Long residential ef"}, kept)
	assert.InDelta(t, 0.6, g.Stats().Kilometers, 0.001)
	assert.Equal(t, geo.Box{West: s.points['a'].Lng, South: s.points['a'].Lat, East: s.points['f'].Lng, North: s.points['f'].Lat}, g.tree.bounds())

	_, err := s.builder(geo.Box{East: 1, North: 1}).Build(t.Context())
	assert.ErrorIs(t, err, ErrNoRoads)
	_, err = NewBuilder(earth).Build(t.Context())
	assert.ErrorIs(t, err, ErrNoRoads)
}

func TestRoadName(t *testing.T) {
	s := draw(`
		a       b
		c   p   d

		e       f`, "ab ref=A109", "cd", "ef name=Jinja ref=A1")
	g := s.build(t, earth)
	assert.Equal(t, "A109", g.RoadName(s.points['p'], 500))
	assert.Equal(t, "Jinja", g.RoadName(s.points['p'].Offset(-60, 0), 500))
	assert.Empty(t, g.RoadName(s.points['p'], 99))
}

func TestDecodeRefusesDamage(t *testing.T) {
	var stored bytes.Buffer
	require.NoError(t, draw("a b c", "ab name=A", "bc").restrict("restriction=no_straight_on", 0, 1, 'b').build(t, earth).Encode(&stored))
	for i := range stored.Len() {
		flipped := slices.Clone(stored.Bytes())
		flipped[i] ^= 0x40
		for _, damaged := range [][]byte{flipped, stored.Bytes()[:i]} {
			_, err := Decode(bytes.NewReader(damaged))
			require.ErrorIs(t, err, ErrFormat, "at %d", i)
		}
	}
	broken := errors.New("connection reset")
	_, err := Decode(io.MultiReader(io.LimitReader(&stored, 100), iotest.ErrReader(broken)))
	assert.ErrorIs(t, err, broken)
}

func TestSearchesStopWithTheirContext(t *testing.T) {
	s := draw("a b c d", "ab", "bc", "cd")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := s.build(t, earth).Plan(ended, s.points['a'], s.points['d'], travel.Car)
	assert.ErrorIs(t, err, context.Canceled)

	trip, err := s.plan(t, "ad", travel.Car)
	require.NoError(t, err)
	_, err = trip.Corridor(ended, 1000)
	assert.ErrorIs(t, err, context.Canceled)
	corridor, err := trip.Corridor(t.Context(), 1000)
	require.NoError(t, err)
	_, err = corridor.Cheapest(ended, 1, 1000)
	assert.ErrorIs(t, err, context.Canceled)
}
