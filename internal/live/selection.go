package live

import (
	"math"

	"spotwatch/geo"
)

// selection judges items and whole nodes against a Query.
type selection struct {
	compiledFilter
	box          geo.Box
	near         *geo.Point
	radiusMeters float64
	after        *Cursor
}

func newSelection(q Query) *selection {
	s := &selection{
		compiledFilter: q.compile(), box: geo.Box{West: -180, South: -90, East: 180, North: 90},
		near: q.Near, radiusMeters: math.Inf(1), after: q.After,
	}
	if q.Box != nil {
		s.box = *q.Box
	}
	if q.RadiusMeters > 0 {
		s.radiusMeters = q.RadiusMeters
	}
	if q.RadiusMeters > 0 && q.Near != nil && q.Box == nil { // a box rules spots out with no trigonometry
		s.box = geo.BoxAround(*q.Near, q.RadiusMeters)
	}
	return s
}

// locate returns an item's place in the list, and whether it is in the list at all.
func (s *selection) locate(it *item) (Cursor, bool) {
	if !s.box.Contains(it.point) || !s.passes(it) {
		return Cursor{}, false
	}
	at := Cursor{rank: it.rank()}
	if s.near != nil {
		at.meters = geo.Distance(*s.near, it.point)
	}
	return at, at.meters <= s.radiusMeters && (s.after == nil || s.after.before(&at))
}

// bound returns a place in the list that no spot under n comes before. It is false if none can be in the list.
func (s *selection) bound(n *node) (Cursor, bool) {
	if n == nil || !s.mayPass(n) ||
		n.box.East < s.box.West || n.box.West > s.box.East || n.box.North < s.box.South || n.box.South > s.box.North {
		return Cursor{}, false
	}
	if s.near == nil {
		return Cursor{rank: n.best}, true
	}
	nearest, farthest := n.distances(*s.near)
	return Cursor{meters: nearest, rank: n.best}, nearest <= s.radiusMeters && (s.after == nil || farthest >= s.after.meters)
}

// covers is true only if the filter alone decides which spots under n are in the list.
func (s *selection) covers(n *node) bool {
	return math.IsInf(s.radiusMeters, 1) && s.after == nil &&
		s.box.Contains(geo.Point{Lat: n.box.South, Lng: n.box.West}) &&
		s.box.Contains(geo.Point{Lat: n.box.North, Lng: n.box.East})
}
