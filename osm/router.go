package osm

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"spotwatch/geo"
	"spotwatch/internal/travel"
)

const (
	// alternates is how many paths to ask for besides the best. Valhalla gives no more by default.
	alternates = 2
	// maxPaths bounds the work that one reply can cause.
	maxPaths = 5
)

// One odd trip can make a router answer 500, which is no reason to refuse everyone else's.
var routerService = service{
	name: "router", maxWait: 3 * time.Second, timeout: 8 * time.Second, maxReplyBytes: 8 << 20, pauseOn5xx: false,
}

// Trip is a request to a router.
type Trip struct {
	From, To geo.Point
	Mode     travel.Mode
	Steps    bool
	Avoid    []Zone // at most MaxZones
}

// Zone is a circle to stay out of.
type Zone struct {
	Center       geo.Point
	RadiusMeters int // at most MaxZoneMeters
}

// Router finds roads. It is safe for concurrent use.
type Router struct {
	client   *client
	request  func(Trip) request
	modes    []travel.Mode
	canAvoid bool
	fallback bool
}

// NewRouter returns the router that checked settings choose, or nil if they choose none.
func NewRouter(settings Settings, options Options) *Router {
	e := settings.router()
	if e.base == nil {
		return nil
	}
	c := newClient(routerService, e, settings.Contact, options)
	if settings.OSRMURL != "" {
		return &Router{client: c, request: osrmRequest, modes: []travel.Mode{osrmMode(e.base)}}
	}
	return &Router{client: c, request: valhallaRequest, modes: travel.Modes, canAvoid: true, fallback: settings.ValhallaURL == ""}
}

// Modes lists the modes that the router knows, its default first.
func (r *Router) Modes() []travel.Mode { return r.modes }

// CanAvoid reports whether the router obeys Trip.Avoid.
func (r *Router) CanAvoid() bool { return r.canAvoid }

// Fallback reports whether the router is the public one that OSM_CONTACT opts in to, which no setting named.
func (r *Router) Fallback() bool { return r.fallback }

// Paths returns at least one path, or travel.ErrNoRoute, travel.ErrTooFar, ErrBusy or ErrFailed.
// A trip with zones to avoid waits behind every trip without.
func (r *Router) Paths(ctx context.Context, trip Trip) ([]travel.Path, error) {
	var (
		paths   []travel.Path
		readErr error
	)
	err := r.client.call(ctx, r.request(trip), func(answer reply) bool {
		paths, readErr = readPaths(answer, trip.Steps)
		return !errors.Is(readErr, ErrFailed)
	})
	if err != nil {
		return nil, err
	}
	return paths, readErr
}

// routerReply is OSRM's layout, which Valhalla is asked to use too.
type routerReply struct {
	Code      string
	ErrorCode int `json:"error_code"` // Valhalla's own, which some of its errors keep
	Waypoints []struct{ Distance float64 }
	Routes    []struct {
		Distance, Duration *float64
		Geometry           struct{ Coordinates []position }
		Legs               []struct{ Steps []travel.Step }
	}
}

func readPaths(answer reply, withSteps bool) ([]travel.Path, error) {
	var r routerReply
	if answer.status != http.StatusOK && answer.status != http.StatusBadRequest || json.Unmarshal(answer.body, &r) != nil {
		return nil, ErrFailed
	}
	if r.Code != "Ok" {
		return nil, r.err()
	}
	// Left alone, routers start from a road however far away it is.
	for _, waypoint := range r.Waypoints {
		if waypoint.Distance > travel.MaxGapMeters {
			return nil, travel.ErrNoRoute
		}
	}
	if len(r.Routes) == 0 {
		return nil, ErrFailed
	}
	var paths []travel.Path
	for _, route := range r.Routes[:min(len(r.Routes), maxPaths)] {
		line, ok := readLine(route.Geometry.Coordinates)
		if !ok || route.Distance == nil || route.Duration == nil || *route.Distance < 0 || *route.Duration < 0 {
			return nil, ErrFailed
		}
		path := travel.Path{Meters: *route.Distance, Seconds: *route.Duration, Line: line}
		if withSteps && len(route.Legs) == 1 {
			path.Steps = route.Legs[0].Steps
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func (r routerReply) err() error {
	const tooFar, unconnected, noRoadNearby, noPath = 154, 170, 171, 442
	switch {
	case r.Code == "NoRoute", r.Code == "NoSegment",
		r.ErrorCode == unconnected, r.ErrorCode == noRoadNearby, r.ErrorCode == noPath:
		return travel.ErrNoRoute
	case r.Code == "DistanceExceeded", r.ErrorCode == tooFar:
		return travel.ErrTooFar
	default:
		return ErrFailed
	}
}

func readLine(positions []position) (line geo.Line, ok bool) {
	line = make(geo.Line, len(positions))
	for i, p := range positions {
		if line[i], ok = p.point(); !ok {
			return nil, false
		}
	}
	return line, len(line) >= 2
}
