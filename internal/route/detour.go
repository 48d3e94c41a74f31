package route

import (
	"context"
	"errors"
	"slices"
	"time"

	"spotwatch/geo"
	"spotwatch/osm"
)

const (
	// maxSlowdown is how many times the quickest route's time a detour may take.
	maxSlowdown    = 1.5
	maxDetourCalls = 3
	detourTimeout  = 5 * time.Second
	// sameEndMeters keeps out a detour that is safer only because it starts or ends on another road.
	sameEndMeters = 50
)

// detourSearch is what is known so far about one trip's detours.
type detourSearch struct {
	maxSeconds float64
	toBeat     float64        // the exposure of the safest plain route within maxSeconds
	best       Route          // the safest route within maxSeconds
	met        map[int64]bool // the spots on any route within maxSeconds
	found      []Route
}

// detours returns routes that are safer than the plain ones. Whatever goes wrong, it returns those it has by then.
//
// It bars the spots on and around the safest route so far, and asks again. If that leaves no way through in time,
// it settles for less.
func (p *Planner) detours(ctx context.Context, trip Trip, plain []Route) []Route {
	ctx, cancel := context.WithTimeout(ctx, detourTimeout)
	defer cancel()

	s := newDetourSearch(plain)
	var asked []geo.Point
	for calls, aims := 0, ambitions; calls < maxDetourCalls && len(aims) > 0; {
		zones := p.zones(ctx, s, aims[0], trip.When)
		if len(zones) == 0 || slices.Equal(zones, asked) {
			aims = aims[1:]
			continue
		}
		asked, calls = zones, calls+1
		routes, err := p.ask(ctx, trip, zones)
		if err != nil && !errors.Is(err, osm.ErrNoRoute) {
			break
		}
		if !s.consider(routes) {
			aims = aims[1:]
		}
	}
	return s.worthListing()
}

func newDetourSearch(plain []Route) *detourSearch {
	quickest := slices.MinFunc(plain, quickerFirst)
	s := &detourSearch{maxSeconds: maxSlowdown * quickest.Seconds, best: quickest, met: map[int64]bool{}}
	s.consider(plain)
	s.toBeat = s.best.Exposure
	return s
}

// consider learns from routes, and reports whether any of them was fit to take.
func (s *detourSearch) consider(routes []Route) (anyFit bool) {
	for _, r := range routes {
		if r.Seconds > s.maxSeconds || !sameEnds(r.Line, s.best.Line) {
			continue
		}
		anyFit = true
		for _, danger := range r.Dangers {
			s.met[danger.ID] = true
		}
		if r.Exposure < s.toBeat {
			s.found = append(s.found, r)
		}
		if saferFirst(r, s.best) < 0 {
			s.best = r
		}
	}
	return anyFit
}

// worthListing leaves out each detour that another beats on both safety and time.
func (s *detourSearch) worthListing() []Route {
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
