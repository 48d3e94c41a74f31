package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/launch"
	"spotwatch/internal/streets"
	"spotwatch/internal/travel"
	"spotwatch/osm"
	"spotwatch/osm/pbf"
)

// TestRealDataRoutesAgreeWithValhalla judges every real extract in the data folder. To try another city, put it there.
func TestRealDataRoutesAgreeWithValhalla(t *testing.T) {
	extracts, err := filepath.Glob(filepath.Join(filepath.Dir(outside(t, "data/monaco.osm.pbf")), "*.osm.pbf"))
	require.NoError(t, err)
	for _, extract := range slices.DeleteFunc(extracts, func(path string) bool { return strings.Contains(path, "invented") }) {
		t.Run(filepath.Base(extract), func(t *testing.T) { compareWithValhalla(t, extract, 100) })
	}
}

func TestRoutesAgreeWithValhallaInAnInventedTown(t *testing.T) {
	extract := filepath.Join(t.TempDir(), "town.osm.pbf")
	require.NoError(t, streets.Town(1, streets.Kampala).WriteFile(extract))
	compareWithValhalla(t, extract, 50)
}

// serveBuiltIn loads an extract into a running server.
func serveBuiltIn(t *testing.T, extract string, env []string) roads {
	builtIn := roads{t: t, server: serve(t, env...)}
	output, err := binary.Command(env, "roads", "load", extract).CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.NoError(t, builtIn.server.Await(func() bool {
		var region struct {
			Modes []string `json:"route_modes"`
		}
		builtIn.get(builtIn.server.URL+"/api/region", http.StatusOK, &region)
		time.Sleep(100 * time.Millisecond)
		return len(region.Modes) > 0
	}))
	return builtIn
}

func compareWithValhalla(t *testing.T, extract string, trips int) {
	source := readRoadMap(t, extract)
	builtIn := serveBuiltIn(t, extract, source.settings(t))
	valhalla, err := launch.Valhalla(extract)
	require.NoError(t, err)
	defer valhalla.Kill()
	judge := osm.NewRouter(osm.Settings{ValhallaURL: valhalla.URL}, osm.Options{Now: time.Now, OnCall: func(string, string, time.Duration) {}})

	random := rand.New(rand.NewPCG(1, 1))
	anywhere := func() geo.Point {
		return source.points[random.IntN(len(source.points))].Offset(30*random.Float64(), 30*random.Float64())
	}
	for _, mode := range travel.Modes {
		var distanceErrors, timeErrors []float64
		for judged := 0; judged < trips; {
			from, to := anywhere(), anywhere()
			theirs, err := judge.Paths(t.Context(), osm.Trip{From: from, To: to, Mode: mode})
			if errors.Is(err, travel.ErrNoRoute) || errors.Is(err, travel.ErrTooFar) {
				continue
			}
			require.NoError(t, err)
			judged++
			if ours := builtIn.tryPlan(from, to, "&avoid=0&steps=1&mode="+string(mode)); ours != nil {
				source.requireLegal(t, ours[0].Line, mode)
				requireStepsAddUp(t, ours[0])
				distanceErrors = append(distanceErrors, math.Abs(ours[0].Distance/max(theirs[0].Meters, 1)-1))
				timeErrors = append(timeErrors, math.Abs(ours[0].Duration/max(theirs[0].Seconds, 1)-1))
			}
		}
		require.GreaterOrEqual(t, float64(len(timeErrors)), 0.98*float64(trips), "%s: trips found", mode)
		t.Logf("%s: found %d of %d; median difference %.1f%% in distance, %.1f%% in time",
			mode, len(timeErrors), trips, 100*median(distanceErrors), 100*median(timeErrors))
		assert.LessOrEqual(t, median(distanceErrors), 0.10, "%s: distance", mode)
		assert.LessOrEqual(t, median(timeErrors), 0.25, "%s: time", mode)
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func requireStepsAddUp(t *testing.T, route plannedRoute) {
	t.Helper()
	var meters float64
	for _, step := range route.Steps {
		meters += step.Meters
	}
	require.InDelta(t, route.Distance, meters, 1+float64(len(route.Steps))/10)
	require.Equal(t, "depart", route.Steps[0].Maneuver.Type)
	require.Equal(t, "arrive", route.Steps[len(route.Steps)-1].Maneuver.Type)
}

// roadMap is an extract's roads, read with none of the router's rules.
type roadMap struct {
	points []geo.Point
	bounds geo.Box
	hops   map[[2]pbf.Position][]hop // between neighbouring nodes
}

type hop struct {
	tags     pbf.Tags
	backward bool
}

func readRoadMap(t *testing.T, extract string) roadMap {
	file, err := os.Open(extract)
	require.NoError(t, err)
	defer file.Close()

	m := roadMap{hops: map[[2]pbf.Position][]hop{}, bounds: geo.Box{West: 180, South: 90, East: -180, North: -90}}
	nodes := map[int64]pbf.Position{}
	require.NoError(t, pbf.Read(t.Context(), file, pbf.Handler{
		Node: func(n *pbf.Node) { nodes[n.ID] = n.Position },
		Way: func(w *pbf.Way) {
			isRoad, tags := w.Tags.Get("highway") != "", slices.Clone(w.Tags)
			for i := 1; i < len(w.Nodes) && (isRoad || tags.Get("route") == "ferry"); i++ {
				from, to := nodes[w.Nodes[i-1]], nodes[w.Nodes[i]]
				along, against := [2]pbf.Position{from, to}, [2]pbf.Position{to, from}
				m.hops[along], m.hops[against] = append(m.hops[along], hop{tags, false}), append(m.hops[against], hop{tags, true})
				if isRoad && to != (pbf.Position{}) {
					m.points = append(m.points, to.Point())
				}
			}
		},
	}))
	const margin = 0.01
	for _, p := range m.points {
		b := m.bounds
		m.bounds = geo.Box{West: min(b.West, p.Lng-margin), South: min(b.South, p.Lat-margin), East: max(b.East, p.Lng+margin), North: max(b.North, p.Lat+margin)}
	}
	return m
}

// settings are those of a new server whose region holds the map.
func (m roadMap) settings(t *testing.T) []string {
	return []string{
		"DATA_DIR=" + t.TempDir(), "RATE_LIMITS=route=off,route-net=off", "REGION_NAME=Somewhere",
		fmt.Sprintf("REGION_BOUNDS=%f,%f,%f,%f", m.bounds.West, m.bounds.South, m.bounds.East, m.bounds.North),
	}
}

// requireLegal checks that a line goes from node to neighbouring node, never the wrong way or along a private road.
// Its first and last points lie between nodes.
func (m roadMap) requireLegal(t *testing.T, line geo.Line, mode travel.Mode) {
	t.Helper()
	keys := map[travel.Mode][]string{
		travel.Car: {"motorcar", "vehicle"}, travel.Motorcycle: {"motorcycle", "vehicle"}, travel.Bicycle: {"cycle", "vehicle"}, travel.Foot: {"foot"},
	}[mode]
	legal := func(h hop) bool {
		excepted := slices.ContainsFunc(h.tags, func(tag pbf.Tag) bool {
			return tag.Value != "private" && slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(tag.Key, key) })
		})
		wrongWay := mode != travel.Foot && h.tags.Get("oneway") == map[bool]string{true: "yes", false: "-1"}[h.backward]
		private := h.tags.Get("access") == "private" || h.tags.Get("access") == "no"
		return !wrongWay && !private || excepted && (!wrongWay || mode == travel.Bicycle)
	}
	for i := 2; i < len(line)-1; i++ {
		hops := m.hops[[2]pbf.Position{pbf.At(line[i-1]), pbf.At(line[i])}]
		require.True(t, slices.ContainsFunc(hops, legal), "%s from %v to %v, along %v", mode, line[i-1], line[i], hops)
	}
}

func TestRealDataGroupedRoutesAreShort(t *testing.T) {
	extract := outside(t, "data/porto-alegre.osm.pbf")
	source := readRoadMap(t, extract)
	env := source.settings(t)
	r := serveBuiltIn(t, extract, env)
	for _, year := range []string{"2015", "2016"} {
		output, err := binary.Command(env, "import", outside(t, "data/porto-alegre-crashes-"+year+".csv"), "--skip-bad",
			"--map", "title=TIPO_ACID", "--map", "area=LOG1", "--set", "category=other", "--set", "severity=3", "--set", "incident_date=").CombinedOutput()
		require.NoError(t, err, "%s", output)
	}

	random := rand.New(rand.NewPCG(1, 1))
	for tried := 0; tried < 30; {
		from, to := source.points[random.IntN(len(source.points))], source.points[random.IntN(len(source.points))]
		if quickest := r.tryPlan(from, to, "&avoid=0&group=1"); quickest == nil || math.Abs(quickest[0].Distance-10_000) > 1000 {
			continue
		}
		tried++
		var reply json.RawMessage
		r.get(r.tripURL(from, to)+"&group=1", http.StatusOK, &reply)
		assert.Greater(t, bytes.Count(reply, []byte(`"along"`)), 10, "the crashes are on the map")
		assert.LessOrEqual(t, len(reply), 60_000)
	}
}
