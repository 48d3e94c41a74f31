package route_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
	"spotwatch/internal/travel"
	"spotwatch/osm"
	"spotwatch/osm/osmtest"
)

func TestRoutesAreRankedByExposureAndThenTime(t *testing.T) {
	straight := road(0, 600)
	server, router := start(t, "OSRM_URL", osmtest.OSRM(straight, road(1000, 1300), road(-1000, 800)))
	ids := server.Seed(danger(at(-149, 4000), 2), danger(at(40, 2000), 5), danger(at(151, 3000), 4))

	reply := plan(server, "")
	require.Equal(t, []string{"800s risk 0", "1300s risk 0", "600s risk 7"}, reply.outline())
	last := reply.Routes[2]
	assert.Equal(t, straight.Line, last.Line)
	assert.InDelta(t, 6000, last.Distance, 1)
	require.Len(t, last.Dangers, 2)
	for i, want := range [][3]float64{{float64(ids[1]), 40, 2000}, {float64(ids[0]), 149, 4000}} {
		d := last.Dangers[i]
		assert.Equal(t, want, [3]float64{float64(d.Spot.ID), d.Distance, d.Along})
	}
	assert.Equal(t, 150, reply.BufferMeters)
	assert.WithinDuration(t, server.Now(), reply.AsOf, time.Minute)
	assert.False(t, reply.Stale)
	assert.Equal(t, osm.Attribution, reply.Attribution)

	require.Len(t, router.Calls(), 1)
	assert.Equal(t, "/route/v1/driving/32.55,0.3;32.60396,0.3?alternatives=2&geometries=geojson&overview=full&radiuses=1000%3B1000&steps=false",
		router.Calls()[0].URL.String())
}

func TestDangersBetweenTheRoadAndTheEndsCount(t *testing.T) {
	short := osmtest.Road{Seconds: 500, Line: geo.Line{at(0, 400), at(0, 5300)}}
	for setting, router := range map[string]http.HandlerFunc{"OSRM_URL": osmtest.OSRM(short), "VALHALLA_URL": osmtest.Valhalla(1, short)} {
		server, _ := start(t, setting, router)
		server.Seed(danger(at(100, 100), 1), danger(at(0, 1400), 2), danger(work, 5), danger(at(200, 5700), 3))

		route := plan(server, "").Routes[0]
		assert.Equal(t, short.Line, route.Line)
		assert.Equal(t, [2]float64{400, 700}, [2]float64{route.Gap.From, route.Gap.To})
		assert.Equal(t, 8, route.Risk)
		var along []float64
		for _, d := range route.Dangers {
			along = append(along, d.Along)
		}
		assert.Equal(t, []float64{0, 1000, 4900}, along)
	}
}

func TestSpotsOfTheOtherTimeCountHalf(t *testing.T) {
	server, _ := start(t, "OSRM_URL", osmtest.OSRM(road(0, 600), road(1000, 700)))
	byNight, byDay := danger(at(0, 3000), 5), danger(at(1000, 3000), 3)
	byNight.TimeOfDay, byDay.TimeOfDay = spot.Night, spot.Day
	server.Seed(byNight, byDay, danger(home, 1))

	assert.Equal(t, []string{"700s risk 4", "600s risk 6"}, plan(server, "").outline())
	assert.Equal(t, []string{"600s risk 6 exposure 3.5", "700s risk 4"}, plan(server, "&when=day").outline())
	assert.Equal(t, []string{"700s risk 4 exposure 2.5", "600s risk 6"}, plan(server, "&when=night").outline())
}

func TestARepeatedTripCostsNoCallButIsScoredAfresh(t *testing.T) {
	server, router := start(t, "OSRM_URL", osmtest.OSRM(road(0, 600)))
	assert.Equal(t, []string{"600s risk 0"}, plan(server, "").outline())
	author := server.Visitor()
	report := author.Report(apitest.JSON{"lat": home.Lat, "lng": home.Lng, "severity": 4})
	assert.Equal(t, []string{"600s risk 4 exposure 1.6"}, plan(server, "").outline())
	author.With("Authorization", "Bearer "+report.Token).Do(http.MethodDelete, report.Path(""), nil).Expect(http.StatusNoContent)
	assert.Equal(t, []string{"600s risk 0"}, plan(server, "").outline())
	assert.Len(t, router.Calls(), 1)
}

func TestAnOutsideRoutersStepsArePassedOn(t *testing.T) {
	const answer = `{"code": "Ok", "routes": [{"distance": 9, "duration": 2, "geometry": {"coordinates": [[32.55, 0.3], [32.6, 0.3]]}, "legs": [{"steps": [
		{"distance": 9, "duration": 2, "name": "Ggaba Road", "mode": "driving", "maneuver": {"type": "rotary", "exit": 2, "location": [32.55, 0.3]}}]}]}]}`
	server, router := start(t, "OSRM_URL", osmtest.Reply(http.StatusOK, answer))
	want := travel.Step{Meters: 9, Seconds: 2, Name: "Ggaba Road", Mode: "driving", Maneuver: travel.Maneuver{Type: "rotary", Exit: 2, Location: [2]float64{32.55, 0.3}}}
	assert.Equal(t, []travel.Step{want}, plan(server, "&steps=1").Routes[0].Steps)
	assert.Equal(t, "true", router.Calls()[0].URL.Query().Get("steps"))
	assert.Nil(t, plan(server, "").Routes[0].Steps)

	server, _ = start(t, "OSRM_URL", osmtest.OSRM(road(0, 600)))
	assert.Nil(t, plan(server, "&steps=1").Routes[0].Steps, "a route without steps is better than none")
}

func TestValhallaKnowsEveryMode(t *testing.T) {
	server, router := start(t, "VALHALLA_URL", osmtest.Valhalla(3, road(0, 600)))
	for i, mode := range [][2]string{{"", "auto"}, {"motorcycle", "motorcycle"}, {"bicycle", "bicycle"}, {"foot", "pedestrian"}} {
		server.Visitor().OffSpec().Get(trip + "&mode=" + mode[0]).Expect(http.StatusOK)
		var query osmtest.ValhallaQuery
		require.NoError(t, json.Unmarshal(router.Calls()[i].Body, &query))
		assert.Equal(t, mode[1], query.Costing)
	}
}

func TestOSRMRefusesWhatItCannotGive(t *testing.T) {
	server, router := start(t, "OSRM_URL", osmtest.OSRM(road(0, 600)))
	for options, field := range map[string]string{"&mode=foot": "mode", "&mode=motorcycle": "mode", "&avoid=1": "avoid"} {
		assert.Equal(t, field, server.Visitor().Get(trip+options).Expect(http.StatusBadRequest).Text("issues.0.path.0"))
	}
	assert.Empty(t, router.Calls())
	plan(server, "&mode=car&avoid=0")

	onFoot := server.Replica("OSRM_URL=" + router.URL + "/routed-foot/")
	plan(onFoot, "&mode=foot")
	assert.Contains(t, onFoot.Visitor().Get(trip+"&mode=car").Expect(http.StatusBadRequest).Text("error"), "must be foot")
}

func TestBadTrips(t *testing.T) {
	server, router := start(t, "VALHALLA_URL", osmtest.Valhalla(3, road(0, 600)))
	for path, complaint := range map[string]string{
		"/api/route":                             "from is required, as lat,lng; to is required",
		"/api/route?from=0.3,32.5":               "to is required",
		"/api/route?from=Kalerwe&to=0.3,32.5":    "from must be lat,lng",
		"/api/route?from=0.3,32.5,1&to=0.3,32.5": "from must be lat,lng",
		"/api/route?from=0.3,32.5&to=NaN,32.5":   "to must have a latitude",
		"/api/route?from=0.3,32.5&to=-1.3,36.8":  "to is outside Uganda",
		"/api/route?from=32.5,0.3&to=0.3,32.5":   "swapped",
		trip + "&mode=boat":                      "mode must be one of car, motorcycle, bicycle, foot",
		trip + "&when=any":                       "when must be one of day, night",
		trip + "&steps=true":                     "steps must be one of 0, 1",
		trip + "&group=2":                        "group must be one of 0, 1",
		trip + "&format=kml":                     "format must be one of json, gpx",
		trip + "&avoid=yes":                      "avoid must be one of 0, 1",
	} {
		assert.Contains(t, server.Visitor().Get(path).Expect(http.StatusBadRequest).Text("error"), complaint)
	}
	assert.Empty(t, router.Calls())
}

func TestRoutingWithNoRouter(t *testing.T) {
	assert.Contains(t, apitest.Start(t).Visitor().Get(trip).Expect(http.StatusServiceUnavailable).Text("error"), "spotwatch roads load")
}

func TestNoRouteIsNoOutage(t *testing.T) {
	server, router := start(t, "VALHALLA_URL", http.NotFound)
	const farFromRoad = `{"code": "Ok", "waypoints": [{"distance": 3}, {"distance": 4300}],
		"routes": [{"distance": 1, "duration": 1, "geometry": {"coordinates": [[32.5, 0.3], [32.6, 0.3]]}}]}`
	for i, answer := range []http.HandlerFunc{
		osmtest.Reply(http.StatusBadRequest, `{"code": "NoRoute"}`),
		osmtest.Reply(http.StatusBadRequest, `{"code": "NoSegment", "message": "Could not find a matching segment"}`),
		osmtest.Reply(http.StatusBadRequest, `{"code": "DistanceExceeded"}`),
		osmtest.Reply(http.StatusBadRequest, `{"error_code": 442, "error": "No path could be found for input"}`),
		osmtest.Reply(http.StatusBadRequest, `{"error_code": 171}`),
		osmtest.Reply(http.StatusOK, farFromRoad),
	} {
		router.Answer(answer)
		server.Visitor().Get(fmt.Sprintf("/api/route?from=0.3,32.5&to=1.%d,32.5", i)).Expect(http.StatusNotFound)
	}
	router.Answer(osmtest.Valhalla(3, road(0, 600)))
	plan(server, "")
}

func TestABadAnswerIsABadGateway(t *testing.T) {
	for setting, good := range map[string]http.HandlerFunc{"OSRM_URL": osmtest.OSRM(road(0, 600)), "VALHALLA_URL": osmtest.Valhalla(3, road(0, 600))} {
		server, router := start(t, setting, good)
		faults := osmtest.Faults(good)
		faults["a server error"] = osmtest.Reply(http.StatusInternalServerError, "<html>Oops</html>")
		faults["a refused query"] = osmtest.Reply(http.StatusBadRequest, `{"code": "InvalidQuery"}`)
		for name, route := range map[string]string{
			"no routes":           ``,
			"no line":             `{"distance": 1, "duration": 1}`,
			"no duration":         `{"distance": 1, "geometry": {"coordinates": [[32.5, 0.3], [32.6, 0.3]]}}`,
			"half a point":        `{"distance": 1, "duration": 1, "geometry": {"coordinates": [[32.5, 0.3], [32.6]]}}`,
			"a point off the map": `{"distance": 1, "duration": 1, "geometry": {"coordinates": [[32.5, 0.3], [32.6, 91]]}}`,
			"an encoded polyline": `{"distance": 1, "duration": 1, "geometry": "_p~iF~ps|U"}`,
			"a negative duration": `{"distance": 1, "duration": -1, "geometry": {"coordinates": [[32.5, 0.3], [32.6, 0.3]]}}`,
		} {
			faults[name] = osmtest.Reply(http.StatusOK, `{"code": "Ok", "routes": [`+route+`]}`)
		}
		for name, fault := range faults {
			router.Answer(fault)
			assert.Equal(t, http.StatusBadGateway, server.Visitor().Get(trip).Status, "%s: %s", setting, name)
		}
		router.Answer(good)
		plan(server, "")
	}
}

func TestASilentRouterIsABadGateway(t *testing.T) {
	server, _ := start(t, "OSRM_URL", osmtest.Held(nil, nil))
	reply := make(chan apitest.Reply)
	go func() { reply <- server.Visitor().Get(trip) }()
	t.Parallel() // only now, so that the router's timeout passes while other tests run
	(<-reply).Expect(http.StatusBadGateway)
}

func TestARouterThatBlocksUsIsLeftAlone(t *testing.T) {
	server, router := start(t, "OSRM_URL", osmtest.Reply(http.StatusTooManyRequests, "<html>Slow down</html>"))
	for range 3 {
		assert.NotEmpty(t, server.Visitor().Get(trip).Expect(http.StatusServiceUnavailable).Header.Get("Retry-After"))
	}
	assert.Len(t, router.Calls(), 1)
	router.Answer(osmtest.OSRM(road(0, 600)))
	server.Advance(time.Minute)
	plan(server, "")
}

func TestReplicasKeepOnePace(t *testing.T) {
	t.Parallel()
	server, router := start(t, "VALHALLA_URL", osmtest.Valhalla(1, road(0, 600), road(1000, 700)), "ROUTER_RATE=1/sec")
	server.Seed(danger(at(0, 3000), 5))
	replicas, statuses := []*apitest.Server{server, server.Replica()}, make([]int, 20)
	var travellers sync.WaitGroup
	for i := range statuses {
		travellers.Go(func() {
			statuses[i] = replicas[i%2].Visitor().Get(fmt.Sprintf("/api/route?from=0.3,32.55&to=0.3,32.6%02d", i)).Status
		})
	}
	travellers.Wait()
	slices.Sort(statuses)
	assert.Equal(t, []int{http.StatusOK, http.StatusServiceUnavailable}, slices.Compact(statuses))
	assert.GreaterOrEqual(t, router.LeastGap(), time.Second)
}

func TestTripsAreNeitherStoredNorLogged(t *testing.T) {
	server, router := start(t, "OSRM_URL", osmtest.OSRM(road(0, 600)), "LOG_LEVEL=debug", "ROUTER_RATE=100/sec")
	const private = "/api/route?from=0.312345,32.554321&to=0.3,32.6"
	visitor := server.Visitor()
	visitor.Get(private).Expect(http.StatusOK)
	router.Answer(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	visitor.Get(private + "1").Expect(http.StatusBadGateway)
	visitor.Post(checkPath, `{"line": [{"lat": 0.312345, "lng": 32.554321}, {"lat": 0.3, "lng": 32.6}]}`).Expect(http.StatusOK)

	var tables string
	require.NoError(t, server.SQL().QueryRow(t.Context(), `SELECT schema_to_xml('public', true, false, '')::text`).Scan(&tables))
	require.Contains(t, tables, "router")
	require.Contains(t, server.Logs(), checkPath)
	for _, number := range []string{"0.312345", "32.554321"} {
		assert.NotContains(t, server.Logs()+tables, number)
	}
}
