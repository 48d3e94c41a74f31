package route

import (
	"cmp"
	"context"
	"slices"

	"spotwatch/geo"
	"spotwatch/internal/live"
	"spotwatch/internal/spot"
	"spotwatch/osm"
)

const (
	// zoneMeters has a margin, since the router measures a little differently.
	zoneMeters = BufferMeters + 2
	// corridorMeters is how far to either side of a route its detours tend to run.
	corridorMeters = 2000
)

// avoidOptions says which spots are not worth excluding.
type avoidOptions struct {
	endMeters float64 // those this near either end, which may lie on the only way out
	minShare  float64 // those that weigh less than this share of the worst one on the route
	skipWorst bool    // the worst ones on the route, in case one of them stands on the only bridge
}

// avoidAttempts are tried in order. The first skips only the spots that no route can miss.
var avoidAttempts = []avoidOptions{
	{endMeters: BufferMeters},
	{endMeters: 300, minShare: 0.6},
	{endMeters: 600, minShare: 0.8},
	{endMeters: BufferMeters, skipWorst: true},
}

// zones picks the spots to exclude in the next call. There are none if the best route so far needs no detour.
func (p *Planner) zones(ctx context.Context, s *detourSearch, options avoidOptions, when spot.TimeOfDay) []osm.Zone {
	line := s.best.Line
	nearEnd := func(d live.Danger) bool {
		return min(geo.Distance(d.Point(), line[0]), geo.Distance(d.Point(), line[len(line)-1])) <= options.endMeters
	}
	candidates := slices.DeleteFunc(slices.Clone(s.best.Dangers), nearEnd)
	if len(candidates) == 0 {
		return nil
	}
	var worst float64
	for _, d := range candidates {
		worst = max(worst, exposureTo(d, when))
	}

	skip := func(d live.Danger) bool {
		weight := exposureTo(d, when)
		return nearEnd(d) || weight < options.minShare*worst || options.skipWorst && weight == worst && d.Meters <= BufferMeters
	}
	if candidates = slices.DeleteFunc(candidates, skip); len(candidates) == 0 {
		return nil
	}

	// Excluding the spots beside the route as well keeps a detour from running into them, at no cost in calls.
	if len(candidates) < osm.MaxZones {
		if beside, err := p.spots.Along(ctx, line, corridorMeters); err == nil {
			candidates = beside
		}
	}
	candidates = slices.DeleteFunc(candidates, skip)

	// A spot that some route has met is sure to be in the way. Any other is less likely to be, the farther off it is.
	priority := func(d live.Danger) float64 {
		if s.onRoutes[d.ID] {
			return exposureTo(d, when)
		}
		return exposureTo(d, when) / 2 * BufferMeters / max(d.Meters, BufferMeters)
	}
	slices.SortFunc(candidates, func(a, b live.Danger) int {
		return cmp.Or(cmp.Compare(priority(b), priority(a)), cmp.Compare(a.ID, b.ID))
	})
	candidates = candidates[:min(len(candidates), osm.MaxZones)]

	// In a fixed order, the same spots make the same request, which the cache can answer.
	slices.SortFunc(candidates, func(a, b live.Danger) int { return cmp.Compare(a.ID, b.ID) })
	zones := make([]osm.Zone, len(candidates))
	for i, d := range candidates {
		zones[i] = osm.Zone{Center: d.Point(), RadiusMeters: zoneMeters}
	}
	return zones
}
