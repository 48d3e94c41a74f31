package live

import (
	"iter"
	"slices"
	"time"

	"spotwatch/geo"
	"spotwatch/internal/spot"
)

// Query asks for a list of spots, by severity then id, both descending. The zero Query lists them all.
type Query struct {
	Filter
	Box *geo.Box
	// Near puts the nearest first, and leaves out those over RadiusMeters away unless that is 0.
	Near         *geo.Point
	RadiusMeters float64
	Limit        int     // 0 means all
	After        *Cursor // the Next of the page before
}

// Bounds is a box that holds every spot that q can select.
func (q Query) Bounds() geo.Box {
	switch {
	case q.Box != nil:
		return *q.Box
	case q.Near != nil && q.RadiusMeters > 0:
		return geo.BoxAround(*q.Near, q.RadiusMeters)
	default:
		return geo.Box{West: -180, South: -90, East: 180, North: 90}
	}
}

// Select yields the spots that q selects in no particular order, which is far quicker than [Map.List].
// It ignores q.Limit.
func (m *Map) Select(q Query) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for it := range m.current.Load().items(q) {
			if !yield(it.entry) {
				return
			}
		}
	}
}

// Page is the answer to a query, as the map stood when it was asked.
type Page struct {
	Len int
	// Hash depends only on the content of the page's spots, so replicas agree on it.
	Hash uint64
	// Next is nil on the last page.
	Next *Cursor

	entries iter.Seq[*Entry]
}

// All yields the page's spots in order. It holds no lock, so the caller may be as slow as its client.
func (p Page) All() iter.Seq[*Entry] { return p.entries }

// List answers q. A page with no limit is put in order only as it is read.
func (m *Map) List(q Query) Page {
	spots := m.current.Load()
	var page Page
	if q.Limit == 0 {
		page.count(spots.byPlace, spots.selection(q))
		page.entries = func(yield func(*Entry) bool) {
			for e := range spots.inOrder(q) {
				if !yield(e) {
					return
				}
			}
		}
		return page
	}

	entries := make([]*Entry, 0, q.Limit)
	var last Cursor
	for e, at := range spots.inOrder(q) {
		if len(entries) == q.Limit {
			page.Next = &last
			break
		}
		entries, last = append(entries, e), at
		page.Hash += e.hash
	}
	page.Len, page.entries = len(entries), slices.Values(entries)
	return page
}

// count adds the selected spots under n to the page's Len and Hash.
func (p *Page) count(n *node, sel *selection) {
	if _, ok := sel.bound(n); !ok {
		return
	}
	if sel.covers(n) {
		sum := sel.aggregate(n)
		p.Len += sum.Count
		p.Hash += sum.hash
		return
	}
	for _, child := range n.children {
		p.count(child, sel)
	}
	for i := range n.items {
		if sel.isListed(&n.items[i]) {
			p.Len++
			p.Hash += n.items[i].hash
		}
	}
}

// Hit is a spot near a point.
type Hit struct {
	*Entry
	Meters float64
}

// Near returns up to limit spots within radiusMeters of p that are active now, nearest first.
func (m *Map) Near(p geo.Point, radiusMeters float64, limit int, now time.Time) (hits []Hit) {
	for e, at := range m.current.Load().inOrder(Query{Filter: Filter{ActiveAt: now}, Near: &p, RadiusMeters: radiusMeters}) {
		if len(hits) == limit {
			break
		}
		hits = append(hits, Hit{Entry: e, Meters: at.meters})
	}
	return hits
}

const (
	// similarMeters is how near a spot of the same category must be to pass for the same place.
	similarMeters = 100
	// similarRoughMeters takes its place if either position is rough, and so may have been moved.
	similarRoughMeters = similarMeters + 150
)

// Similar returns up to limit other spots that s may duplicate, nearest first. They include faded ones, since
// confirming one of those revives it.
func (m *Map) Similar(s *spot.Spot, limit int) []spot.Summary {
	similar := []spot.Summary{}
	alike := Query{Filter: Filter{Category: s.Category}, Near: new(s.Point()), RadiusMeters: similarRoughMeters}
	for e, at := range m.current.Load().inOrder(alike) {
		if len(similar) == limit {
			break
		}
		if e.ID != s.ID && (at.meters <= similarMeters || s.Rough || e.Rough) {
			similar = append(similar, e.Summary())
		}
	}
	return similar
}
