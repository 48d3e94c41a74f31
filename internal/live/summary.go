package live

import (
	"math"

	"spotwatch/geo"
	"spotwatch/internal/live/tile"
)

// summary describes the spots under a node, so that a query can skip or count them without a visit.
type summary struct {
	box    geo.Box
	best   rank
	facets facets // that any of the spots has
	newest int64  // Unix microseconds
	sample key    // of any one spot
	shared int    // the number of leading bits that all the keys share
	group  tile.Group
	hash   uint64 // the sum of the spots' hashes
}

func summarize(it *item) summary {
	return summary{
		box:  geo.Box{West: it.point.Lng, South: it.point.Lat, East: it.point.Lng, North: it.point.Lat},
		best: it.rank(), facets: it.facets, newest: it.created, sample: it.key(), shared: keyBits,
		group: tile.One(it.position, int(it.severity)), hash: it.hash,
	}
}

func (s *summary) add(other *summary) {
	s.box = geo.Box{
		West: min(s.box.West, other.box.West), South: min(s.box.South, other.box.South),
		East: max(s.box.East, other.box.East), North: max(s.box.North, other.box.North),
	}
	if other.best.compare(s.best) < 0 {
		s.best = other.best
	}
	s.facets |= other.facets
	s.newest = max(s.newest, other.newest)
	s.shared = min(s.shared, other.shared, s.sample.common(other.sample))
	s.group.Add(other.group)
	s.hash += other.hash
}

// distances returns bounds on how far the spots are from p. For a pile at one position both are exact.
func (s *summary) distances(p geo.Point) (least, most float64) {
	const roundingMeters = 0.5 // geo.Distance is this coarse at the far side of the Earth
	toCenter := geo.Distance(p, s.box.Center())
	radius := math.Hypot(s.box.East-s.box.West, s.box.North-s.box.South) / 2 * geo.MetersPerDegree
	if radius > 0 {
		radius += roundingMeters
	}
	return toCenter - radius, toCenter + radius
}
