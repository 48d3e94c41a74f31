package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"

	"spotwatch/internal/launch"
)

var baselineBinary = flag.String("baseline", "", "an earlier spotwatch, for the baseline suite")

// baselineSuite times reads and writes beside an earlier build, to show what a change has cost.
func baselineSuite(h *harness) {
	if *baselineBinary == "" {
		fmt.Println("\nNot measured: name an earlier spotwatch with -baseline.")
		return
	}
	const size = 100_000
	spots, file := inventedSpots(size), h.csvFile(size)

	// Each build makes its own schema, and gets limits only for the policies that it has.
	install := func(binary launch.Binary) (serve func() string) {
		database, table := h.emptyDatabase(), run(binary.Command(nil, "limits"))
		env := settings(database, highLimits(func(policy string) bool { return strings.Contains(table, "\n"+policy+" ") }))
		run(binary.Command(env, "import", file))
		execute(database, "VACUUM ANALYZE")
		return func() string { return h.killAtReset(binary.Serve(env...)).URL }
	}
	serveNow, serveBefore := install(h.binary), install(launch.Binary{Path: *baselineBinary})
	now, before := serveNow(), serveBefore()

	var candidates []candidate
	add := func(name string, on func(name, server string) candidate) {
		candidates = append(candidates, on(name, now), on(name+", before", before))
	}
	printRatios := func(title string) {
		times := compare(title, candidates...)
		for i := 0; i < len(times); i += 2 {
			printRatio(candidates[i].name+", rate against before", times[i].perSecond/times[i+1].perSecond)
		}
		candidates = nil
	}

	random := rand.New(rand.NewPCG(*seed, size))
	for _, r := range reads {
		requests := r.requests(random, spots)
		add(r.name, func(name, server string) candidate { return h.candidate(name, load{url: server, requests: requests}) })
	}
	printRatios("Reads at 100000 spots")

	candidates = []candidate{h.twoReplicas("stats", serveNow, atRandom), h.twoReplicas("stats, before", serveBefore, atRandom)}
	printRatios("Visitors spread at random over two replicas")

	add("votes", func(name, server string) candidate { return h.writer(name, server, votesOn(spots)) })
	add("reports with a key", func(name, server string) candidate { return h.writer(name, server, reportsOf(spots)) })
	printRatios("Writes at 100000 spots")
}
