package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"spotwatch/geo"
	"spotwatch/internal/launch"
	"spotwatch/internal/spot"
	"spotwatch/internal/streets"
)

var countryExtract = flag.String("country", "", "an extract for the country suite, in place of the invented one")

// countrySuite loads an invented extract of the size of Uganda's, and plans trips on it among 100,000 spots.
func countrySuite(h *harness) {
	bounds, extract := spot.Uganda().Bounds, *countryExtract
	if extract == "" {
		extract = filepath.Join(h.dir, "country.osm.pbf")
		check(streets.Country(*seed, bounds, streets.Kampala).WriteFile(extract))
	}
	spots := inventedSpots(100_000)
	database := h.database(spots)
	random := rand.New(rand.NewPCG(*seed, 0))

	// Both servers answer the same searches, so that the garbage of ordinary traffic is on both sides.
	start := func() (server *launch.Process, took time.Duration, searches []time.Duration) {
		took = timed(func() { server = h.serve(database) })
		for i := range 2000 {
			area := spots[i].Area
			path := "/api/search?near=0.32,32.58&q=" + url.QueryEscape(area[:min(len(area), 3+i%8)])
			searches = append(searches, timed(func() { fetch(server.URL, request{path: path}) }))
		}
		return server, took, searches
	}
	h.serve(database).Kill() // the first start also weighs the spots
	server, startWithout, _ := start()
	peakWithout := peakMB(server)
	server.Kill()

	loadTime, loadPeak := measureCommand(h.binary.Command(settings(database), "roads", "load", extract))
	server, startWith, searches := start()

	timeTrips := func(count int, newTrip func() trip, counts func(meters float64) bool) (times []time.Duration) {
		for len(times) < count {
			if routes, took := newTrip().plan(server, ""); routes != nil && counts(routes[len(routes)-1].Distance) {
				times = append(times, took)
			}
		}
		return times
	}
	// Most of the spots are in the capital, and trips go where the spots are.
	inCapital := func() geo.Point {
		return streets.Kampala.Offset(13_000*(random.Float64()-0.5), 13_000*(random.Float64()-0.5))
	}
	city := timeTrips(100, func() trip { return trip{inCapital(), inCapital()} }, func(meters float64) bool { return meters > 2000 })
	long := timeTrips(15, func() trip {
		for {
			if t := (trip{spots[random.IntN(len(spots))].Point(), spots[random.IntN(len(spots))].Point()}); geo.Distance(t.from, t.to) > 350_000 {
				return t
			}
		}
	}, func(meters float64) bool { return 450_000 < meters && meters < 600_000 })

	fmt.Printf("\nThe slowest city trip took %s, and the slowest long one %s.\n\n", millis(slices.Max(city)), millis(slices.Max(long)))
	atMost("seconds to load the extract", loadTime.Seconds(), 300)
	atMost("peak MB of the load", loadPeak, 1500)
	atMost("more seconds for a replica to start", (startWith - startWithout).Seconds(), 5)
	atMost("more MB for a replica, at its peak", peakMB(server)-peakWithout, 400)
	atMost("median ms for a city trip", medianTime(city).Seconds()*1000, 50)
	atMost("median ms for a trip of 500 km", medianTime(long).Seconds()*1000, 1000)
	atMost("median ms for a search of places and spots", medianTime(searches).Seconds()*1000, 5)
}

// measureCommand reads the peak while the command runs, since the kernel's final figure starts from this process's own.
func measureCommand(cmd *exec.Cmd) (took time.Duration, peak float64) {
	running := must(launch.Start(cmd))
	took = timed(func() {
		for mb := peakMB(running); mb > 0; mb = peakMB(running) {
			peak = mb
			time.Sleep(20 * time.Millisecond)
		}
		check(running.Wait())
	})
	return took, peak
}
