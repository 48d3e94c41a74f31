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
func (p *Planner) planWithRouter(ctx context.Context, s *scorer) ([]Route, error) {
	var issues spot.Issues
	if modes := p.router.Modes(); !slices.Contains(modes, s.Mode) {
		issues.Add(spot.CodeInvalidValue, "mode", i18n.M("api.issue.onlyMode", "mode", modes[0]))
	}
	if s.Avoid != nil && *s.Avoid && !p.router.CanAvoid() {
		issues.Add(spot.CodeInvalidValue, "avoid", i18n.M("api.issue.cannotAvoid"))
	}
	if err := issues.Err(); err != nil {
		return nil, err
	}
	routes, err := p.callRouter(ctx, s, nil)
	if err == nil && p.router.CanAvoid() && s.wantsDetours() {
		routes = append(routes, p.detours(ctx, s, routes)...)
	}
	return routes, err
}

// callRouter makes at most one call to the router, and scores all that comes back.
func (p *Planner) callRouter(ctx context.Context, s *scorer, avoid []osm.Zone) ([]Route, error) {
	paths, err := p.cachedPaths(ctx, osm.Trip{From: s.From, To: s.To, Mode: s.Mode, Steps: s.Steps, Avoid: avoid})
	if err != nil {
		return nil, err
	}
	routes := make([]Route, len(paths))
	for i, path := range paths {
		routes[i], err = s.route(ctx, path)
		if errors.Is(err, live.ErrTooComplex) {
			return nil, fmt.Errorf("router %w: its line is too complex to check", osm.ErrFailed)
		} else if err != nil {
			return nil, err
		}
		routes[i].Avoids = len(avoid) > 0
	}
	return routes, nil
}
