// Command bench times the real binary beside its alternatives, and prints the ratios with their targets.
//
//	go run . [flags] [suite ...]
//
// It needs Postgres with its contrib modules and client programs, wrk and redis-server, and Linux's /proc.
// The routes and crashes suites also need real data under E2E_OUTSIDE, and routes needs e2e's Valhalla.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"time"
)

var (
	rounds   = flag.Int("rounds", 5, "interleaved rounds, of which the median counts")
	duration = flag.Duration("duration", 2*time.Second, "of each candidate's load in one round, in whole seconds")
	seed     = flag.Uint64("seed", 1, "of the spots and the queries")
	prebuilt = flag.String("binary", "", "a spotwatch to time, in place of a fresh build")
)

var suites = []struct {
	name string
	run  func(*harness)
}{
	{"limiter", limiterSuite},
	{"reads", readsSuite},
	{"search", searchSuite},
	{"writes", writesSuite},
	{"footprint", footprintSuite},
	{"cpu", cpuSuite},
	{"insights", insightsSuite},
	{"crashes", crashesSuite},
	{"import", importSuite},
	{"moderation", moderationSuite},
	{"alerts", alertsSuite},
	{"others", othersSuite},
	{"routes", routesSuite},
	{"country", countrySuite},
	{"baseline", baselineSuite},
}

func main() {
	flag.Parse()
	var names []string
	for _, suite := range suites {
		names = append(names, suite.name)
	}
	for _, name := range flag.Args() {
		if !slices.Contains(names, name) {
			fmt.Fprintf(os.Stderr, "no suite is called %q; choose from %v\n", name, names)
			os.Exit(2)
		}
	}
	runSuites()
	if missed > 0 {
		fmt.Printf("\nTargets missed: %d\n", missed)
		os.Exit(1)
	}
}

func runSuites() {
	h := newHarness()
	defer h.close()
	for _, suite := range suites {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), suite.name) {
			fmt.Printf("\n## %s\n", suite.name)
			suite.run(h)
			h.reset()
		}
	}
}

// check stops the run: no figure is worth printing once anything has failed.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
