package route_test

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/apitest"
	"spotwatch/internal/graph"
	"spotwatch/internal/live"
	"spotwatch/internal/route"
	"spotwatch/internal/spot"
	"spotwatch/internal/travel"
	"spotwatch/osm/osmtest"
	"spotwatch/osm/pbf"
)

// sideRoads are how far north of the straight way each road from home to work runs.
// They take 1, 1.1, 1.4 and 1.7 times its time.
var sideRoads = []float64{0, 250, -1150, 2100}

func writeSideRoads(out io.Writer) error {
	w, ids := pbf.NewWriter(out), map[geo.Point]int64{}
	var ways []pbf.Way
	for _, north := range sideRoads {
		line := slices.Compact(road(north, 0).Line)
		if north != 0 {
			line = line[1 : len(line)-1]
		}
		way := pbf.Way{Tags: pbf.Tags{{Key: "highway", Value: "secondary"}, {Key: "name", Value: fmt.Sprint("Road ", north)}}}
		for _, p := range line {
			if ids[p] == 0 {
				ids[p] = int64(len(ids) + 1)
				w.Node(&pbf.Node{ID: ids[p], Position: pbf.At(p)})
			}
			way.Nodes = append(way.Nodes, ids[p])
		}
		ways = append(ways, way)
	}
	for i, way := range ways {
		way.ID = int64(i + 1)
		w.Way(&way)
	}
	return w.Close()
}

func startWithRoads(t *testing.T) *apitest.Server {
	server := apitest.Start(t)
	server.LoadRoads(writeSideRoads)
	return server
}

// taken names each route by its side road, and marks those that avoid.
func taken(server *apitest.Server, options string) (names []string) {
	for _, r := range plan(server, options).Routes {
		name := fmt.Sprintf("%.0f", (r.Line[2].Lat-home.Lat)*geo.MetersPerDegree)
		if r.Avoids {
			name += " avoids"
		}
		names = append(names, name)
	}
	return names
}

func TestBuiltInRoutes(t *testing.T) {
	on := func(side, severity int) spot.Spot { return danger(at(sideRoads[side], 3000), severity) }
	for name, test := range map[string]struct {
		spots []spot.Spot
		want  []string
	}{
		"no spots":                          {nil, []string{"0"}},
		"spots elsewhere":                   {[]spot.Spot{on(1, 5)}, []string{"0"}},
		"spots that no route can miss":      {[]spot.Spot{danger(home, 5), danger(at(0, 5500), 5)}, []string{"0"}},
		"a cheap way round":                 {[]spot.Spot{on(0, 1)}, []string{"250 avoids", "0"}},
		"a balanced and a safest route":     {[]spot.Spot{on(0, 5), on(1, 4)}, []string{"-1150 avoids", "250 avoids", "0"}},
		"a small gain that costs little":    {[]spot.Spot{on(0, 5), on(0, 5), on(1, 5), on(1, 4)}, []string{"-1150 avoids", "250 avoids", "0"}},
		"no gain within 1.15 times":         {[]spot.Spot{on(0, 3), on(1, 3)}, []string{"-1150 avoids", "0"}},
		"the only safe road takes too long": {[]spot.Spot{on(0, 5), on(1, 5), on(2, 4)}, []string{"-1150 avoids", "0"}},
	} {
		t.Run(name, func(t *testing.T) {
			server := startWithRoads(t)
			server.Seed(test.spots...)
			assert.Equal(t, test.want, taken(server, ""))
			assert.Equal(t, []string{"0"}, taken(server, "&avoid=0"))
		})
	}
}

func TestEveryChangeCountsOnTheNextRoute(t *testing.T) {
	server := startWithRoads(t)
	replica := server.Replica()
	require.NoError(t, replica.App.RefreshRoads(t.Context()))
	safest := func(want, why string) {
		t.Helper()
		replica.CatchUp()
		assert.Equal(t, []string{want, want}, []string{taken(server, "")[0], taken(replica, "")[0]}, why)
	}
	server.Seed(danger(at(0, 3000), 5), danger(at(250, 4000), 1), danger(at(-1150, 3000), 3))
	safest("250 avoids", "at first")

	author, p := server.Visitor(), at(250, 4010)
	report := author.Report(apitest.JSON{"lat": p.Lat, "lng": p.Lng, "severity": 4, "category": "other"})
	safest("250 avoids", "one report weighs 1.6")
	server.Visitor().Vote(report.ID, 1).Expect(http.StatusOK)
	safest("-1150 avoids", "a confirmation doubles that")

	loadCategories(t, server, `{"id": "other", "label": {"en": "Other"}, "radius_m": 300}`)
	safest("-1150 avoids", "a wider reach")
	server.Seed(danger(at(-1440, 3000), 5), danger(at(-1440, 3000), 5))
	safest("0", "spots at the edge of that reach")
}

func TestBuiltInRoutesHeedModeAndTime(t *testing.T) {
	server := startWithRoads(t)
	loadCategories(t, server, `{"id": "other", "label": {"en": "Other"}}, {"id": "mugging", "label": {"en": "Mugging"}, "modes": ["foot"]}`)
	byNight, byDay, mugging := danger(at(250, 3000), 3), danger(at(-1150, 3000), 2), danger(at(-1150, 4000), 5)
	byNight.TimeOfDay, byDay.TimeOfDay, mugging.Category = spot.Night, spot.Day, "mugging"
	server.Seed(danger(at(0, 3000), 5), byNight, byDay, mugging)

	for options, want := range map[string]string{
		"": "-1150 avoids", "&when=night": "-1150 avoids", "&when=day": "250 avoids",
		"&mode=motorcycle": "-1150 avoids", "&mode=bicycle": "-1150 avoids", "&mode=foot": "250 avoids",
	} {
		assert.Equal(t, want, taken(server, options)[0], options)
	}
}

func TestSearchesFollowWeightsAsTheyFade(t *testing.T) {
	server := startWithRoads(t)
	loadCategories(t, server, `{"id": "other", "label": {"en": "Other"}, "half_life_days": null}, {"id": "riot", "label": {"en": "Riot"}, "half_life_days": 1}`)
	riot := danger(at(-1150, 3000), 5)
	riot.Category = "riot"
	server.Seed(danger(at(0, 3000), 5), danger(at(250, 3000), 2), riot)
	assert.Equal(t, "250 avoids", taken(server, "")[0])
	server.Advance(48 * time.Hour)
	assert.Equal(t, "-1150 avoids", taken(server, "")[0])
}

func TestBuiltInRouteWithStepsAndGaps(t *testing.T) {
	server := startWithRoads(t)
	from, to := at(-300, 500), at(0, 6700)
	server.Seed(danger(at(0, 3000), 3), danger(to, 5))
	var reply planned
	path := fmt.Sprintf("/api/route?from=%f,%f&to=%f,%f", from.Lat, from.Lng, to.Lat, to.Lng)
	server.Visitor().Get(path + "&steps=1").Expect(http.StatusOK).Decode(&reply)

	first := reply.Routes[0]
	assert.Equal(t, [2]float64{300, 700}, [2]float64{first.Gap.From, first.Gap.To})
	assert.Equal(t, 5, first.Risk)
	assert.InDelta(t, 6000, first.Distance, 1)
	var told []string
	for _, step := range first.Steps {
		told = append(told, fmt.Sprintf("%s %s %s %.0f", step.Maneuver.Type, step.Maneuver.Modifier, step.Name, step.Meters))
	}
	assert.Equal(t, []string{"depart  Road 0 500", "turn left Road 250 4500", "turn left Road 0 1000", "arrive  Road 0 0"}, told)
	assert.Nil(t, plan(server, "").Routes[0].Steps)

	server.Visitor().Get("/api/route?from=0.3,32.55&to=0.4,32.55").Expect(http.StatusNotFound)
}

func TestRoutesAsGPX(t *testing.T) {
	server := startWithRoads(t)
	first := danger(home, 4)
	first.Title = `<b>Thieves</b> & "friends"`
	server.Seed(first, danger(at(0, 3000), 3))

	reply := server.Visitor().Get(trip + "&format=gpx").Expect(http.StatusOK)
	assert.Equal(t, "application/gpx+xml", reply.Header.Get("Content-Type"))
	assert.Contains(t, reply.Header.Get("Content-Disposition"), "attachment")
	type point struct {
		Lat  float64 `xml:"lat,attr"`
		Lng  float64 `xml:"lon,attr"`
		Name string  `xml:"name"`
	}
	var file struct {
		XMLName   xml.Name `xml:"http://www.topografix.com/GPX/1/1 gpx"`
		Waypoints []point  `xml:"wpt"`
		Tracks    []struct {
			Points []point `xml:"trkseg>trkpt"`
		} `xml:"trk"`
	}
	require.NoError(t, xml.Unmarshal(reply.Body, &file))
	require.Len(t, file.Waypoints, 2, "a spot on both routes is listed once")
	assert.Equal(t, point{home.Lat, home.Lng, first.Title}, file.Waypoints[0])
	routes := plan(server, "").Routes
	require.Len(t, file.Tracks, len(routes))
	for i, track := range file.Tracks {
		var line geo.Line
		for _, p := range track.Points {
			line = append(line, geo.Point{Lat: p.Lat, Lng: p.Lng})
		}
		assert.Equal(t, routes[i].Line, line)
	}
}

func TestANamedRouterComesBeforeTheBuiltInRoads(t *testing.T) {
	server, router := start(t, "OSRM_URL", osmtest.OSRM(road(0, 600)))
	server.LoadRoads(writeSideRoads)
	assert.Equal(t, []string{"600s risk 0"}, plan(server, "").outline())
	assert.Len(t, router.Calls(), 1)
}

func TestASearchThatRunsOutOfTimeSaysSo(t *testing.T) {
	var extract bytes.Buffer
	require.NoError(t, writeSideRoads(&extract))
	builder := graph.NewBuilder(spot.Uganda().Bounds)
	for _, pass := range []pbf.Handler{{Way: builder.Way}, {Node: builder.Node}} {
		require.NoError(t, pbf.Read(t.Context(), bytes.NewReader(extract.Bytes()), pass))
	}
	roads, err := builder.Build(t.Context())
	require.NoError(t, err)
	planner := route.NewPlanner(nil, live.New(time.UTC), time.Now)
	planner.SetRoads(roads)

	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	_, err = planner.Plan(late, route.Trip{From: home, To: work})
	assert.ErrorIs(t, err, route.ErrTimeout)
}

func TestManyTripsAtOnceWhileSpotsChange(t *testing.T) {
	server := startWithRoads(t)
	server.Seed(danger(at(0, 3000), 5))
	var travellers sync.WaitGroup
	for _, mode := range travel.Modes {
		travellers.Go(func() {
			for range 10 {
				assert.Equal(t, []string{"250 avoids", "0"}, taken(server, "&mode="+string(mode)))
			}
		})
	}
	for i := range 5 {
		server.Seed(danger(at(0, 3000+float64(i)), 1))
	}
	travellers.Wait()
}
