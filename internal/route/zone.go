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

// ambition says which spots to try to go around.
type ambition struct {
	// Spots within endMeters of either end are let be: they may lie on the only way out.
	endMeters float64
	// So are spots that weigh less than this share of the worst one on the route.
	leastShare float64
	// exceptWorst lets be the worst spots on the route, in case one of them stands on the only bridge.
	exceptWorst bool
}

// ambitions are tried in order. The first lets be only the spots that no route can miss.
var ambitions = []ambition{
	{endMeters: BufferMeters, leastShare: 0},
	{endMeters: 300, leastShare: 0.6},
	{endMeters: 600, leastShare: 0.8},
	{endMeters: BufferMeters, exceptWorst: true},
}

// zones picks the spots to bar in the next call. There are none if the best route so far needs no detour.
func (p *Planner) zones(ctx context.Context, s *detourSearch, aim ambition, when spot.TimeOfDay) []geo.Point {
	line := s.best.Line
	nearEnd := func(d live.Danger) bool {
		return min(geo.Distance(d.Point(), line[0]), geo.Distance(d.Point(), line[len(line)-1])) <= aim.endMeters
	}
	candidates := slices.DeleteFunc(slices.Clone(s.best.Dangers), nearEnd)
	if len(candidates) == 0 {
		return nil
	}
	var worst float64
	for _, d := range candidates {
		worst = max(worst, exposureTo(d, when))
	}

	letBe := func(d live.Danger) bool {
		weight := exposureTo(d, when)
		return nearEnd(d) || weight < aim.leastShare*worst || aim.exceptWorst && weight == worst && d.Meters <= BufferMeters
	}
	if candidates = slices.DeleteFunc(candidates, letBe); len(candidates) == 0 {
		return nil
	}

	// Barring the spots beside the route as well keeps a detour from running into them, at no cost in calls.
	if len(candidates) < osm.MaxZones {
		if beside, err := p.spots.Along(ctx, line, corridorMeters); err == nil {
			candidates = beside
		}
	}
	candidates = slices.DeleteFunc(candidates, letBe)

	// A spot that some route has met is sure to be in the way. Any other is less likely to be, the farther off it is.
	urgency := func(d live.Danger) float64 {
		if s.met[d.ID] {
			return exposureTo(d, when)
		}
		return exposureTo(d, when) / 2 * BufferMeters / max(d.Meters, BufferMeters)
	}
	slices.SortFunc(candidates, func(a, b live.Danger) int {
		return cmp.Or(cmp.Compare(urgency(b), urgency(a)), cmp.Compare(a.ID, b.ID))
	})
	candidates = candidates[:min(len(candidates), osm.MaxZones)]

	// In a fixed order, the same spots make the same question, which need not be asked twice.
	slices.SortFunc(candidates, func(a, b live.Danger) int { return cmp.Compare(a.ID, b.ID) })
	zones := make([]geo.Point, len(candidates))
	for i, d := range candidates {
		zones[i] = d.Point()
	}
	return zones
}
