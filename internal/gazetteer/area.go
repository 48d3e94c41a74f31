package gazetteer

import (
	"cmp"
	"math"
	"slices"

	"spotwatch/geo"
)

// nearTownMeters is how far away a town may be and still say where a village is.
const nearTownMeters = 50_000

// areas says which settlement a point is in. Few settlements have a mapped boundary, so it goes by their middles, as a
// weighted Voronoi diagram: a town claims more land than a hamlet does.
type areas struct {
	towns, smaller []*Place // each from south to north
}

func newAreas(places []Place) *areas {
	a := &areas{}
	for i, p := range places {
		if p.Kind == City || p.Kind == Town {
			a.towns = append(a.towns, &places[i])
		} else if p.Kind.isSettlement() {
			a.smaller = append(a.smaller, &places[i])
		}
	}
	for _, list := range [][]*Place{a.towns, a.smaller} {
		slices.SortStableFunc(list, func(a, b *Place) int { return cmp.Compare(a.Lat, b.Lat) })
	}
	return a
}

// at returns the settlement that p is in, or nil.
func (a *areas) at(p geo.Point) *Place { return a.largerAt(p, 0) }

// largerAt is at, among the settlements that reach farther than minReachMeters.
func (a *areas) largerAt(p geo.Point, minReachMeters float64) *Place {
	var best *Place
	bestCost := math.Inf(1)
	consider := func(settlement *Place, meters float64) {
		reach := kinds[settlement.Kind].reachMeters
		if cost := meters / math.Sqrt(reach); reach > minReachMeters && meters <= reach && cost < bestCost {
			best, bestCost = settlement, cost
		}
	}
	eachNear(a.towns, p, kinds[City].reachMeters, consider)
	eachNear(a.smaller, p, kinds[Village].reachMeters, consider)
	return best
}

// describe names the settlements around a place, smallest first, or else the nearest town. Settlements must be described
// before the places in them.
func (a *areas) describe(place *Place) string {
	around := a.largerAt(place.Point, kinds[place.Kind].reachMeters)
	switch {
	case around != nil && !place.Kind.isSettlement():
		return joinLevels(around.name(), around.Within)
	case around != nil, place.Kind == City, place.Kind == Town:
		return around.name()
	}
	nearest := float64(nearTownMeters)
	eachNear(a.towns, place.Point, nearTownMeters, func(town *Place, meters float64) {
		if meters < nearest {
			around, nearest = town, meters
		}
	})
	return around.name()
}

// eachNear visits the places within maxMeters of p, and a few a little farther, each with its distance.
func eachNear(southToNorth []*Place, p geo.Point, maxMeters float64, visit func(place *Place, meters float64)) {
	box := geo.BoxAround(p, maxMeters)
	first, _ := slices.BinarySearchFunc(southToNorth, box.South, func(place *Place, lat float64) int { return cmp.Compare(place.Lat, lat) })
	for _, place := range southToNorth[first:] {
		if place.Lat > box.North {
			return
		}
		if box.Contains(place.Point) {
			visit(place, geo.Distance(p, place.Point))
		}
	}
}
