package demo_test

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/demo"
	"spotwatch/internal/live/tile"
	"spotwatch/internal/spot"
	"spotwatch/internal/streets"
)

var now = time.Date(2026, 3, 31, 21, 30, 0, 0, time.UTC)

func TestSpotsAreValidInAnyRegion(t *testing.T) {
	for _, region := range []spot.Region{
		spot.Uganda(),
		{Name: "smaller than a city", Bounds: geo.Box{West: 7.40, South: 43.72, East: 7.44, North: 43.75}, Zone: time.UTC},
		{Name: "by the antimeridian", Bounds: geo.Box{West: 179.9, South: -17, East: 180, North: -16}, Zone: time.FixedZone("", -12*3600)},
		{Name: "the world", Bounds: geo.Box{West: -180, South: -90, East: 180, North: 90}, Zone: time.UTC},
	} {
		t.Run(region.Name, func(t *testing.T) {
			for _, spots := range [][]spot.Spot{demo.Spots(7, 3000, region, now), demo.NewTown(region).Spots(now)} {
				for i, s := range spots {
					checked, err := s.Draft().Check(region, s.CreatedAt)
					require.NoError(t, err)
					require.Equal(t, s.Report, checked)
					require.EqualValues(t, i+1, s.ID)
					require.Equal(t, s.Tally.Status(), s.Status)
					require.True(t, s.ActiveAt(now) || s.Status == spot.Disputed)
					require.WithinRange(t, *s.LastConfirmedAt, s.CreatedAt, now)
				}
			}
		})
	}
}

func TestTheSeedDecidesTheSpots(t *testing.T) {
	spots := demo.Spots(1, 50, spot.Uganda(), now)
	assert.Equal(t, spots, demo.Spots(1, 50, spot.Uganda(), now))
	assert.NotEqual(t, spots, demo.Spots(2, 50, spot.Uganda(), now))
}

func TestSpotsAreVariedAndMostlyInOneCity(t *testing.T) {
	const n = 10_000
	titles, categories, statuses := map[string]bool{}, map[spot.Category]bool{}, map[spot.Status]bool{}
	inKampala := 0
	for _, s := range demo.Spots(1, n, spot.Uganda(), now) {
		titles[s.Title], categories[s.Category], statuses[s.Status] = true, true, true
		if geo.Distance(s.Point(), geo.Point{Lat: 0.32, Lng: 32.58}) < 20_000 {
			inKampala++
		}
	}
	assert.Greater(t, len(titles), n*8/10)
	assert.Len(t, categories, len(spot.DefaultCategories().IDs()))
	assert.Len(t, statuses, len(spot.Statuses))
	assert.InDelta(t, 0.85, float64(inKampala)/n, 0.1)
}

func TestTheTownsSpotsAreOnTheStreetsThatTheyNameAndSayThatTheyAreMadeUp(t *testing.T) {
	town := demo.NewTown(spot.Uganda())
	roads, _ := town.Features()
	spots := town.Spots(now)
	require.NotEmpty(t, spots)
	for _, s := range spots {
		require.Contains(t, s.Title, "(demo)")
		require.True(t, strings.HasPrefix(s.Description, "Made up"), s.Description)
		require.True(t, slices.ContainsFunc(roads, func(road streets.Road) bool {
			return road.Name != "" && strings.Contains(s.Title, road.Name) &&
				slices.ContainsFunc(road.Line, func(p geo.Point) bool { return geo.Distance(p, s.Point()) < 2 })
		}), s.Title)
	}
}

func TestTheBasemapNamesWhatIsInATile(t *testing.T) {
	town := demo.NewTown(spot.Uganda())
	basemap := town.Basemap()
	get := func(path string) *httptest.ResponseRecorder {
		reply := httptest.NewRecorder()
		basemap.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
		return reply
	}
	namesAt := func(p geo.Point, zoom uint32) []string {
		id := tile.At(tile.Project(p), zoom)
		var svg struct {
			Names []string `xml:"g>text"`
		}
		require.NoError(t, xml.Unmarshal(get(fmt.Sprintf("/demo/%d/%d/%d.svg", id.Z, id.X, id.Y)).Body.Bytes(), &svg))
		return svg.Names
	}

	_, places := town.Features()
	for _, place := range places[:20] {
		assert.Contains(t, namesAt(place.Point, 18), place.Name)
	}
	assert.Equal(t, []string{places[0].Name}, namesAt(streets.Kampala, 8), "from afar, only the town is named")
	assert.Empty(t, namesAt(geo.Point{Lat: 2, Lng: 33}, 15))
	for _, path := range []string{"/demo/99/0/0.svg", "/demo/-1/0/0.svg", "/demo/a/b/c.svg"} {
		assert.Equal(t, http.StatusNotFound, get(path).Code, path)
	}
}
