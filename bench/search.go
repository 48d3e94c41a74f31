package main

import (
	"fmt"
	"math/rand/v2"

	"spotwatch/internal/demo"
)

// searchSuite times short prefixes of the made-up names, which are what a search box sends first, at two sizes of map.
func searchSuite(h *harness) {
	var candidates []candidate
	lengths := []int{2, 3, 4}
	for _, size := range []int{10_000, 100_000} {
		spots := inventedSpots(size)
		server := h.serve(h.database(spots)).URL
		names := demo.QueryKinds[0].Queries(*seed, distinctQueries, spots)
		for _, length := range lengths {
			requests := gets(distinctQueries, func(i int) string { return fmt.Sprintf("/api/search?places=0&q=%.*s", length, names[i]) })
			candidates = append(candidates, h.candidate(fmt.Sprintf("%d letters, %d spots", length, size), load{url: server, requests: requests}))
		}
		mixed := searches(rand.New(rand.NewPCG(*seed, 0)), spots)
		candidates = append(candidates, h.candidate(fmt.Sprintf("all kinds, %d spots", size), load{url: server, requests: mixed}))
	}
	times := compare("search", candidates...)
	half := len(times) / 2
	for i := range half {
		atMost(candidates[half+i].name+", time against a tenth of the spots", times[i].perSecond/times[half+i].perSecond, 2)
	}
}
