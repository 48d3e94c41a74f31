package geo_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
)

func TestDistance(t *testing.T) {
	const degree = 111_195
	for name, tc := range map[string]struct {
		a, b geo.Point
		want float64
	}{
		"the same point":          {geo.Point{Lat: 0.3, Lng: 32}, geo.Point{Lat: 0.3, Lng: 32}, 0},
		"across the equator":      {geo.Point{Lat: -0.5, Lng: 32}, geo.Point{Lat: 0.5, Lng: 32}, degree},
		"across the antimeridian": {geo.Point{Lng: 179.5}, geo.Point{Lng: -179.5}, degree},
		"over the pole":           {geo.Point{Lat: 89.5}, geo.Point{Lat: 89.5, Lng: 180}, degree},
		"east at sixty degrees":   {geo.Point{Lat: 60}, geo.Point{Lat: 60, Lng: 0.02}, degree / 100},
	} {
		assert.InDelta(t, tc.want, geo.Distance(tc.a, tc.b), 1, name)
	}
	assert.Zero(t, geo.Line{}.Length())
	assert.InDelta(t, 2*degree, geo.Line{{}, {Lat: 1}, {}}.Length(), 1)
}

func TestDistanceToSegment(t *testing.T) {
	a, b := geo.Point{Lat: 0.3, Lng: 32.5}, geo.Point{Lat: 0.3, Lng: 32.7}
	for name, tc := range map[string]struct {
		p, a, b       geo.Point
		meters, share float64
	}{
		"beside the middle of a long one": {geo.Between(a, b, 0.5).Offset(33, 0), a, b, 33, 0.5},
		"past the end":                    {b.Offset(0, 200), a, b, 200, 1},
		"a segment of no length":          {a.Offset(-50, 0), a, a, 50, 0},
		"across the antimeridian":         {geo.Point{Lng: 180}.Offset(40, 0), geo.Point{Lng: 179.9}, geo.Point{Lng: -179.9}, 40, 0.5},
	} {
		meters, share := geo.DistanceToSegment(tc.p, tc.a, tc.b)
		assert.InDelta(t, tc.meters, meters, 0.01, name)
		assert.InDelta(t, tc.share, share, 1e-6, name)
	}
}

func TestBoxAroundHoldsItsCircle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	anywhere := func() geo.Point { return geo.Point{Lat: random.Float64()*180 - 90, Lng: random.Float64()*360 - 180} }
	for range 20_000 {
		center := anywhere()
		edge := geo.Between(center, anywhere(), math.Pow(random.Float64(), 6))
		require.True(t, geo.BoxAround(center, geo.Distance(center, edge)).Contains(edge), "%v to %v", center, edge)
	}
	assert.False(t, geo.BoxAround(geo.Point{}, 100).Contains(geo.Point{}.Offset(0, 101)))
}

func TestParsing(t *testing.T) {
	point, err := geo.ParsePoint(" 0 , -32.5")
	require.NoError(t, err)
	assert.Equal(t, geo.Point{Lng: -32.5}, point)
	for _, bad := range []string{"", "1", "1,", "1,2,3", "NaN,1", "1,Inf", "91,0", "0,181"} {
		_, err := geo.ParsePoint(bad)
		assert.Error(t, err, bad)
	}

	box, err := geo.ParseBox("29.5,-1.6,35.1,4.3")
	require.NoError(t, err)
	assert.Equal(t, [4]float64{29.5, -1.6, 35.1, 4.3}, box.Array())
	for _, bad := range []string{"1,2,3", "3,2,1,4", "1,4,3,2", "1,NaN,3,4", "-181,0,0,0"} {
		_, err := geo.ParseBox(bad)
		assert.Error(t, err, bad)
	}
}
