package route

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"spotwatch/internal/i18n"
	"spotwatch/internal/live"
	"spotwatch/internal/spot"
	"spotwatch/osm"
)

// planWithRouter returns an outside router's own alternatives, and any detours that it can be made to find.
func (p *Planner) planWithRouter(ctx context.Context, scorer tripScorer) ([]Route, error) {
	var issues spot.Issues
	trip := scorer.trip
	if modes := p.router.Modes(); !slices.Contains(modes, trip.Mode) {
		issues.Add(spot.CodeInvalidValue, "mode", i18n.M("api.issue.onlyMode", "mode", modes[0]))
	}
	if trip.Avoid != nil && *trip.Avoid && !p.router.CanAvoid() {
		issues.Add(spot.CodeInvalidValue, "avoid", i18n.M("api.issue.cannotAvoid"))
	}
	if err := issues.Err(); err != nil {
		return nil, err
	}
	routes, err := p.callRouter(ctx, scorer, nil)
	if err == nil && p.router.CanAvoid() && trip.wantsDetours() {
		routes = append(routes, p.detours(ctx, scorer, routes)...)
	}
	return routes, err
}

// callRouter makes at most one call to the router, and scores all that comes back.
func (p *Planner) callRouter(ctx context.Context, scorer tripScorer, avoid []osm.Zone) ([]Route, error) {
	trip := scorer.trip
	paths, err := p.cachedPaths(ctx, osm.Trip{From: trip.From, To: trip.To, Mode: trip.Mode, Steps: trip.Steps, Avoid: avoid})
	if err != nil {
		return nil, err
	}
	routes := make([]Route, len(paths))
	for i, path := range paths {
		routes[i], err = scorer.route(ctx, path)
		if errors.Is(err, live.ErrTooComplex) {
			return nil, fmt.Errorf("router %w: its line is too complex to check", osm.ErrFailed)
		} else if err != nil {
			return nil, err
		}
		routes[i].Avoids = len(avoid) > 0
	}
	return routes, nil
}
