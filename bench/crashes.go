package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"spotwatch/geo"
	"spotwatch/internal/hotspot"
	"spotwatch/internal/spot"
)

const topPlaces = 50

// crashesSuite asks how many of Porto Alegre's casualty crashes of 2016 fell in the hotspots of 2015, and how many in
// the worst cells of a grid. The data is from the open data portal of the Prefeitura de Porto Alegre.
func crashesSuite(h *harness) {
	if lacksRealData() {
		return
	}
	past, next := casualtyCrashes(2015), casualtyCrashes(2016)
	var reply struct{ Hotspots []geo.Point }
	path := fmt.Sprint("/api/hotspots?incident_from=2015-01-01&limit=", topPlaces)
	check(json.Unmarshal(fetch(h.serve(h.database(past)).URL, request{path: path}), &reply))
	inHotspots := countWhere(next, func(p geo.Point) bool {
		return slices.ContainsFunc(reply.Hotspots, func(center geo.Point) bool { return geo.Distance(center, p) <= hotspot.RadiusMeters })
	})

	// Where a grid's lines happen to fall changes its result by a tenth either way, so it is tried at 25 offsets.
	var inCells []int
	for offset := range 25 {
		inCells = append(inCells, inWorstCells(past, next, float64(offset%5)/5, float64(offset/5)/5))
	}
	slices.Sort(inCells)
	typical := inCells[len(inCells)/2]
	fmt.Printf("\nOf %d crashes in 2016, %d were in the top %d hotspots of 2015's %d. As many grid cells held %d to %d, with a median of %d.\n\n",
		len(next), inHotspots, topPlaces, len(past), inCells[0], inCells[len(inCells)-1], typical)
	atLeast("hotspots against the median grid", float64(inHotspots)/float64(typical), 1.1)
}

// inWorstCells counts the next crashes in the squares, each of a hotspot's area, where the past ones weigh most.
func inWorstCells(past, next []spot.Spot, northOffset, eastOffset float64) int {
	side := hotspot.RadiusMeters * math.Sqrt(math.Pi) / geo.MetersPerDegree
	lngScale := math.Cos(past[0].Lat * math.Pi / 180)
	cellOf := func(p geo.Point) int {
		return int(math.Floor(p.Lat/side+northOffset))*1e6 + int(math.Floor(p.Lng*lngScale/side+eastOffset))
	}
	weights := map[int]int{}
	for _, crash := range past {
		weights[cellOf(crash.Point())] += crash.Severity
	}
	worst := slices.SortedFunc(maps.Keys(weights), func(a, b int) int { return cmp.Or(weights[b]-weights[a], a-b) })[:topPlaces]
	return countWhere(next, func(p geo.Point) bool { return slices.Contains(worst, cellOf(p)) })
}

func countWhere(spots []spot.Spot, inside func(geo.Point) bool) (count int) {
	for _, s := range spots {
		if inside(s.Point()) {
			count++
		}
	}
	return count
}
