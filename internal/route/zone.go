package route

import (
	"cmp"
	"context"
	"math"
	"slices"

	"spotwatch/geo"
	"spotwatch/osm"
)

const (
	// zoneMarginMeters allows for a router that measures a little differently.
	zoneMarginMeters = 2
	// besideMeters is how far to either side of a route its detours tend to run.
	besideMeters = 2000
)

// avoidOptions says which spots are not worth excluding, besides those that reach either end, which no route can miss.
type avoidOptions struct {
	endMeters float64 // those this near either end, which may lie on the only way out
	minShare  float64 // those that weigh less than this share of the worst one on the route
	skipWorst bool    // the worst ones on the route, in case one of them stands on the only bridge
}

// avoidAttempts are tried in order.
var avoidAttempts = []avoidOptions{
	{},
	{endMeters: 300, minShare: 0.6},
	{endMeters: 600, minShare: 0.8},
	{skipWorst: true},
}

// zones picks the spots to exclude in the next call. There are none if the best route so far needs no detour.
func (s *detourSearch) zones(ctx context.Context, options avoidOptions) []osm.Zone {
	line := s.best.Line
	reach := func(d Danger) float64 { return d.ReachMeters(s.categories) }
	nearEnd := func(d Danger) bool {
		return min(geo.Distance(d.Point(), line[0]), geo.Distance(d.Point(), line[len(line)-1])) <= max(options.endMeters, reach(d))
	}
	candidates := slices.DeleteFunc(slices.Clone(s.best.Dangers), nearEnd)
	var worst float64
	for _, d := range candidates {
		worst = max(worst, s.exposureTo(d))
	}

	skip := func(d Danger) bool {
		const alike = 0.99 // weights that differ only by a few days' fading
		weight := s.exposureTo(d)
		return nearEnd(d) || weight < options.minShare*alike*worst || options.skipWorst && weight >= alike*worst && d.Meters <= reach(d)
	}
	if candidates = slices.DeleteFunc(candidates, skip); len(candidates) == 0 {
		return nil
	}

	// Excluding the spots beside the route as well keeps a detour from running into them, at no cost in calls.
	if len(candidates) < osm.MaxZones {
		if beside, err := s.dangersWithin(ctx, line, besideMeters); err == nil {
			candidates = slices.DeleteFunc(beside, skip)
		}
	}

	// A spot that some route has met is sure to be in the way. Any other is less likely to be, the farther off it is.
	priority := func(d Danger) float64 {
		if s.onRoutes[d.ID] {
			return s.exposureTo(d)
		}
		return s.exposureTo(d) / 2 * reach(d) / max(d.Meters, reach(d))
	}
	slices.SortFunc(candidates, func(a, b Danger) int {
		return cmp.Or(cmp.Compare(priority(b), priority(a)), cmp.Compare(a.ID, b.ID))
	})
	candidates = candidates[:min(len(candidates), osm.MaxZones)]

	// In a fixed order, the same spots make the same request, which the cache can answer.
	slices.SortFunc(candidates, func(a, b Danger) int { return cmp.Compare(a.ID, b.ID) })
	zones := make([]osm.Zone, len(candidates))
	for i, d := range candidates {
		zones[i] = osm.Zone{Center: d.Point(), RadiusMeters: min(int(math.Ceil(reach(d)))+zoneMarginMeters, osm.MaxZoneMeters)}
	}
	return zones
}
