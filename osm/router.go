package osm

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"spotwatch/geo"
)

var (
	// ErrNoRoute means that no road joins the points, or that one of them is far from any road.
	ErrNoRoute = errors.New("no route")
	// ErrTooFar means that the trip is longer than the router plans for that mode.
	ErrTooFar = errors.New("too far")
)

const (
	// maxSnapMeters is how far from a road a trip may start or end. Left alone, routers start from a road however far.
	maxSnapMeters = 1000
	// alternates is how many paths to ask for besides the best. Valhalla gives no more by default.
	alternates = 2
	// maxPaths bounds the work that one reply can cause.
	maxPaths = 5
)

// One odd trip can make a router answer 500, which is no reason to refuse everyone else's.
var routerService = service{
	name: "router", maxWait: 3 * time.Second, timeout: 8 * time.Second, maxReplyBytes: 8 << 20, pauseOn5xx: false,
}

// Mode is a way to travel.
type Mode string

// The modes.
const (
	Car        Mode = "car"
	Motorcycle Mode = "motorcycle"
	Bicycle    Mode = "bicycle"
	Foot       Mode = "foot"
)

// Modes lists every mode.
var Modes = []Mode{Car, Motorcycle, Bicycle, Foot}

// Trip is a question for a router.
type Trip struct {
	From, To geo.Point
	Mode     Mode
	Avoid    Zones
}

// Zones are circles to stay out of.
type Zones struct {
	Centers      []geo.Point // at most MaxZones
	RadiusMeters int         // at most 200, another of Valhalla's default limits
}

// Path is one way to make a trip.
type Path struct {
	Meters, Seconds float64
	Line            geo.Line
}

// Router finds roads. It is safe for concurrent use.
type Router struct {
	client   *client
	request  func(Trip) request
	modes    []Mode
	canAvoid bool
}

// NewRouter returns the router that checked settings choose, or nil if they choose none.
func NewRouter(settings Settings, options Options) *Router {
	e := settings.router()
	if e.base == nil {
		return nil
	}
	c := newClient(routerService, e, settings.Contact, options)
	if settings.OSRMURL != "" {
		return &Router{client: c, request: osrmRequest, modes: []Mode{osrmMode(e.base)}}
	}
	return &Router{client: c, request: valhallaRequest, modes: Modes, canAvoid: true}
}

// Modes lists the modes that the router knows, its default first.
func (r *Router) Modes() []Mode { return r.modes }

// CanAvoid reports whether the router heeds Trip.Avoid.
func (r *Router) CanAvoid() bool { return r.canAvoid }

// Paths returns at least one path, or ErrNoRoute, ErrTooFar, ErrBusy or ErrFailed.
// A trip with zones to avoid gives way to every trip without.
func (r *Router) Paths(ctx context.Context, trip Trip) ([]Path, error) {
	var (
		paths   []Path
		verdict error
	)
	err := r.client.call(ctx, r.request(trip), func(answer reply) bool {
		paths, verdict = readPaths(answer)
		return !errors.Is(verdict, ErrFailed)
	})
	if err != nil {
		return nil, err
	}
	return paths, verdict
}

// routerReply is OSRM's layout, which Valhalla is asked to use too.
type routerReply struct {
	Code      string
	ErrorCode int `json:"error_code"` // Valhalla's own, which some of its errors keep
	Waypoints []struct{ Distance float64 }
	Routes    []struct {
		Distance, Duration *float64
		Geometry           struct{ Coordinates []position }
	}
}

func readPaths(answer reply) ([]Path, error) {
	var r routerReply
	if json.Unmarshal(answer.body, &r) != nil {
		return nil, ErrFailed
	}
	if answer.status != http.StatusOK && answer.status != http.StatusBadRequest {
		return nil, ErrFailed
	}
	if r.Code != "Ok" {
		return nil, r.refusal()
	}
	for _, waypoint := range r.Waypoints {
		if waypoint.Distance > maxSnapMeters {
			return nil, ErrNoRoute
		}
	}
	if len(r.Routes) == 0 {
		return nil, ErrFailed
	}
	var paths []Path
	for _, route := range r.Routes[:min(len(r.Routes), maxPaths)] {
		line, ok := readLine(route.Geometry.Coordinates)
		if !ok || route.Distance == nil || route.Duration == nil || *route.Distance < 0 || *route.Duration < 0 {
			return nil, ErrFailed
		}
		paths = append(paths, Path{Meters: *route.Distance, Seconds: *route.Duration, Line: line})
	}
	return paths, nil
}

func (r routerReply) refusal() error {
	const tooFar, unconnected, noRoadNearby, noPath = 154, 170, 171, 442
	switch {
	case r.Code == "NoRoute", r.Code == "NoSegment",
		r.ErrorCode == unconnected, r.ErrorCode == noRoadNearby, r.ErrorCode == noPath:
		return ErrNoRoute
	case r.Code == "DistanceExceeded", r.ErrorCode == tooFar:
		return ErrTooFar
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
