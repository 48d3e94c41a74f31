// Package route finds roads between two points, scores them by the spots they pass, and looks for safer ones.
// The roads come from the built-in graph or from an outside router; one scorer judges them all.
package route

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"spotwatch/geo"
	"spotwatch/internal/graph"
	"spotwatch/internal/live"
	"spotwatch/internal/travel"
	"spotwatch/osm"
)

var (
	// ErrNotSetUp means that the server has neither roads nor a router.
	ErrNotSetUp = errors.New("no router is set up")
	// ErrTimeout means that a search of the built-in roads was cut off.
	ErrTimeout = errors.New("the search took too long")
)

// maxSlowdown is how many times the quickest route's time a detour may take.
const maxSlowdown = 1.5

// Trip is what a traveller asks for.
type Trip struct {
	From, To   geo.Point
	Conditions       // an empty mode stands for the router's default
	Avoid      *bool // nil to go around spots if the router can
	Steps      bool  // to have each route's steps
}

func (t Trip) wantsDetours() bool { return t.Avoid == nil || *t.Avoid }

// Route is one way to make a trip.
type Route struct {
	travel.Path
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
	roads  atomic.Pointer[builtInRoads]
	router *osm.Router
	cache  *pathCache
	spots  *live.Map
	now    func() time.Time
}

// NewPlanner returns a planner. With a nil router, and until it is given roads, it can only score lines.
func NewPlanner(router *osm.Router, spots *live.Map, now func() time.Time) *Planner {
	return &Planner{router: router, cache: newPathCache(), spots: spots, now: now}
}

// SetRoads puts built-in roads in force, or with nil takes them out. A router that the operator named by its URL
// comes before them, and a public one after. Trips under way finish on the roads that they began with.
func (p *Planner) SetRoads(roads *graph.Graph) {
	if roads == nil || p.router != nil && !p.router.Fallback() {
		p.roads.Store(nil)
	} else {
		p.roads.Store(&builtInRoads{Graph: roads, cells: map[cell]*cellHazards{}})
	}
}

// BuiltIn reports whether trips are planned by this process, and so need its processor.
func (p *Planner) BuiltIn() bool { return p.roads.Load() != nil }

// Modes lists the ways to travel that can be planned, the default first. It is empty if nothing is set up.
func (p *Planner) Modes() []travel.Mode {
	switch {
	case p.BuiltIn():
		return travel.Modes
	case p.router != nil:
		return p.router.Modes()
	default:
		return []travel.Mode{}
	}
}

// Plan returns at least one route, the least exposed first and then the quickest. It fails with ErrNotSetUp or
// ErrTimeout, with spot.Issues for what the router cannot do, or as osm.Router.Paths does.
func (p *Planner) Plan(ctx context.Context, trip Trip) (routes []Route, err error) {
	switch roads := p.roads.Load(); {
	case roads != nil:
		trip.Mode = cmp.Or(trip.Mode, travel.Modes[0])
		routes, err = planOnRoads(ctx, roads, p.newScorer(trip))
	case p.router != nil:
		trip.Mode = cmp.Or(trip.Mode, p.router.Modes()[0])
		routes, err = p.planWithRouter(ctx, p.newScorer(trip))
	default:
		err = ErrNotSetUp
	}
	slices.SortStableFunc(routes, saferFirst)
	return routes, cmp.Or(err, ctx.Err())
}

func saferFirst(a, b Route) int {
	return cmp.Or(cmp.Compare(a.Exposure, b.Exposure), quickerFirst(a, b))
}

func quickerFirst(a, b Route) int { return cmp.Compare(a.Seconds, b.Seconds) }
