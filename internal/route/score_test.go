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

func TestCheckRefusesBadLines(t *testing.T) {
	visitor := apitest.Start(t).Visitor
	const point = `{"lat":0.3,"lng":32.5}`
	for body, complaint := range map[string]string{
		``:                                     "must be one JSON object",
		`[` + point + `]`:                      "must be one JSON object",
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
