package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"spotwatch/geo"
	"spotwatch/internal/launch"
	"spotwatch/internal/streets"
)

// maxCPUSeconds is the most that one visitor may cost in a minute, on any one endpoint.
const maxCPUSeconds = 3

// cpuSuite has a new visitor spend their whole default budget on each kind of request, at 100,000 spots.
func cpuSuite(h *harness) {
	spots := inventedSpots(100_000)
	database, extract := h.database(spots), filepath.Join(h.dir, "town.osm.pbf")
	check(streets.Town(*seed, streets.Kampala).WriteFile(extract))
	run(h.binary.Command(settings(database), "roads", "load", extract))
	server := h.serve(database, "RATE_LIMITS=")
	fmt.Print("\n| One visitor | Requests allowed | CPU-seconds |\n|---|--:|--:|\n")

	visitor, worst := 0, 0.0
	spend := func(name string, next func(i int) request) {
		visitor++
		before, allowed := cpuSeconds(server), 0
		for ; ; allowed++ {
			r := next(allowed)
			if r.visitor = visitor; r.header == "" {
				r.header = "Accept-Encoding: gzip"
			}
			if !admitted(server.URL, r) {
				break
			}
		}
		used := cpuSeconds(server) - before
		worst = max(worst, used)
		fmt.Printf("| %s | %d | %.2f |\n", name, allowed, used)
	}
	repeat := func(name string, r request) { spend(name, func(int) request { return r }) }

	const (
		centre    = "near=0.325,32.58"
		wideRange = "date_from=1990-01-01" // passes every spot, and no node's totals can answer it
	)
	for _, path := range []string{
		"/api/spots", "/api/spots?" + centre, "/api/spots?radius=5000&" + centre, "/api/spots?radius=500&" + centre,
		"/api/spots?limit=1000&" + centre, "/api/export.csv?" + centre, "/api/export.geojson?" + centre,
		"/api/feed.atom?radius=20000&" + centre, "/api/changes", "/api/spots/7", "/api/me", "/api/region", "/api/tiles.json",
		"/api/stats", "/api/stats?" + wideRange, "/api/trends?by=week&radius=20000&" + centre,
		"/api/hotspots?limit=200", "/api/hotspots?limit=200&" + wideRange,
		"/api/place?at=0.325,32.58", "/api/route?from=0.29,32.54&to=0.37,32.62", "/api/route?from=0.29,32.54&to=0.37,32.62&group=1&steps=1",
		"/api/tiles/0/0/0.mvt?active=1", "/api/tiles/0/0/0.mvt?active=1&when=night", "/api/tiles/9/302/255.geojson?" + wideRange,
	} {
		repeat("`GET "+path+"`", request{path: path})
	}
	repeat("the full list in zstd", request{path: "/api/spots?" + centre, header: "Accept-Encoding: zstd"})
	repeat("`HEAD` of the full list", request{method: http.MethodHead, path: "/api/spots?radius=20000&" + centre})
	repeat("the full list with its ETag", request{path: "/api/spots?" + wideRange, header: "If-None-Match: *"})
	queries := searches(rand.New(rand.NewPCG(*seed, 0)), spots)
	spend("searches for spots and places", func(i int) request {
		return request{path: strings.Replace(queries[i].path, "places=0&", "", 1)}
	})
	repeat("a search for many short prefixes", request{path: "/api/search?q=ka+na+bu+ki+ma+mu+ro+ju+st+ph+ne+at"})

	repeat("a route check through the city", post("/api/route/check", windingLine(5000)))
	repeat("a route check past most of the city", post("/api/route/check", zigzag(12, 32.53, 32.63)))
	repeat("a route check that is refused as too complex", post("/api/route/check", zigzag(20_000, 29.6, 35)))
	repeat("reports", post("/api/spots", sampleReport))
	spend("votes", func(i int) request { return vote(0, 1+i) })
	spend("flags", func(i int) request { return post(fmt.Sprintf("/api/spots/%d/flag", 1+i), `{"reason": "other"}`) })
	fmt.Println()
	atMost("CPU-seconds a minute for one visitor", worst, maxCPUSeconds)
}

// admitted sends a request and reads its reply. It is false for a 429.
func admitted(base string, r request) bool {
	reply := send(base, r)
	defer reply.Body.Close()
	must(io.Copy(io.Discard, reply.Body))
	if reply.StatusCode > http.StatusBadRequest && reply.StatusCode != http.StatusTooManyRequests ||
		reply.StatusCode == http.StatusBadRequest && r.body == "" {
		panic(r.path + ": " + reply.Status)
	}
	return reply.StatusCode != http.StatusTooManyRequests
}

// zigzag is a line that crosses the city from one longitude to another, again and again.
func zigzag(points int, west, east float64) string {
	line := make([]geo.Point, points)
	for i := range line {
		line[i] = geo.Point{Lat: 0.31 + 0.04*float64(i)/float64(points), Lng: []float64{west, east}[i%2]}
	}
	return string(must(json.Marshal(map[string]any{"line": line})))
}

// cpuSeconds is the processor time that a process has used, in user and system mode.
func cpuSeconds(process *launch.Process) float64 {
	const ticksPerSecond = 100
	_, stat, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", process.PID)))), ") ")
	var user, system float64
	fields := strings.Fields(stat)
	must(fmt.Sscan(fields[11]+" "+fields[12], &user, &system))
	return (user + system) / ticksPerSecond
}
