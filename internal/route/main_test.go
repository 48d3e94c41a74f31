package route_test

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"spotwatch/db"
	"spotwatch/db/dbtest"
	"spotwatch/geo"
	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
	"spotwatch/internal/travel"
	"spotwatch/osm/osmtest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// Every trip runs 6 km east, from home to work.
var (
	home = geo.Point{Lat: 0.3, Lng: 32.55}
	work = at(0, 6000)
	trip = fmt.Sprintf("/api/route?from=%f,%f&to=%f,%f", home.Lat, home.Lng, work.Lat, work.Lng)
)

func at(northMeters, eastMeters float64) geo.Point { return home.Offset(northMeters, eastMeters) }

// road keeps that far north of the straight way, apart from the first and the last kilometre, which all roads share.
func road(northMeters, seconds float64) osmtest.Road {
	return osmtest.Road{Seconds: seconds, Line: geo.Line{home, at(0, 1000), at(northMeters, 1000), at(northMeters, 5000), at(0, 5000), work}}
}

func danger(p geo.Point, severity int) spot.Spot {
	return spot.Spot{Report: spot.Report{Lat: p.Lat, Lng: p.Lng, Severity: severity}}
}

type scored struct {
	Distance float64
	Risk     int
	Exposure float64
	Dangers  []struct {
		Spot                    spot.Spot
		Distance, Along, Weight float64
	}
	Hotspots []struct {
		geo.Point
		Name          string
		Count         int
		MaxSeverity   int `json:"max_severity"`
		Weight, Along float64
		Spot          spot.Summary
	}
}

type basis struct {
	BufferMeters int
	AsOf         time.Time `json:"as_of"`
	Stale        bool
}

type planned struct {
	Routes []struct {
		scored
		Duration float64
		Line     geo.Line
		Steps    []travel.Step
		Avoids   bool
		Gap      struct{ From, To float64 } `json:"gap_m"`
	}
	basis
	Attribution string
}

// outline describes each route, as in "700s risk 0 avoids", with its exposure if that is not its risk.
func (p planned) outline() []string {
	var outline []string
	for _, r := range p.Routes {
		text := fmt.Sprintf("%gs risk %d", r.Duration, r.Risk)
		if math.Abs(r.Exposure-float64(r.Risk)) > 0.005*float64(r.Risk) {
			text += fmt.Sprintf(" exposure %.3g", r.Exposure)
		}
		if r.Avoids {
			text += " avoids"
		}
		outline = append(outline, text)
	}
	return outline
}

func plan(server *apitest.Server, options string) (p planned) {
	server.Visitor().Get(trip + options).Expect(http.StatusOK).Decode(&p)
	return p
}

// start runs a server whose setting, OSRM_URL or VALHALLA_URL, names a stand-in.
func start(t *testing.T, setting string, answer http.HandlerFunc, settings ...string) (*apitest.Server, *osmtest.Server) {
	t.Helper()
	router := osmtest.New(t, answer)
	return apitest.Start(t, append(settings, setting+"="+router.URL)...), router
}

// loadCategories takes the members of a JSON array.
func loadCategories(t *testing.T, server *apitest.Server, categories string) {
	t.Helper()
	var details []spot.CategoryDetails
	require.NoError(t, json.Unmarshal([]byte("["+categories+"]"), &details))
	list, err := spot.NewCategoryList(details)
	require.NoError(t, err)
	store, err := db.Open(t.Context(), server.DatabaseURL)
	require.NoError(t, err)
	defer store.Close()
	_, err = store.ReplaceCategories(t.Context(), list, "", db.AuditInfo{At: server.Now()})
	require.NoError(t, err)
	server.CatchUp()
}
