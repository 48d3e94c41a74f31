package route

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"spotwatch/internal/graph"
	"spotwatch/internal/live"
	"spotwatch/internal/travel"
)

const (
	// balancedSlowdown is how many times the quickest route's time the middle one of three may take.
	balancedSlowdown = 1.15
	// searchTimeout is many times what a trip across a country takes.
	searchTimeout = 5 * time.Second
)

// prices are the values put on exposure, tried from the highest. At 1, avoiding all of the quickest route's exposure
// is worth all the extra time that is allowed.
var prices = []float64{60, 8, 2}

// roadSearch is what is known so far of one trip on the built-in roads.
type roadSearch struct {
	*scorer
	roads   *builtInRoads
	planned *graph.Trip
	found   []candidate // the quickest is first
}

type candidate struct {
	Route
	path graph.Path
}

// planOnRoads returns the quickest route, and the least exposed found within each of the two slowdowns if it is safer.
func planOnRoads(ctx context.Context, roads *builtInRoads, scorer *scorer) (_ []Route, err error) {
	ctx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()

	s := &roadSearch{scorer: scorer, roads: roads}
	if s.planned, err = roads.Plan(ctx, s.From, s.To, s.Mode); err == nil {
		err = s.add(ctx, s.planned.Quickest)
	}
	switch {
	case errors.Is(err, live.ErrTooComplex):
		return nil, travel.ErrTooFar
	case errors.Is(err, context.DeadlineExceeded):
		return nil, ErrTimeout
	case err != nil:
		return nil, err
	}
	if s.wantsDetours() && s.found[0].Exposure > 0 {
		// As with an outside router, a search for detours that is cut off leaves the routes found so far.
		_ = s.findDetours(ctx)
	}

	routes := []Route{s.withSteps(s.found[0])}
	for _, slowdown := range []float64{balancedSlowdown, maxSlowdown} {
		if best := s.safestWithin(slowdown); best.Exposure < routes[len(routes)-1].Exposure {
			best.Avoids = true
			routes = append(routes, s.withSteps(best))
		}
	}
	return routes, nil
}

// findDetours looks for a route within each slowdown, unless the one for the greater fits the lesser too.
func (s *roadSearch) findDetours(ctx context.Context) error {
	quickest := s.found[0]
	corridor, err := s.planned.Corridor(ctx, maxSlowdown*quickest.Seconds)
	if err != nil {
		return err
	}
	defer corridor.Close()
	if err := s.roads.charge(ctx, corridor, s.scorer); err != nil {
		return err
	}
	for _, slowdown := range []float64{maxSlowdown, balancedSlowdown} {
		path, err := s.leastExposed(ctx, corridor, (slowdown-1)*quickest.Seconds)
		if err != nil {
			return err
		}
		if err := s.add(ctx, path); err != nil {
			return err
		}
		if s.safestWithin(maxSlowdown).Seconds <= balancedSlowdown*quickest.Seconds {
			break
		}
	}
	return nil
}

// leastExposed minimises time plus a price times exposure, at a few prices. That is a Lagrangian relaxation of the real
// problem, the least exposure within a time limit, which is NP-hard.
func (s *roadSearch) leastExposed(ctx context.Context, corridor *graph.Corridor, spareSeconds float64) (best graph.Path, err error) {
	const roundingSeconds, mostlySpent = 0.1, 0.85
	quickest := s.found[0]
	for i, price := range prices {
		path, err := corridor.Cheapest(ctx, price*spareSeconds/quickest.Exposure, quickest.Seconds+spareSeconds-roundingSeconds)
		if err != nil {
			return best, err
		}
		if i == 0 || path.Weight <= best.Weight {
			best = path
		}
		// A search that runs out of time may have spent it on small gains, which a lower price passes by.
		if path.Seconds < quickest.Seconds+mostlySpent*spareSeconds {
			break
		}
	}
	return best, nil
}

// add scores a path, unless it was found before.
func (s *roadSearch) add(ctx context.Context, path graph.Path) error {
	if slices.ContainsFunc(s.found, func(c candidate) bool { return slices.Equal(c.Line, path.Line) }) {
		return nil
	}
	path.Meters, path.Seconds = tenths(path.Meters), tenths(path.Seconds)
	route, err := s.route(ctx, path.Path)
	if err == nil {
		s.found = append(s.found, candidate{route, path})
	}
	return err
}

func (s *roadSearch) safestWithin(slowdown float64) candidate {
	best := s.found[0]
	for _, c := range s.found {
		if c.Seconds <= slowdown*s.found[0].Seconds && saferFirst(c.Route, best.Route) < 0 {
			best = c
		}
	}
	return best
}

// withSteps adds the steps, if they were asked for.
func (s *roadSearch) withSteps(c candidate) Route {
	if s.Steps {
		for _, step := range s.planned.Steps(c.path) {
			step.Meters, step.Seconds = tenths(step.Meters), tenths(step.Seconds)
			c.Steps = append(c.Steps, step)
		}
	}
	return c.Route
}

func tenths(n float64) float64 { return math.Round(10*n) / 10 }
