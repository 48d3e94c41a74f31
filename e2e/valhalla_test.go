package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/launch"
	"spotwatch/internal/streets"
	"spotwatch/internal/travel"
)

type plannedRoute struct {
	Distance, Duration float64
	Line               geo.Line
	Exposure           float64
	Risk               int
	Avoids             bool
	Steps              []travel.Step
}

// roads is a server, and the real Valhalla if one is behind it.
type roads struct {
	t                *testing.T
	server, valhalla *launch.Process
	env              []string
}

func serveRoads(t *testing.T, extract string, env ...string) roads {
	t.Helper()
	valhalla, err := launch.Valhalla(extract)
	require.NoError(t, err)
	t.Cleanup(valhalla.Kill)
	env = append(env, "VALHALLA_URL="+valhalla.URL, "DATA_DIR="+t.TempDir(), "RATE_LIMITS=route=off,read=off,read-net=off,download=off,download-net=off")
	return roads{t: t, server: serve(t, env...), valhalla: valhalla, env: env}
}

func (r roads) get(url string, status int, reply any) {
	r.t.Helper()
	request, err := http.NewRequestWithContext(r.t.Context(), http.MethodGet, url, http.NoBody)
	require.NoError(r.t, err)
	response, err := http.DefaultClient.Do(request)
	require.NoError(r.t, err)
	defer response.Body.Close()
	require.Equal(r.t, status, response.StatusCode, url)
	require.NoError(r.t, json.NewDecoder(response.Body).Decode(reply))
}

// addSpots imports spots, which have their full weight. One address's reports would weigh less and less, and be held.
func (r roads) addSpots(severities map[geo.Point]int) {
	r.t.Helper()
	count := func() int {
		var list struct{ Spots []any }
		r.get(r.server.URL+"/api/spots", http.StatusOK, &list)
		return len(list.Spots)
	}
	want, file := count()+len(severities), "title,category,lat,lng,severity\n"
	for p, severity := range severities {
		file += fmt.Sprintf("Made up,other,%f,%f,%d\n", p.Lat, p.Lng, severity)
	}
	command := binary.Command(r.env, "import", "-")
	command.Stdin = strings.NewReader(file)
	output, err := command.CombinedOutput()
	require.NoError(r.t, err, "%s", output)
	require.NoError(r.t, r.server.Await(func() bool { return count() == want }))
}

func (r roads) plan(from, to geo.Point, options string, status int) []plannedRoute {
	r.t.Helper()
	var reply struct{ Routes []plannedRoute }
	r.get(r.tripURL(from, to)+options, status, &reply)
	return reply.Routes
}

// tryPlan returns nil if there is no route.
func (r roads) tryPlan(from, to geo.Point, options string) []plannedRoute {
	r.t.Helper()
	response, err := http.Get(r.tripURL(from, to) + options)
	require.NoError(r.t, err)
	defer response.Body.Close()
	require.Contains(r.t, []int{http.StatusOK, http.StatusNotFound}, response.StatusCode)
	var reply struct{ Routes []plannedRoute }
	require.NoError(r.t, json.NewDecoder(response.Body).Decode(&reply))
	return reply.Routes
}

func (r roads) tripURL(from, to geo.Point) string {
	return fmt.Sprintf("%s/api/route?from=%f,%f&to=%f,%f", r.server.URL, from.Lat, from.Lng, to.Lat, to.Lng)
}

func (r roads) routerCalls() (count int) {
	r.t.Helper()
	r.get(r.valhalla.URL+"/count", http.StatusOK, &count)
	return count
}

func TestRealDataValhallaOnMonacosRoads(t *testing.T) {
	r := serveRoads(t, outside(t, "data/monaco.osm.pbf"), "REGION_NAME=Monaco", "REGION_BOUNDS=7.3,43.6,7.6,43.8")
	fontvieille, larvotto := geo.Point{Lat: 43.7285, Lng: 7.4155}, geo.Point{Lat: 43.7465, Lng: 7.4345}

	seconds := map[string]float64{}
	for _, mode := range []string{"car", "motorcycle", "bicycle", "foot"} {
		route := r.plan(fontvieille, larvotto, "&steps=1&mode="+mode, http.StatusOK)[0]
		requireStepsAddUp(t, route)
		assert.InEpsilon(t, route.Line.Length(), route.Distance, 0.02, mode)
		assert.Less(t, geo.Distance(fontvieille, route.Line[0]), 100.0, mode)
		assert.Less(t, geo.Distance(larvotto, route.Line[len(route.Line)-1]), 100.0, mode)
		seconds[mode] = route.Duration
	}
	assert.Less(t, seconds["car"], seconds["bicycle"])
	assert.Less(t, seconds["bicycle"], seconds["foot"])

	atSea := geo.Point{Lat: 43.70, Lng: 7.46}
	r.plan(atSea, larvotto, "", http.StatusNotFound)
	assert.Less(t, r.plan(larvotto, larvotto, "", http.StatusOK)[0].Distance, 1.0)

	spots := map[geo.Point]int{fontvieille: 1}
	for _, plain := range r.plan(fontvieille, larvotto, "&mode=foot", http.StatusOK) {
		spots[plain.Line[len(plain.Line)*2/3]] = 5
	}
	r.addSpots(spots)
	routes := r.plan(fontvieille, larvotto, "&mode=foot", http.StatusOK)
	assert.True(t, routes[0].Avoids)
	assert.Equal(t, 1, routes[0].Risk, "only the spot at the start")
	assert.Greater(t, routes[len(routes)-1].Risk, 5)
}

func TestValhallaGoesAroundSpots(t *testing.T) {
	extract := t.TempDir() + "/town.osm.pbf"
	require.NoError(t, streets.Town(1, streets.Kampala).WriteFile(extract))
	r := serveRoads(t, extract)
	random := rand.New(rand.NewPCG(1, 1))
	anywhere := func() geo.Point {
		return geo.Point{Lat: 0.26 + 0.12*random.Float64(), Lng: 32.52 + 0.12*random.Float64()}
	}

	spots := 0
	for _, target := range []struct {
		spots    int
		maxRatio float64
	}{{100, 0.25}, {300, 0.5}} {
		added := map[geo.Point]int{}
		for ; spots < target.spots; spots++ {
			added[anywhere()] = 1 + random.IntN(5)
		}
		r.addSpots(added)
		var plainRisk, firstRisk int
		for range 40 {
			from, to, before := anywhere(), anywhere(), r.routerCalls()
			routes := r.plan(from, to, "", http.StatusOK)
			assert.LessOrEqual(t, r.routerCalls()-before, 4)

			plain := r.plan(from, to, "&avoid=0", http.StatusOK)
			quickest := slices.MinFunc(plain, func(a, b plannedRoute) int { return cmp.Compare(a.Duration, b.Duration) })
			for _, p := range plain {
				assert.True(t, slices.ContainsFunc(routes, func(listed plannedRoute) bool { return slices.Equal(listed.Line, p.Line) }))
			}
			if routes[0].Avoids {
				assert.LessOrEqual(t, routes[0].Duration, 1.5*quickest.Duration)
			}
			assert.LessOrEqual(t, routes[0].Exposure, plain[0].Exposure+0.01)
			plainRisk, firstRisk = plainRisk+plain[0].Risk, firstRisk+routes[0].Risk
		}
		t.Logf("%d spots: summed risk falls from %d to %d", spots, plainRisk, firstRisk)
		assert.Less(t, float64(firstRisk), target.maxRatio*float64(plainRisk))
	}
}
