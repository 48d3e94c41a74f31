package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"spotwatch/internal/launch"
)

// footprintSuite measures the start-up, and memory under each kind of crowd.
func footprintSuite(h *harness) {
	large := h.database(inventedSpots(100_000))
	times := medianTimes(
		func() time.Duration {
			var server *launch.Process
			defer func() { server.Kill() }()
			return timed(func() { server = h.serve(large) })
		},
		func() time.Duration {
			return timed(func() { run(exec.Command("psql", large, "-c", `\copy spots to /dev/null`)) })
		},
	)
	fmt.Printf("\nWith 100000 spots, the start takes %s and COPY %s.\n\n", millis(times[0]), millis(times[1]))
	atMost("start against 3 × COPY + 1 s", times[0].Seconds()/(3*times[1].Seconds()+1), 1)

	server := h.serve(large)
	for _, encoding := range []string{"identity", "gzip", "zstd"} {
		var clients sync.WaitGroup
		for i := range 20 {
			clients.Go(func() {
				for range 2 {
					reply := send(server.URL, request{path: "/api/spots", visitor: i, header: "Accept-Encoding: " + encoding})
					requireOK(reply)
					must(io.Copy(io.Discard, reply.Body))
					check(reply.Body.Close())
				}
			})
		}
		clients.Wait()
	}
	h.wrk(load{url: server.URL, requests: repeated("/api/spots?limit=100")})
	for i := range 10 {
		fetch(server.URL, request{path: "/api/hotspots", visitor: i})
	}
	atMost("peak MB with 100000 spots, 20 full downloads and hotspots", peakMB(server), 300)
	h.reset()

	server = h.serve(h.database(nil))
	for i := range 5000 {
		stream := send(server.URL, request{path: "/api/events", visitor: i}) //nolint:bodyclose // it ends with the server
		requireOK(stream)
		h.cleanups = append(h.cleanups, func() { stream.Body.Close() })
	}
	atMost("peak MB with 5000 idle streams", peakMB(server), 200)
	h.reset()

	server = h.serve(h.database(nil), "RATE_LIMITS=read=120/day,read-net=6000/day")
	for seen := 0; seen < 1_000_000; {
		requests := make([]request, 200_000)
		for i := range requests {
			requests[i] = request{path: "/api/stats", visitor: seen + i}
		}
		seen += min(int(h.wrk(load{url: server.URL, requests: requests}).perSecond*duration.Seconds()), len(requests))
	}
	atMost("peak MB after a million visitors", peakMB(server), 200)
}

func requireOK(reply *http.Response) {
	if reply.StatusCode != http.StatusOK {
		panic(reply.Request.URL.Path + ": " + reply.Status)
	}
}

// peakMB is the most that a process has had resident, or 0 once it has ended.
func peakMB(process *launch.Process) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.PID))
	var kilobytes float64
	if _, peak, running := strings.Cut(string(status), "VmHWM:"); running {
		must(fmt.Sscan(peak, &kilobytes))
	}
	return kilobytes * 1024 / 1e6
}
