package route

import (
	"context"
	"errors"
	"slices"
	"time"

	"spotwatch/geo"
	"spotwatch/internal/travel"
	"spotwatch/osm"
)

const (
	maxDetourCalls = 3
	detourTimeout  = 5 * time.Second
	// sameEndMeters keeps out a detour that is safer only because it starts or ends on another road.
	sameEndMeters = 50
)

// detourSearch is what is known so far about one trip's detours.
type detourSearch struct {
	*scorer
	maxSeconds    float64
	plainExposure float64        // the exposure of the safest plain route within maxSeconds
	best          Route          // the safest route within maxSeconds
	onRoutes      map[int64]bool // the spots on any route within maxSeconds
	found         []Route
}

// detours returns routes that are safer than the plain ones. After an error, it returns those found so far.
//
// It excludes the spots on and around the safest route so far, and asks again. If that leaves no route that is quick
// enough, it excludes fewer.
func (p *Planner) detours(ctx context.Context, scorer *scorer, plain []Route) []Route {
	ctx, cancel := context.WithTimeout(ctx, detourTimeout)
	defer cancel()

	quickest := slices.MinFunc(plain, quickerFirst)
	s := &detourSearch{scorer: scorer, maxSeconds: maxSlowdown * quickest.Seconds, best: quickest, onRoutes: map[int64]bool{}}
	s.record(plain)
	s.plainExposure = s.best.Exposure

	var asked []osm.Zone
	for calls, options := 0, avoidAttempts; calls < maxDetourCalls && len(options) > 0; {
		zones := s.zones(ctx, options[0])
		if len(zones) == 0 || slices.Equal(zones, asked) {
			options = options[1:]
			continue
		}
		asked, calls = zones, calls+1
		routes, err := p.callRouter(ctx, scorer, zones)
		if err != nil && !errors.Is(err, travel.ErrNoRoute) {
			break
		}
		if !s.record(routes) {
			options = options[1:]
		}
	}
	return s.paretoFront()
}

// record notes routes, and reports whether any of them is quick enough and has the trip's own ends.
func (s *detourSearch) record(routes []Route) (anyUsable bool) {
	for _, r := range routes {
		if r.Seconds > s.maxSeconds || !sameEnds(r.Line, s.best.Line) {
			continue
		}
		anyUsable = true
		for _, danger := range r.Dangers {
			s.onRoutes[danger.ID] = true
		}
		if r.Exposure < s.plainExposure {
			s.found = append(s.found, r)
		}
		if saferFirst(r, s.best) < 0 {
			s.best = r
		}
	}
	return anyUsable
}

// paretoFront leaves out each detour that another beats on both safety and time.
func (s *detourSearch) paretoFront() []Route {
	slices.SortStableFunc(s.found, saferFirst)
	var listed []Route
	for _, r := range s.found {
		if listed == nil || r.Seconds < listed[len(listed)-1].Seconds {
			listed = append(listed, r)
		}
	}
	return listed
}

func sameEnds(a, b geo.Line) bool {
	return geo.Distance(a[0], b[0]) <= sameEndMeters && geo.Distance(a[len(a)-1], b[len(b)-1]) <= sameEndMeters
}
