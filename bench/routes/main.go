// Command routes measures how much safer Spotwatch's first route is than the best of a real Valhalla's own
// alternatives. It exits with status 1 if a target is missed.
//
// It needs Node, Python and osmconvert. E2E_OUTSIDE names a folder that holds tools/valhalla-serve,
// tools/make-city.py and data/monaco.osm.pbf.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
)

func main() {
	cities := flag.Int("cities", 3, "how many invented cities to measure, from seed 1 up")
	trips := flag.Int("trips", 100, "random trips for each map and number of spots")
	seed := flag.Uint64("seed", 1, "of the spots and the trips")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *cities, *trips, *seed)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "routes:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, cities, trips int, seed uint64) error {
	dir, err := os.MkdirTemp("", "spotwatch-routes-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	var towns []town
	for i := range cities {
		city, err := inventCity(dir, i+1)
		if err != nil {
			return err
		}
		towns = append(towns, city)
	}

	fmt.Println("| Map | Spots | Best plain risk | First route's risk | Of which at either end | Ratio | Target | Trips made worse | A plain route over 1.5× came first | Slowest detour | Mean time | Calls, mean and most |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|")
	var missed []error
	for _, t := range append(towns, monaco()) {
		results, err := measureTown(ctx, t, trips, seed)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		for _, r := range results {
			fmt.Printf("| %s | %d | %d | %d | %d | %.2f | %.2f | %d | %d | %.2f× | %.2f× | %.1f, %d |\n", t.name, r.spots,
				r.plainRisk, r.firstRisk, r.endRisk, r.ratio(), r.maxRatio, r.worse, r.saferButSlow, r.slowest, r.slowdowns/float64(trips),
				float64(r.calls)/float64(trips), r.mostCalls)
			if !r.holds() {
				missed = append(missed, fmt.Errorf("%s with %d spots misses a target", t.name, r.spots))
			}
		}
	}
	return errors.Join(missed...)
}
