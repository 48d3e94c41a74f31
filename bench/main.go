// Command bench times the real binary beside its alternatives, and prints the ratios with their targets.
//
//	go run . [flags] [suite ...]
//
// It needs Postgres with its contrib modules and client programs, wrk and redis-server, and Linux's /proc.
// The routes suite also needs what e2e's Valhalla does, and real data under E2E_OUTSIDE.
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
	duration = flag.Duration("duration", 2*time.Second, "of each contender's turn, in whole seconds")
	seed     = flag.Uint64("seed", 1, "of the spots and the queries")
	prebuilt = flag.String("binary", "", "a spotwatch to time, in place of a fresh build")
)

var suites = []struct {
	name string
	run  func(*lab)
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
	l := newLab()
	defer l.close()
	for _, suite := range suites {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), suite.name) {
			fmt.Printf("\n## %s\n", suite.name)
			suite.run(l)
			l.tidy()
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
