package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"time"

	"spotwatch/geo"
	"spotwatch/internal/launch"
	"spotwatch/internal/spot"
	"spotwatch/osm/pbf"
)

// routesSuite plans the same car trips on Porto Alegre's streets with the built-in roads and through a real Valhalla.
// The spots are 2015's crashes with a casualty, and 2016's show whether the routes also avoid what they could not know.
func routesSuite(h *harness) {
	if lacksRealData() {
		return
	}
	const tripCount, nextYearMeters = 150, 25
	extract := dataFile("porto-alegre.osm.pbf")
	nodes, bounds := readNodes(extract)
	crashes, nextYear := within(bounds, casualtyCrashes(2015)), within(bounds, casualtyCrashes(2016))
	random := rand.New(rand.NewPCG(*seed, 0))
	random.Shuffle(len(crashes), func(i, j int) { crashes[i], crashes[j] = crashes[j], crashes[i] })
	var trips []trip
	for len(trips) < tripCount {
		if t := (trip{nodes[random.IntN(len(nodes))], nodes[random.IntN(len(nodes))]}); geo.Distance(t.from, t.to) > 2000 {
			trips = append(trips, t)
		}
	}
	valhalla := h.killAtReset(launch.Valhalla(extract))
	region := fmt.Sprintf("REGION_BOUNDS=%f,%f,%f,%f", bounds.West, bounds.South, bounds.East, bounds.North)

	for _, c := range []struct {
		spots, radius        int
		maxRisk, maxNextYear float64
	}{{100, 150, 0.22, 0}, {500, 150, 0.50, 0}, {len(crashes), 30, 0.45, 0.60}} {
		database := h.database(nil)
		for _, args := range [][]string{
			{"categories", "load", h.file("categories.json", fmt.Appendf(nil, `{"categories": [{"id": "crash", "label": {"en": "Crash"}, "radius_m": %d}]}`, c.radius))},
			{"import", h.file("crashes.csv", crashesCSV(crashes[:c.spots]))},
			{"roads", "load", extract},
		} {
			run(h.binary.Command(settings(database, region), args...))
		}
		servers := []*launch.Process{h.serve(database, region), h.serve(database, region, "VALHALLA_URL="+valhalla.URL)}
		var results [2]tripResults
		for _, t := range trips {
			for i, server := range servers {
				results[i].add(t, server, nextYear, nextYearMeters)
			}
		}

		fmt.Printf("\n| %d spots, %d m | Trips | Risk | 2016's crashes within %d m | Travel time | Median reply |\n|---|--:|--:|--:|--:|--:|\n", c.spots, c.radius, nextYearMeters)
		for i, name := range []string{"Built-in roads", "Valhalla"} {
			r := &results[i]
			fmt.Printf("| %s | %d | %.2f | %.2f | %.2f | %s |\n", name, len(r.took), r.risk.ratio(), r.nextYear.ratio(), r.seconds.ratio(), millis(medianTime(r.took)))
		}
		fmt.Println()
		atMost("the first route's risk, against the quickest's", results[0].risk.ratio(), c.maxRisk)
		if c.maxNextYear > 0 {
			atMost("the same for 2016's crashes", results[0].nextYear.ratio(), c.maxNextYear)
		}
		atLeast("speed against Valhalla", medianTime(results[1].took).Seconds()/medianTime(results[0].took).Seconds(), 4)
	}
}

type trip struct{ from, to geo.Point }

type plannedRoute struct {
	Distance, Duration, Risk float64
	Line                     geo.Line
}

// plan returns the routes, of which there are none if the roads do not join the ends, and how long the reply took.
func (t trip) plan(server *launch.Process, options string) (routes []plannedRoute, took time.Duration) {
	var body []byte
	took = timed(func() {
		reply := send(server.URL, request{path: fmt.Sprintf("/api/route?from=%f,%f&to=%f,%f%s", t.from.Lat, t.from.Lng, t.to.Lat, t.to.Lng, options)})
		defer reply.Body.Close()
		if body = must(io.ReadAll(reply.Body)); reply.StatusCode != http.StatusNotFound {
			requireOK(reply)
		}
	})
	var planned struct{ Routes []plannedRoute }
	check(json.Unmarshal(body, &planned))
	return planned.Routes, took
}

// sums adds up one figure over the first routes, and over the quickest.
type sums struct{ first, quickest float64 }

func (s *sums) add(first, quickest float64) { s.first, s.quickest = s.first+first, s.quickest+quickest }
func (s *sums) ratio() float64              { return s.first / s.quickest }

type tripResults struct {
	risk, nextYear, seconds sums
	took                    []time.Duration
}

func (r *tripResults) add(t trip, server *launch.Process, nextYear []spot.Spot, withinMeters float64) {
	routes, took := t.plan(server, "")
	if routes == nil {
		return
	}
	first, quickest := routes[0], slices.MinFunc(routes, func(a, b plannedRoute) int { return cmp.Compare(a.Duration, b.Duration) })
	r.took = append(r.took, took)
	r.risk.add(first.Risk, quickest.Risk)
	r.seconds.add(first.Duration, quickest.Duration)
	r.nextYear.add(countBeside(first.Line, nextYear, withinMeters), countBeside(quickest.Line, nextYear, withinMeters))
}

// countBeside tries every crash against every segment, and so does not rest on the server's own index.
func countBeside(line geo.Line, crashes []spot.Spot, withinMeters float64) float64 {
	beside := map[int]bool{}
	for i := 1; i < len(line); i++ {
		box := geo.BoxAround(line[i], geo.Distance(line[i-1], line[i])+withinMeters)
		for k, c := range crashes {
			if box.Contains(c.Point()) {
				if meters, _ := geo.DistanceToSegment(c.Point(), line[i-1], line[i]); meters <= withinMeters {
					beside[k] = true
				}
			}
		}
	}
	return float64(len(beside))
}

func readNodes(extract string) (nodes []geo.Point, bounds geo.Box) {
	bounds = geo.Box{West: 180, South: 90, East: -180, North: -90}
	check(pbf.Read(background, bytes.NewReader(must(os.ReadFile(extract))), pbf.Handler{Node: func(n *pbf.Node) {
		p := n.Point()
		nodes = append(nodes, p)
		bounds = geo.Box{West: min(bounds.West, p.Lng), South: min(bounds.South, p.Lat), East: max(bounds.East, p.Lng), North: max(bounds.North, p.Lat)}
	}}))
	const rounding = 1e-5
	return nodes, geo.Box{West: bounds.West - rounding, South: bounds.South - rounding, East: bounds.East + rounding, North: bounds.North + rounding}
}

func within(bounds geo.Box, spots []spot.Spot) []spot.Spot {
	return slices.DeleteFunc(spots, func(s spot.Spot) bool { return !bounds.Contains(s.Point()) })
}

// crashesCSV has no dates, so that the spots are fresh.
func crashesCSV(crashes []spot.Spot) []byte {
	text := []byte("external_id,title,category,lat,lng,severity\n")
	for i, c := range crashes {
		text = fmt.Appendf(text, "%d,A crash,crash,%f,%f,%d\n", i, c.Lat, c.Lng, c.Severity)
	}
	return text
}
