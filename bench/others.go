package main

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"spotwatch/geo"
)

// othersSuite times, one call at a time, the endpoints and commands that have no peer.
func othersSuite(h *harness) {
	var names []string
	times := map[string][]time.Duration{}
	for _, size := range []int{1000, 100_000} {
		database := h.database(inventedSpots(size))
		server := h.serve(database, firstAdmin...).URL
		for _, job := range append(endpointJobs(server), h.commandJobs(database)...) {
			if times[job.name] == nil {
				names = append(names, job.name)
			}
			times[job.name] = append(times[job.name], medianTimes(job.run)...)
		}
		h.reset()
	}
	fmt.Print("\n| One call | 1000 spots | 100000 spots |\n|---|--:|--:|\n")
	for _, name := range names {
		fmt.Printf("| %s | %s | %s |\n", name, millis(times[name][0]), millis(times[name][1]))
	}
}

type job struct {
	name string
	run  func() time.Duration
}

func endpointJobs(server string) (jobs []job) {
	call := 0
	add := func(name string, next func() request) {
		jobs = append(jobs, job{name, func() time.Duration {
			call++
			r := next().from(call)
			return timed(func() { fetch(server, r) })
		}})
	}
	for _, path := range []string{
		"/", "/openapi.json", "/api/region", "/api/limits", "/api/health", "/api/me", "/api/spots/7", "/api/changes", "/api/spots",
		"/api/spots?category=kidnapping&since=30", "/api/tiles/7/75/63.mvt?category=robbery", "/api/search?q=0.3476,32.5825",
		"/api/feed.atom", "/api/export.csv", "/api/export.geojson",
	} {
		add("`GET "+path+"`", func() request { return request{path: path} })
	}
	for _, encoding := range []string{"gzip", "zstd"} {
		for _, path := range []string{"/api/spots?limit=100", "/api/spots"} {
			add("`GET "+path+"`, "+encoding, func() request { return request{path: path, header: "Accept-Encoding: " + encoding} })
		}
	}
	add("route check, 5000 points through Kampala", func() request { return post("/api/route/check", windingLine(5000)) })
	add("flag", func() request { return post(fmt.Sprintf("/api/spots/%d/flag", call), `{"reason": "other"}`) })
	add("report", func() request { return keyedReport(sampleReport) })
	add("withdrawal", func() request {
		var reported struct {
			Spot  struct{ ID int }
			Token string `json:"withdraw_token"`
		}
		check(json.Unmarshal(fetch(server, post("/api/spots", sampleReport)), &reported))
		return request{method: http.MethodDelete, path: fmt.Sprint("/api/spots/", reported.Spot.ID), header: "Authorization: Bearer " + reported.Token}
	})
	add("sign-in", func() request { return post("/api/auth/login", signIn) })
	header := authorization(server)
	add("verify", func() request {
		return post(fmt.Sprintf("/api/admin/spots/%d/moderate", call), `{"action": "verify"}`).with(header)
	})
	add("bulk action on 500", func() request {
		ids := make([]int, 500)
		for i := range ids {
			ids[i] = 500 + i
		}
		body := must(json.Marshal(map[string]any{"ids": ids, "action": []string{"reject", "approve"}[call%2]}))
		return post("/api/admin/bulk", string(body)).with(header)
	})
	return jobs
}

func windingLine(points int) string {
	line := make([]geo.Point, points)
	for i := range line {
		share := float64(i) / float64(points)
		line[i] = geo.Point{Lat: 0.2 + 0.25*share, Lng: 32.58 + 0.01*math.Sin(20*share)}
	}
	return string(must(json.Marshal(map[string]any{"line": line})))
}

func (h *harness) commandJobs(database string) []job {
	command := func(database string, args ...string) time.Duration {
		return timed(func() { run(h.binary.Command(settings(database), args...)) })
	}
	backup := filepath.Join(h.dir, "backup")
	return []job{
		{"`spotwatch limits`", func() time.Duration { return command(database, "limits") }},
		{"`spotwatch export`", func() time.Duration { return command(database, "export", "--format", "csv") }},
		{"`spotwatch backup`", func() time.Duration {
			check(os.RemoveAll(backup))
			return command(database, "backup", backup)
		}},
		{"`spotwatch restore`", func() time.Duration { return command(h.database(nil), "restore", backup) }},
	}
}
