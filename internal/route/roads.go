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
	searchTimeout = 4 * time.Second
)

// prices are the values put on exposure, tried from the highest. At 1, avoiding all of the quickest route's exposure
// is worth all the extra time that is allowed.
var prices = []float64{60, 8, 2}

// roadSearch is what is known so far of one trip on the built-in roads.
type roadSearch struct {
	*Planner
	trip  Trip
	found []candidate // the quickest is first
}

type candidate struct {
	Route
	path graph.Path
}

// planOnRoads returns the quickest route, and the least exposed found within each of the two slowdowns if they differ.
func (p *Planner) planOnRoads(ctx context.Context, roads *network, trip Trip) ([]Route, error) {
	searchCtx, cancel := context.WithTimeoutCause(ctx, searchTimeout, ErrTimeout)
	defer cancel()

	s := &roadSearch{Planner: p, trip: trip}
	planned, err := roads.Plan(searchCtx, trip.From, trip.To, trip.Mode)
	if err == nil {
		err = s.add(searchCtx, planned.Quickest)
	}
	switch {
	case errors.Is(err, live.ErrTooComplex):
		return nil, travel.ErrTooFar
	case err != nil && searchCtx.Err() != nil:
		return nil, context.Cause(searchCtx)
	case err != nil:
		return nil, err
	}
	if trip.wantsDetours() && s.found[0].Exposure > 0 {
		// As with any router, a search that is cut off leaves the routes found so far.
		_ = s.findDetours(searchCtx, roads, planned)
	}

	var routes []Route
	for i, slowdown := range []float64{1, balancedSlowdown, maxSlowdown} {
		best := s.safestWithin(slowdown)
		if i > 0 && best.Exposure == routes[len(routes)-1].Exposure {
			continue
		}
		if best.Avoids = i > 0; trip.Steps {
			best.Steps = planned.Steps(best.path)
		}
		routes = append(routes, best.Route)
	}
	return routes, nil
}

func (s *roadSearch) findDetours(ctx context.Context, roads *network, planned *graph.Trip) error {
	quickest := s.found[0]
	corridor, err := planned.Corridor(ctx, maxSlowdown*quickest.Seconds)
	if err != nil {
		return err
	}
	if err := roads.charge(ctx, corridor, s.spots, s.trip); err != nil {
		return err
	}
	for _, slowdown := range []float64{maxSlowdown, balancedSlowdown} {
		spareSeconds := (slowdown - 1) * quickest.Seconds
		for _, price := range prices {
			// The margin leaves room for rounding.
			path, err := corridor.Cheapest(ctx, price*spareSeconds/quickest.Exposure, quickest.Seconds+spareSeconds-0.1)
			if err != nil {
				return err
			}
			if err = s.add(ctx, path); err != nil {
				return err
			}
			// A lower price helps only where the search ran out of time to spend, and had to spend it badly.
			if path.Seconds < quickest.Seconds+0.85*spareSeconds {
				break
			}
		}
		if s.safestWithin(maxSlowdown).Seconds <= balancedSlowdown*quickest.Seconds {
			break
		}
	}
	return nil
}

// add scores a path, unless it was found before.
func (s *roadSearch) add(ctx context.Context, path graph.Path) error {
	if slices.ContainsFunc(s.found, func(c candidate) bool { return slices.Equal(c.Line, path.Line) }) {
		return nil
	}
	path.Meters, path.Seconds = math.Round(10*path.Meters)/10, math.Round(10*path.Seconds)/10
	route, err := s.scorePath(ctx, s.trip, path.Path)
	if err == nil {
		s.found = append(s.found, candidate{route, path})
	}
	return err
}

func (s *roadSearch) safestWithin(slowdown float64) candidate {
	best := s.found[0]
	for _, c := range s.found {
		if slowdown > 1 && c.Seconds <= slowdown*s.found[0].Seconds && c.Exposure < s.found[0].Exposure && saferFirst(c.Route, best.Route) < 0 {
			best = c
		}
	}
	return best
}
