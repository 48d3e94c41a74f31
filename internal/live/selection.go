package live

import (
	"cmp"
	"iter"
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

func (s *snapshot) selection(q Query) *selection {
	return &selection{
		compiledFilter: q.compile(&s.itemCodec), box: q.Bounds(),
		near: q.Near, radiusMeters: cmp.Or(q.RadiusMeters, math.Inf(1)), after: q.After,
	}
}

// locate returns an item's place in the list, and whether it is in the list at all.
func (s *selection) locate(it *listItem) (Cursor, bool) {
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
	if n == nil || !s.mayPass(n) || !s.box.Intersects(n.box) {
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
	if s.near != nil {
		if _, farthest := n.distances(*s.near); farthest > s.radiusMeters {
			return false
		}
	}
	return s.after == nil && s.box.Union(n.box) == s.box
}

// items yields the items that q selects, in no particular order.
func (s *snapshot) items(q Query) iter.Seq[*item] {
	return func(yield func(*item) bool) { s.selection(q).walk(s.byPlace, yield) }
}

// walk returns false if yield did.
func (s *selection) walk(n *node, yield func(*item) bool) bool {
	if _, ok := s.bound(n); !ok {
		return true
	}
	if !n.isLeaf() {
		return s.walk(n.children[0], yield) && s.walk(n.children[1], yield)
	}
	covered := s.covers(n)
	for i := range n.items {
		it := &n.items[i]
		if s.passes(&it.listItem) && (covered || s.isListed(it)) && !yield(it) {
			return false
		}
	}
	return true
}

func (s *selection) isListed(it *item) bool {
	_, ok := s.locate(&it.listItem)
	return ok
}
