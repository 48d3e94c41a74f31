package gazetteer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spotwatch/geo"
	"spotwatch/internal/live/words"
)

// Elements of one name are one place if they are this near to one another.
const (
	sameSettlementMeters = 3000 // its node and its outline
	sameRoadMeters       = 2000 // where the extract has no settlements to go by
	sameLandmarkMeters   = 300  // a school's buildings, or the bus stops on both sides of a road
)

// Places merges the elements that are one place. The collector cannot be used again.
func (c *Collector) Places() []Place {
	// Settlements come first, since everything else is described by them.
	var settlements, others []feature
	for _, f := range c.features {
		switch {
		case f.box == geo.EmptyBox: // it lies out of bounds
		case f.kind.isSettlement():
			settlements = append(settlements, f)
		default:
			others = append(others, f)
		}
	}
	*c = Collector{} // frees its memory for building the graph
	places := merge(settlements, nil)
	return append(places, merge(others, newAreas(places))...)
}

// Describe fills in the Within and Detail of what [Collector.Places] returned. roadAt names the road beside a point, if any.
func Describe(places []Place, roadAt func(geo.Point) string) {
	areas, counts := newAreas(places), map[[2]string]int{}
	for i := range places {
		p := &places[i]
		p.Within = areas.describe(p)
		if p.Detail = p.Within; p.Kind == Landmark || p.Kind == Minor {
			p.Detail = joinLevels(roadAt(p.Point), p.Within)
		}
		counts[[2]string{p.Names[0], p.Detail}]++
	}
	// Namesakes that would still look the same get their position too.
	for i, p := range places {
		if counts[[2]string{p.Names[0], p.Detail}] > 1 {
			places[i].Detail = strings.TrimSpace(fmt.Sprintf("%s (%.3f, %.3f)", p.Detail, p.Lat, p.Lng))
		}
	}
}

// merge makes places of features. A road's many ways are one place in each settlement that it passes.
func merge(features []feature, areas *areas) []Place {
	type key struct {
		name   string
		linear bool
		area   *Place
	}
	groups := map[key][]feature{}
	var order []key
	for _, f := range features {
		k := key{name: cmp.Or(words.Normalize(f.names[0]), f.names[0]), linear: f.kind.isLinear()}
		if k.linear {
			k.area = areas.at(f.point())
		}
		if groups[k] == nil {
			order = append(order, k)
		}
		groups[k] = append(groups[k], f)
	}

	var places []Place
	for _, k := range order {
		group, gap := groups[k], float64(sameLandmarkMeters)
		switch {
		case k.area != nil:
			places = append(places, newPlace(group))
			continue
		case k.linear:
			gap = sameRoadMeters
		case group[0].kind.isSettlement():
			gap = sameSettlementMeters
		}
		for _, cluster := range clusters(group, gap) {
			places = append(places, newPlace(cluster))
		}
	}
	return places
}

// clusters does single-linkage clustering: features within gapMeters of one another end up together.
func clusters(features []feature, gapMeters float64) [][]feature {
	slices.SortStableFunc(features, func(a, b feature) int { return cmp.Compare(a.point().Lat, b.point().Lat) })
	taken := make([]bool, len(features))
	var all [][]feature
	for first := range features {
		if taken[first] {
			continue
		}
		cluster := []feature{features[first]}
		for next := 0; next < len(cluster); next++ {
			p := cluster[next].point()
			box := geo.BoxAround(p, gapMeters)
			for i := first + 1; i < len(features) && features[i].point().Lat <= box.North; i++ {
				if !taken[i] && box.Contains(features[i].point()) && geo.Distance(p, features[i].point()) <= gapMeters {
					cluster, taken[i] = append(cluster, features[i]), true
				}
			}
		}
		all = append(all, cluster)
	}
	return all
}

// newPlace takes its kind and position from the most important feature. Among equals it prefers a node, which a mapper
// has put in the right spot, and then the one nearest to the middle.
func newPlace(features []feature) Place {
	var middle geo.Point
	for _, f := range features {
		middle.Lat += f.point().Lat / float64(len(features))
		middle.Lng += f.point().Lng / float64(len(features))
	}
	main := slices.MinFunc(features, func(a, b feature) int {
		return cmp.Or(
			cmp.Compare(kinds[b.kind].importance, kinds[a.kind].importance),
			cmp.Compare(a.element, b.element),
			cmp.Compare(geo.Distance(middle, a.point()), geo.Distance(middle, b.point())))
	})
	place, seen := Place{Kind: main.kind, Point: main.point()}, map[string]bool{}
	for _, f := range slices.Concat([]feature{main}, features) {
		for _, name := range f.names {
			if lower := strings.ToLower(name); !seen[lower] {
				place.Names, seen[lower] = append(place.Names, name), true
			}
		}
	}
	return place
}

// joinLevels lists the levels of an address, leaving out empty ones and repeats.
func joinLevels(levels ...string) string {
	levels = slices.DeleteFunc(levels, func(level string) bool { return level == "" })
	return strings.Join(slices.Compact(levels), ", ")
}
