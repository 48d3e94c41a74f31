package e2e

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/osm/pbf"
)

const travelCategories = "browser/travel-categories.json"

func TestAlarmRule(t *testing.T) {
	t.Parallel()
	node(t, nil, "--test-reporter=spec", "browser/warn-alarms.test.js")
}

func TestWarnings(t *testing.T) {
	t.Parallel()
	browse(t, serveAfter(t, nil, []string{"categories", "load", "crime", travelCategories}), "warn.test.js")
}

func TestRoutesOnBuiltInRoads(t *testing.T) {
	t.Parallel()
	server := serveAfter(t, nil,
		[]string{"categories", "load", "crime", travelCategories},
		[]string{"roads", "load", writeThreeRoads(t)},
		[]string{"import", "browser/travel-spots.csv"})
	browse(t, server, "travel-roads.test.js")
}

func TestInsights(t *testing.T) {
	t.Parallel()
	browse(t, serveAfter(t, nil, []string{"import", "browser/insights.csv"}), "insights.test.js")
}

func TestRealDataRideThroughPortoAlegre(t *testing.T) {
	t.Parallel()
	region := []string{"REGION_BOUNDS=-51.4,-30.3,-51,-29.9", "REGION_NAME=Porto Alegre", "REGION_COUNTRY=BR", "REGION_TZ=America/Sao_Paulo", "REGION_EMERGENCY=190"}
	server := serveAfter(t, region,
		[]string{"categories", "load", "road-safety"},
		[]string{"roads", "load", outside(t, "data/porto-alegre.osm.pbf")},
		[]string{"import", "--skip-bad", "--set", "category=road_crash", writeCrashes(t, outside(t, "data/porto-alegre-crashes-2015.csv"))})
	browse(t, server, "travel-real.test.js")
}

// writeThreeRoads writes an extract in which a straight road and two that are 8% and 31% longer join the same two ends.
func writeThreeRoads(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "roads.osm.pbf")
	file, err := os.Create(path)
	require.NoError(t, err)
	defer file.Close()

	w := pbf.NewWriter(file)
	for i, point := range []geo.Point{
		{Lat: 0.5, Lng: 32.498}, {Lat: 0.5, Lng: 32.5}, {Lat: 0.5, Lng: 32.536}, {Lat: 0.5, Lng: 32.538},
		{Lat: 0.5072, Lng: 32.518}, {Lat: 0.4847, Lng: 32.518},
	} {
		w.Node(&pbf.Node{ID: int64(i + 1), Position: pbf.At(point)})
	}
	for i, road := range []struct {
		name  string
		nodes []int64
	}{{"Main Road", []int64{1, 2, 3, 4}}, {"<b>North</b> Road", []int64{2, 5, 3}}, {"South Road", []int64{2, 6, 3}}} {
		w.Way(&pbf.Way{ID: int64(i + 1), Nodes: road.nodes, Tags: pbf.Tags{{Key: "highway", Value: "secondary"}, {Key: "name", Value: road.name}}})
	}
	require.NoError(t, w.Close())
	return path
}

// writeCrashes rewrites the city's crashes with a severity each, and without their dates, so that none has faded.
func writeCrashes(t *testing.T, source string) string {
	t.Helper()
	in, err := os.Open(source)
	require.NoError(t, err)
	defer in.Close()
	rows, err := csv.NewReader(in).ReadAll()
	require.NoError(t, err)

	crashes := [][]string{{"external_id", "title", "lat", "lng", "severity"}}
	for i, row := range rows[1:] {
		cell := func(column string) string { return row[slices.Index(rows[0], column)] }
		severity := "2"
		switch {
		case cell("FATAIS") != "0":
			severity = "5"
		case cell("FERIDOS_GR") != "0":
			severity = "4"
		case cell("FERIDOS") != "0":
			severity = "3"
		}
		id := strconv.Itoa(i)
		crashes = append(crashes, []string{id, cell("TIPO_ACID") + " " + id, cell("LATITUDE"), cell("LONGITUDE"), severity})
	}

	path := filepath.Join(t.TempDir(), "crashes.csv")
	out, err := os.Create(path)
	require.NoError(t, err)
	defer out.Close()
	require.NoError(t, csv.NewWriter(out).WriteAll(crashes))
	return path
}
