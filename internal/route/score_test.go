package route_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/geo"
	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
	"spotwatch/osm/osmtest"
)

const checkPath = "/api/route/check"

type checked struct {
	scored
	basis
}

func check(server *apitest.Server, line geo.Line) (c checked) {
	server.Visitor().Post(checkPath, apitest.JSON{"line": line}).Expect(http.StatusOK).Decode(&c)
	return c
}

func TestCheckFindsASpotBesideALongSegment(t *testing.T) {
	server := apitest.Start(t)
	line := geo.Line{home, at(0, 22_000)}
	assert.Empty(t, check(server, line).Dangers)

	spotAt := at(33, 11_000)
	report := server.Visitor().Report(apitest.JSON{"lat": spotAt.Lat, "lng": spotAt.Lng, "description": `They say "stop" <here>`})
	reply := check(server, line)
	require.Len(t, reply.Dangers, 1)
	assert.Equal(t, report.Spot, reply.Dangers[0].Spot)
	assert.EqualValues(t, 33, reply.Dangers[0].Distance)
	assert.EqualValues(t, 11_000, reply.Dangers[0].Along)
	assert.EqualValues(t, 22_000, reply.Distance)
	assert.Equal(t, report.Severity, reply.Risk)
	assert.Equal(t, 150, reply.BufferMeters)
}

func TestVotesAloneTakeOnlyLesserSpotsOffARoute(t *testing.T) {
	server := apitest.Start(t)
	lesser, grave, verified := danger(at(0, 1000), 3), danger(at(0, 2000), 4), danger(at(0, 3000), 1)
	lesser.Denials, grave.Denials, verified.Denials, verified.ModeratorVerified = 9, 9, 9, true
	server.Seed(lesser, grave, verified)
	assert.Equal(t, 5, check(server, geo.Line{home, work}).Risk)
}

func TestRoutesAreOrderedByWeight(t *testing.T) {
	server, _ := start(t, "OSRM_URL", osmtest.OSRM(road(0, 600), road(1000, 700)))
	old := danger(at(1000, 3000), 5)
	old.Seeded, old.CreatedAt = true, server.Now().Add(-2*365*24*time.Hour)
	server.Seed(danger(at(0, 3000), 2), old)

	reply := plan(server, "")
	require.Equal(t, []string{"700s risk 5 exposure 1.25", "600s risk 2"}, reply.outline())
	assert.InDelta(t, 1.25, reply.Routes[0].Dangers[0].Weight, 0.001)

	server.Advance(3 * 365 * 24 * time.Hour)
	assert.Equal(t, []string{"700s risk 0", "600s risk 2 exposure 0.25"}, plan(server, "").outline(), "the old one has faded")
}

func TestEachCategoryHasItsOwnReachAndModes(t *testing.T) {
	server := apitest.Start(t)
	loadCategories(t, server, `{"id": "other", "label": {"en": "Other"}, "radius_m": 30, "modes": ["car"]},
		{"id": "flood", "label": {"en": "Flood"}, "radius_m": 900}`)
	flood, farFlood := danger(at(899, 4000), 4), danger(at(901, 4000), 5)
	flood.Category, flood.TimeOfDay, farFlood.Category = "flood", spot.Night, "flood"
	server.Seed(danger(at(29, 1000), 1), danger(at(31, 2000), 2), flood, farFlood)
	line := geo.Line{home, work}

	for _, test := range []struct {
		query    string
		body     apitest.JSON
		risk     int
		exposure float64
	}{
		{"", apitest.JSON{}, 5, 5},
		{"", apitest.JSON{"mode": "car", "when": "day"}, 5, 3},
		{"", apitest.JSON{"mode": "foot", "when": "night"}, 4, 4},
		{"?mode=foot&when=day", apitest.JSON{}, 4, 2},
		{"?mode=foot&when=day", apitest.JSON{"mode": "car"}, 5, 3},
	} {
		var reply checked
		test.body["line"] = line
		server.Visitor().Post(checkPath+test.query, test.body).Expect(http.StatusOK).Decode(&reply)
		assert.Equal(t, test.risk, reply.Risk, test)
		assert.InDelta(t, test.exposure, reply.Exposure, 0.001, test)
		assert.Equal(t, 900, reply.BufferMeters)
	}

	rough := server.Visitor().Report(apitest.JSON{"lat": 0.4, "lng": 32.6, "category": "other", "rough": true})
	for meters, want := range map[float64]int{99: 1, 101: 0} {
		assert.Len(t, check(server, geo.Line{rough.Point().Offset(meters, -500), rough.Point().Offset(meters, 500)}).Dangers, want)
	}
}

func TestGroupedDangers(t *testing.T) {
	server, _ := start(t, "OSRM_URL", osmtest.OSRM(road(0, 600), road(1000, 700)))
	ids := server.Seed(danger(at(0, 4000), 5), danger(at(10, 2000), 2), danger(at(-20, 2040), 4), danger(at(0, 2080), 1))

	routes := plan(server, "&group=1").Routes
	assert.Empty(t, routes[0].Hotspots)
	assert.NotNil(t, routes[0].Hotspots)
	var line checked
	server.Visitor().Post(checkPath+"?group=1", apitest.JSON{"line": geo.Line{home, work}}).Expect(http.StatusOK).Decode(&line)
	for _, reply := range []scored{routes[1].scored, line.scored} {
		assert.Nil(t, reply.Dangers)
		assert.Equal(t, 12, reply.Risk)
		require.Len(t, reply.Hotspots, 2)
		first := reply.Hotspots[0]
		assert.Equal(t, []any{3, 4, 2040.0, ids[2]}, []any{first.Count, first.MaxSeverity, first.Along, first.Spot.ID})
		assert.InDelta(t, 7, first.Weight, 0.01)
		assert.Equal(t, ids[0], reply.Hotspots[1].Spot.ID)
	}
}

func TestALineOfDangersMakesAShortList(t *testing.T) {
	server := apitest.Start(t)
	var spots []spot.Spot
	for i := range 400 {
		spots = append(spots, danger(at(float64(i%3-1)*100, 25*float64(i)), 1+i*i%7%5))
	}
	server.Seed(spots...)
	var reply checked
	server.Visitor().Post(checkPath+"?group=1", apitest.JSON{"line": geo.Line{home, at(0, 10_000)}}).Expect(http.StatusOK).Decode(&reply)

	assert.LessOrEqual(t, len(reply.Hotspots), 25)
	count, weight := 0, 0.0
	for _, h := range reply.Hotspots {
		count, weight = count+h.Count, weight+h.Weight
		assert.Equal(t, h.MaxSeverity, h.Spot.Severity)
		assert.LessOrEqual(t, geo.Distance(h.Point, geo.Point{Lat: h.Spot.Lat, Lng: h.Spot.Lng}), 151.0)
	}
	assert.Equal(t, len(spots), count)
	assert.InDelta(t, reply.Exposure, weight, 0.5)
}

func TestCheckRefusesBadLines(t *testing.T) {
	visitor := apitest.Start(t).Visitor
	const point = `{"lat":0.3,"lng":32.5}`
	for body, complaint := range map[string]string{
		``:                                     "must be one JSON object",
		`[` + point + `]`:                      "must be one JSON object",
		`{"mode": "boat"}`:                     "mode must be one of car",
		`{"mode": 1}`:                          "mode must be one of car",
		`{"when": "any"}`:                      "when must be one of day, night",
		`{"line": [`:                           "not valid JSON",
		`{}`:                                   "line is required",
		`null`:                                 "line is required",
		`{"line": "a polyline"}`:               "line must be a list of points",
		`{"line": []}`:                         "line must have at least 2 points",
		`{"line": [` + point + `]}`:            "line must have at least 2 points",
		`{"line": [[0.3, 32.5], [0.3, 32.6]]}`: "line must be a list of points",
		`{"line": [` + point + `, {"lat": "0.3", "lng": 32}]}`:          "line must be a list of points",
		`{"line": [` + point + `, {"lat": 1e999, "lng": 32}]}`:          "line must be a list of points",
		`{"line": [` + point + `, {"lng": 32.5}]}`:                      "line.1 must have both lat and lng",
		`{"line": [` + point + `, null]}`:                               "line.1 must have both lat and lng",
		`{"line": [` + point + `, {"lat": 0.3, "lng": 36}]}`:            "line.1 is outside Uganda",
		`{"line": [{"lat": 32.5, "lng": 0.3}, ` + point + `]}`:          "line.0 is outside Uganda; lat and lng look swapped",
		`{"line": [` + strings.Repeat(point+",", 20_000) + point + `]}`: "line must have at most 20000 points",
		`{"line": [` + strings.Repeat("0,", 500_000) + `0]}`:            "line must be a list of points",
	} {
		assert.Contains(t, visitor().Post(checkPath, body).Expect(http.StatusBadRequest).Text("error"), complaint, "%.80s", body)
	}

	fits := `{"line": [` + point + "," + point + `]}`
	fits += strings.Repeat(" ", 1<<20-len(fits))
	visitor().Post(checkPath, fits).Expect(http.StatusOK)
	visitor().Post(checkPath, fits+" ").Expect(http.StatusRequestEntityTooLarge)
}

func TestCheckAtItsLimits(t *testing.T) {
	server := apitest.Start(t)
	street := geo.Line{{Lat: 0.3, Lng: 32.5}, {Lat: 0.3, Lng: 32.6}}
	longest := slices.Repeat(street, 10_000)
	server.Seed(danger(home, 2))
	assert.Equal(t, 2, check(server, longest).Risk, "a spot counts once, however often it is passed")

	server.Seed(slices.Repeat([]spot.Spot{danger(home, 1)}, 1100)...)
	assert.Len(t, check(server, street).Dangers, 1101)
	assert.Contains(t, server.Visitor().Post(checkPath, apitest.JSON{"line": longest}).Expect(http.StatusBadRequest).Text("error"), "shorter parts")
}

func TestScoresSayWhenTheyAreStale(t *testing.T) {
	cluster := dbtest.NewCluster(t)
	server, _ := start(t, "OSRM_URL", osmtest.OSRM(road(0, 600)), "DATABASE_URL="+cluster.URL)
	server.Seed(danger(home, 3))
	cluster.Kill()
	killed := server.Now()
	assert.False(t, check(server, geo.Line{home, work}).Stale)

	server.Advance(61 * time.Second)
	line, routes := check(server, geo.Line{home, work}), plan(server, "")
	assert.Equal(t, 3, line.Risk)
	assert.Equal(t, []string{"600s risk 3"}, routes.outline())
	for _, b := range []basis{line.basis, routes.basis} {
		assert.True(t, b.Stale)
		assert.False(t, b.AsOf.After(killed))
	}
}
