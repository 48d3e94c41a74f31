package tile_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/mvt"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/maptile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/live/tile"
	"spotwatch/internal/spot"
)

var kampala = tile.ID{Z: 12, X: 2418, Y: 2044}

const pixel = 1 << (32 - 12 - 8) // of that tile, in the units of tile.Position

// spotAt makes a spot that many pixels east and south of the tile's corner.
func spotAt(id int64, x, y float64, severity int) spot.Spot {
	corner := kampala.Corner()
	p := tile.Position{X: corner.X + uint32(x*pixel), Y: corner.Y + uint32(y*pixel)}.Point()
	return spot.Spot{
		Standing: standing, ID: id, Status: spot.Unverified,
		Report: spot.Report{Title: "Dark lane", Lat: p.Lat, Lng: p.Lng, Category: "kidnapping", Severity: severity, TimeOfDay: spot.Night},
	}
}

func cluster(spots []spot.Spot) tile.Tile {
	grid := tile.NewGrid(kampala)
	for i, s := range spots {
		grid.Add(tile.Mark{Group: tile.One(tile.Project(s.Point()), s.Severity), Spot: &spots[i]})
	}
	return grid.Tile()
}

func TestProjectionAgreesWithOrb(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		p, zoom := geo.Point{Lat: random.Float64()*170 - 85, Lng: random.Float64()*360 - 180}, random.Uint32N(tile.MaxZoom+1)
		want := maptile.At(orb.Point{p.Lng, p.Lat}, maptile.Zoom(zoom))
		require.Equal(t, tile.ID{Z: zoom, X: want.X, Y: want.Y}, tile.At(tile.Project(p), zoom))
		require.Less(t, geo.Distance(p, tile.Project(p).Point()), 0.1)
	}
}

func TestTheEndsOfTheEarthAreOnEdgeTiles(t *testing.T) {
	assert.Equal(t, tile.ID{Z: 3, X: 7, Y: 7}, tile.At(tile.Project(geo.Point{Lat: -90, Lng: 180}), 3))
	assert.Equal(t, tile.ID{Z: 3}, tile.At(tile.Project(geo.Point{Lat: 90, Lng: -180}), 3))
}

func TestMarksCountEverySpotAndKeepApart(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 1))
	for _, size := range []int{1, 5, 20, 60, 150, 3000} {
		spots, worst := make([]spot.Spot, size), 0
		for i := range spots {
			spots[i] = spotAt(int64(i+1), 1+random.Float64()*254, 1+random.Float64()*254, 1+random.IntN(5))
			worst = max(worst, spots[i].Severity)
		}
		got := cluster(spots)

		var all tile.Group
		for i, mark := range got.Marks {
			all.Add(mark.Group)
			at := mark.Center()
			assert.True(t, kampala.Contains(at))
			assert.Equal(t, mark.Count == 1, mark.Spot != nil)
			for _, other := range got.Marks[:i] {
				there := other.Center()
				assert.GreaterOrEqual(t, math.Hypot(float64(at.X)-float64(there.X), float64(at.Y)-float64(there.Y))/pixel, 32.0)
			}
		}
		assert.Equal(t, size, all.Count)
		assert.Equal(t, worst, all.MaxSeverity)
		if size == 3000 {
			assert.Len(t, got.Marks, 16, "one cluster every 64 px")
		}

		reversed := slices.Clone(spots)
		slices.Reverse(reversed)
		assert.Equal(t, got, cluster(reversed))
	}
}

var standing = spot.Standing{
	Support: 0.4, SupportAt: time.Date(2026, 3, 31, 12, 0, 0, 0, time.UTC),
	FadesAt: new(time.Date(2026, 4, 1, 12, 0, 0, 0, time.UTC)), ResolvedAt: new(time.Date(2026, 4, 1, 12, 0, 0, 0, time.UTC)),
}

func TestBothFormatsHoldTheSameFeatures(t *testing.T) {
	single := spotAt(7, 20, 20, 2)
	single.Withheld = true
	got := cluster([]spot.Spot{single, spotAt(8, 124, 200, 1), spotAt(9, 132, 200, 5)})
	want := []string{
		`{"id":7,"title":"Dark lane","category":"kidnapping","severity":2,"status":"unverified","time_of_day":"night",
		  "moderator_verified":false,"rough":false,"withheld":true,"support":0.4,"support_at":"2026-03-31T12:00:00Z",
		  "fades_at":"2026-04-01T12:00:00Z","resolved_at":"2026-04-01T12:00:00Z","count":1,"max_severity":2}`,
		`{"count":2,"max_severity":5}`,
	}
	where := []spot.Spot{spotAt(0, 20, 20, 0), spotAt(0, 128, 200, 0)}

	text, err := got.GeoJSON("ODbL-1.0")
	require.NoError(t, err)
	collection, err := geojson.UnmarshalFeatureCollection(text)
	require.NoError(t, err)
	assert.Equal(t, "ODbL-1.0", collection.ExtraMembers["license"])

	vector, err := got.MVT()
	require.NoError(t, err)
	layers, err := mvt.Unmarshal(vector)
	require.NoError(t, err)
	require.Len(t, layers, 1)
	assert.Equal(t, "spots", layers[0].Name)
	layers.ProjectToWGS84(maptile.New(kampala.X, kampala.Y, maptile.Zoom(kampala.Z)))

	for _, features := range [][]*geojson.Feature{collection.Features, layers[0].Features} {
		require.Len(t, features, len(want))
		for i, f := range features {
			properties, err := json.Marshal(f.Properties)
			require.NoError(t, err)
			assert.JSONEq(t, want[i], string(properties))
			assert.Less(t, geo.Distance(where[i].Point(), geo.Point{Lat: f.Point().Lat(), Lng: f.Point().Lon()}), 4.0)
		}
		assert.Len(t, tile.Fields, len(features[0].Properties))
		for name := range features[0].Properties {
			assert.Contains(t, tile.Fields, name)
		}
	}
}

func TestTheFullestTileFitsIn64KiB(t *testing.T) {
	// JSON spends six bytes on "<", and UTF-8 four on an emoji.
	for _, letter := range []string{"<", "🔥"} {
		var spots []spot.Spot
		for i := range 8 * 8 {
			s := spotAt(math.MaxInt64-int64(i), 15+float64(i%8)*32.1, 15+float64(i/8)*32.1, 3)
			s.Title = strings.Repeat(letter, 79) + string(rune('🌀'+i))
			spots = append(spots, s)
		}
		got := cluster(spots)
		require.Len(t, got.Marks, 16*tile.MaxUnclustered)

		text, err := got.GeoJSON("")
		require.NoError(t, err)
		assert.Less(t, len(text), 64<<10)
		vector, err := got.MVT()
		require.NoError(t, err)
		assert.Less(t, len(vector), 64<<10)
	}
}
