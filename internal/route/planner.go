// Package route finds roads between two points, scores them by the spots they pass, and looks for safer ones.
package route

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"spotwatch/geo"
	"spotwatch/internal/live"
	"spotwatch/internal/spot"
	"spotwatch/osm"
)

// ErrNotSetUp means that the server has no router.
var ErrNotSetUp = errors.New("no router is set up")

// Trip is what a traveller asks for.
type Trip struct {
	From, To geo.Point
	Mode     osm.Mode       // empty for the router's default
	When     spot.TimeOfDay // spot.Day, spot.Night or empty
	Avoid    *bool          // nil to go around spots if the router can
}

// Route is one way to make a trip.
type Route struct {
	osm.Path
	Score
	Gap    Gap
	Avoids bool // it was made to go around spots
}

// Gap is how far a route's line starts and ends from the points that were asked for.
type Gap struct {
	FromMeters, ToMeters float64
}

// Planner plans trips. It is safe for concurrent use.
type Planner struct {
	router *osm.Router
	recent *recentPaths
	spots  *live.Map
}

// NewPlanner returns a planner. With a nil router it can only score lines.
func NewPlanner(router *osm.Router, spots *live.Map) *Planner {
	return &Planner{router: router, recent: newRecentPaths(router), spots: spots}
}

// Modes lists the ways to travel that the router knows, its default first. It is empty if there is no router.
func (p *Planner) Modes() []osm.Mode {
	if p.router == nil {
		return []osm.Mode{}
	}
	return p.router.Modes()
}

// Plan returns at least one route, the least exposed first and then the quickest.
// It fails with ErrNotSetUp, with spot.Issues for what the router cannot do, or as osm.Router.Paths does.
func (p *Planner) Plan(ctx context.Context, trip Trip) ([]Route, error) {
	if p.router == nil {
		return nil, ErrNotSetUp
	}
	trip.Mode = cmp.Or(trip.Mode, p.router.Modes()[0])
	if err := p.checkAbilities(trip); err != nil {
		return nil, err
	}
	routes, err := p.ask(ctx, trip, nil)
	if err != nil {
		return nil, err
	}
	if p.router.CanAvoid() && (trip.Avoid == nil || *trip.Avoid) {
		routes = append(routes, p.detours(ctx, trip, routes)...)
	}
	slices.SortStableFunc(routes, saferFirst)
	return routes, ctx.Err()
}

func (p *Planner) checkAbilities(trip Trip) error {
	var issues spot.Issues
	if modes := p.router.Modes(); !slices.Contains(modes, trip.Mode) {
		issues.Add(spot.CodeInvalidValue, "mode", fmt.Sprintf("must be %s, the only one that this server's router knows", modes[0]))
	}
	if trip.Avoid != nil && *trip.Avoid && !p.router.CanAvoid() {
		issues.Add(spot.CodeInvalidValue, "avoid", "must be 0: this server's router is OSRM, which cannot go around spots")
	}
	return issues.Err()
}

// ask makes at most one call to the router, and scores all that comes back.
func (p *Planner) ask(ctx context.Context, trip Trip, avoid []geo.Point) ([]Route, error) {
	paths, err := p.recent.paths(ctx, osm.Trip{
		From: trip.From, To: trip.To, Mode: trip.Mode, Avoid: osm.Zones{Centers: avoid, RadiusMeters: zoneMeters},
	})
	if err != nil {
		return nil, err
	}
	routes := make([]Route, len(paths))
	for i, path := range paths {
		routes[i], err = p.scorePath(ctx, trip, path)
		if errors.Is(err, live.ErrTooComplex) {
			return nil, fmt.Errorf("router %w: its line is too complex to check", osm.ErrFailed)
		} else if err != nil {
			return nil, err
		}
		routes[i].Avoids = len(avoid) > 0
	}
	return routes, nil
}

func saferFirst(a, b Route) int {
	return cmp.Or(cmp.Compare(a.Exposure, b.Exposure), quickerFirst(a, b))
}

func quickerFirst(a, b Route) int { return cmp.Compare(a.Seconds, b.Seconds) }
