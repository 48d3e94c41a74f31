package route

import (
	"cmp"
	"math"
	"slices"

	"spotwatch/internal/hotspot"
	"spotwatch/internal/live"
	"spotwatch/internal/spot"
)

const (
	// manyHotspots is how many a line may have before close ones are joined.
	manyHotspots = 20
	// joinMeters is how far apart along such a line its hotspots then are, at least.
	joinMeters = 400
)

// Hotspot is a group of a line's dangers.
type Hotspot struct {
	live.Hotspot
	// The gravest of them, and how many metres along the line it is.
	Spot  spot.Summary `json:"spot"`
	Along float64      `json:"along"`
}

// Hotspots puts each danger in one circle, and returns those in the order they are met. Where crashes line a road from
// end to end, so would the circles, and a list of them would be neither short nor of use. Each then joins any graver
// one close by.
func (s Score) Hotspots(placeAt live.PlaceNamer) []Hotspot {
	points, entries := make([]hotspot.Point, len(s.Dangers)), make([]*live.Entry, len(s.Dangers))
	for i, d := range s.Dangers {
		points[i], entries[i] = hotspot.Point{Point: d.Point(), Weight: d.Weight}, d.Entry
	}
	type group struct {
		hotspot.Circle
		gravest Danger
	}
	var groups []group
	for _, circle := range hotspot.Cover(points, len(points)) {
		gravest := slices.MinFunc(circle.Members, func(a, b int) int { return graverFirst(s.Dangers[a], s.Dangers[b]) })
		groups = append(groups, group{circle, s.Dangers[gravest]})
	}

	if len(groups) > manyHotspots {
		slices.SortFunc(groups, func(a, b group) int { return graverFirst(a.gravest, b.gravest) })
		var kept []group
		for _, g := range groups {
			i := slices.IndexFunc(kept, func(k group) bool { return math.Abs(k.gravest.AlongMeters-g.gravest.AlongMeters) < joinMeters })
			if i < 0 {
				kept = append(kept, g)
			} else {
				kept[i].Members, kept[i].Weight = slices.Concat(kept[i].Members, g.Members), kept[i].Weight+g.Weight
			}
		}
		groups = kept
	}

	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(a.gravest.AlongMeters, b.gravest.AlongMeters) })
	hotspots := make([]Hotspot, len(groups))
	for i, g := range groups {
		hotspots[i] = Hotspot{live.DescribeCircle(g.Circle, entries, placeAt), g.gravest.Summary(), math.Round(g.gravest.AlongMeters)}
	}
	return hotspots
}

func graverFirst(a, b Danger) int {
	return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(b.Weight, a.Weight), cmp.Compare(b.ID, a.ID))
}
