package live

import (
	"iter"
	"math"
	"sync"

	"spotwatch/geo"
)

// selection judges items and whole nodes against a Query.
type selection struct {
	sieve
	box          geo.Box
	near         *geo.Point
	radiusMeters float64
	after        *Cursor
}

func newSelection(q Query) *selection {
	s := &selection{
		sieve: q.sieve(), box: geo.Box{West: -180, South: -90, East: 180, North: 90},
		near: q.Near, radiusMeters: math.Inf(1), after: q.After,
	}
	if q.Box != nil {
		s.box = *q.Box
	}
	if q.RadiusMeters > 0 {
		s.radiusMeters = q.RadiusMeters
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
	least, most := n.distances(*s.near)
	return Cursor{meters: least, rank: n.best}, least <= s.radiusMeters && (s.after == nil || most >= s.after.meters)
}

// takesAll is true only if every spot under n is in the list.
func (s *selection) takesAll(n *node) bool {
	return s.passesAll && s.near == nil && s.after == nil &&
		s.box.Contains(geo.Point{Lat: n.box.South, Lng: n.box.West}) &&
		s.box.Contains(geo.Point{Lat: n.box.North, Lng: n.box.East})
}

var queues = sync.Pool{New: func() any { return new(queue) }}

// inOrder yields the selected items with their places. It opens a node only when nothing else can come first,
// so a page costs about the same whether its box holds a hundred spots or a whole city.
func (s *selection) inOrder(root *node) iter.Seq2[*item, Cursor] {
	return func(yield func(*item, Cursor) bool) {
		q := queues.Get().(*queue)
		defer func() {
			q.reset()
			queues.Put(q)
		}()
		s.offerNode(q, root)
		for len(*q) > 0 {
			switch next := q.pop(); {
			case next.index != unopened:
				if !yield(&next.node.items[next.index], next.at) {
					return
				}
				if s.near == nil {
					s.offerItems(q, next.node, next.index+1)
				}
			case next.node.isLeaf():
				s.offerItems(q, next.node, 0)
			default:
				s.offerNode(q, next.node.children[0])
				s.offerNode(q, next.node.children[1])
			}
		}
	}
}

func (s *selection) offerNode(q *queue, n *node) {
	if at, ok := s.bound(n); ok {
		q.push(candidate{at: at, node: n, index: unopened})
	}
}

// offerItems queues a leaf's selected items, starting at an index. In rank order the leaf is already sorted,
// so the first stands in for the rest.
func (s *selection) offerItems(q *queue, leaf *node, from int) {
	for i := from; i < len(leaf.items); i++ {
		if at, ok := s.locate(&leaf.items[i]); ok {
			q.push(candidate{at: at, node: leaf, index: i})
			if s.near == nil {
				return
			}
		}
	}
}
