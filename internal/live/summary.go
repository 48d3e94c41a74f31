package live

import (
	"math"

	"spotwatch/geo"
	"spotwatch/internal/live/tile"
)

// aggregate is what a cluster and an ETag need to know of some spots. The order of adding does not change it.
type aggregate struct {
	tile.Group
	hash uint64 // the sum of the spots' hashes
}

func (it *item) aggregate() aggregate {
	return aggregate{tile.One(it.position, int(it.severity)), it.hash}
}

func (t *aggregate) add(other aggregate) {
	t.Add(other.Group)
	t.hash += other.hash
}

// summary describes the spots under a node, so that a query can skip or count them without a visit.
type summary struct {
	aggregate
	box               geo.Box
	best              rank
	classes           classSet
	categories        uint64 // a Bloom filter of categoryBit
	newest            int64  // the latest item.dated
	lastActive        int64  // the latest item.lastActive
	firstDay, lastDay day
	sample            key // of any one spot
	shared            int // the number of leading bits that all the keys share
}

func summarize(it *item) summary {
	return summary{
		aggregate: it.aggregate(),
		box:       geo.EmptyBox.With(it.point),
		best:      it.rank(), classes: it.class, categories: categoryBit(it.category),
		newest: it.dated, lastActive: it.lastActive, firstDay: it.day, lastDay: it.day, sample: it.key(), shared: keyBits,
	}
}

func (s *summary) add(other *summary) {
	s.aggregate.add(other.aggregate)
	s.box = s.box.Union(other.box)
	if other.best.compare(s.best) < 0 {
		s.best = other.best
	}
	s.classes |= other.classes
	s.categories |= other.categories
	s.newest, s.lastActive = max(s.newest, other.newest), max(s.lastActive, other.lastActive)
	s.firstDay, s.lastDay = min(s.firstDay, other.firstDay), max(s.lastDay, other.lastDay)
	s.shared = min(s.shared, other.shared, s.sample.commonBits(other.sample))
}

// radiusMeters is at least the distance from the centre of the box to any of the spots.
func (s *summary) radiusMeters() float64 {
	return math.Hypot(s.box.East-s.box.West, s.box.North-s.box.South) / 2 * geo.MetersPerDegree
}

// distances returns bounds on how far the spots are from p. If the spots share one position, both are exact.
func (s *summary) distances(p geo.Point) (nearest, farthest float64) {
	const roundingMeters = 0.5 // geo.Distance is this coarse at the far side of the Earth
	toCenter := geo.Distance(p, s.box.Center())
	radius := s.radiusMeters()
	if radius > 0 {
		radius += roundingMeters
	}
	return toCenter - radius, toCenter + radius
}

// activeAggregate sums up the spots that are active at every time from first to last.
type activeAggregate struct {
	aggregate
	first, last int64
}

// activeAggregate returns the aggregate of the spots under n that are active at a time. The node caches it until one of
// those spots fades, so the usual view of the map is as quick as an unfiltered one, and fading needs no write.
func (n *node) activeAggregate(at int64) *activeAggregate {
	if cached := n.active.Load(); cached != nil && cached.first <= at && at <= cached.last {
		return cached
	}
	sum := &activeAggregate{first: longAgo, last: never}
	if !n.isLeaf() {
		for _, child := range n.children {
			part := child.activeAggregate(at)
			sum.add(part.aggregate)
			sum.first, sum.last = max(sum.first, part.first), min(sum.last, part.last)
		}
	}
	for i := range n.items {
		if it := &n.items[i]; it.lastActive >= at {
			sum.add(it.aggregate())
			sum.last = min(sum.last, it.lastActive)
		} else {
			sum.first = max(sum.first, it.lastActive+1)
		}
	}
	n.active.Store(sum)
	return sum
}
