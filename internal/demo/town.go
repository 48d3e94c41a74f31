package demo

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"spotwatch/geo"
	"spotwatch/internal/spot"
	"spotwatch/internal/streets"
)

const (
	townSeed  = 1
	townSpots = 400

	titleLabel       = " (demo)"
	descriptionLabel = "Made up for this demo: not a real report."
)

// Town is the invented town of `serve --demo`.
type Town struct {
	streets.Map

	region spot.Region
	roads  []streets.Road
	places []streets.Place
}

// NewTown puts the town at Kampala, or else in the middle of the region.
func NewTown(region spot.Region) *Town {
	t := &Town{Map: streets.Town(townSeed, cityOf(region)), region: region}
	t.roads, t.places = t.Features()
	return t
}

// Spots returns spots on the town's streets, oldest first. Each says in its title and its description that it is made up.
func (t *Town) Spots(now time.Time) []spot.Spot {
	g := generator{rand.New(rand.NewPCG(townSeed, 3))}
	sites := t.sites(g)
	spots := Spots(townSeed, townSpots, t.region, now)
	for i := range spots {
		s := &spots[i]
		d := dangers[slices.IndexFunc(dangers, func(d danger) bool { return d.category == s.Category })]
		s.Title = pick(g, d.headlines)
		if len(sites) > 0 { // A tiny region may have no street.
			// As on a real map, a few places have many spots.
			at := sites[g.IntN(len(sites))]
			if g.chance(0.4) {
				at = sites[g.skewed(min(len(sites), 25))]
			}
			p := at.stretch[g.IntN(len(at.stretch))].Rounded(5)
			s.Lat, s.Lng = p.Lat, p.Lng
			s.Title, s.Area = s.Title+" on "+at.road, t.suburbAt(p)
		}
		s.Title += titleLabel
		s.Description = sentences(descriptionLabel, pick(g, d.accounts)+".", pick(g, advice)+".")
		s.SourceURL = nil
	}
	return spots
}

// site is a short stretch of a named road.
type site struct {
	road    string
	stretch geo.Line
}

// sites returns the stretches that lie in the region, in random order.
func (t *Town) sites(g generator) (sites []site) {
	const nodesPerSite = 5
	inside := func(p geo.Point) bool {
		return t.region.Bounds.Contains(p.Offset(2, 2)) && t.region.Bounds.Contains(p.Offset(-2, -2)) // even once rounded
	}
	for _, road := range t.roads {
		for stretch := range slices.Chunk(road.Line, nodesPerSite) {
			if road.Name != "" && !slices.ContainsFunc(stretch, func(p geo.Point) bool { return !inside(p) }) {
				sites = append(sites, site{road.Name, stretch})
			}
		}
	}
	g.Shuffle(len(sites), func(i, j int) { sites[i], sites[j] = sites[j], sites[i] })
	return sites
}

func (t *Town) suburbAt(p geo.Point) string {
	distance := func(place streets.Place) float64 {
		if place.Kind != "suburb" {
			return math.Inf(1)
		}
		return geo.Distance(p, place.Point)
	}
	return slices.MinFunc(t.places, func(a, b streets.Place) int { return cmp.Compare(distance(a), distance(b)) }).Name
}
