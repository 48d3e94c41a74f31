package streets

import (
	"strings"

	"spotwatch/geo"
)

// landmarks pairs each amenity with the words that end its name.
var landmarks = []struct{ amenity, suffix string }{
	{"marketplace", "Market"}, {"school", "Primary School"}, {"school", "Secondary School"}, {"hospital", "Hospital"},
	{"clinic", "Health Centre"}, {"place_of_worship", "Church"}, {"place_of_worship", "Mosque"}, {"fuel", "Filling Station"},
	{"police", "Police Post"}, {"bus_station", "Taxi Park"},
}

var (
	nameStarts = strings.Fields("Ka Ki Bu Na Mu Lu Ma Se Wa Bwe Kya Nya Nse Nta Ru Ko Mpe Ga Zi To")
	syllables  = strings.Fields("ba bi bo bu da de ga go gu ja ka ke ko la le li lo lu ma me mi mba mbo mpa na nda nde " +
		"nga ngo nja nsa nte nya ra re ri sa se si so ta te to vu wa we ya yo za zi")
)

// properName invents a word that sounds Ugandan.
func (r random) properName() string {
	parts := []string{r.pick(nameStarts...)}
	for range 2 + r.IntN(2) {
		parts = append(parts, r.pick(syllables...))
	}
	return strings.Join(parts, "")
}

// streetName now and then gives a name that many streets share.
func (r random) streetName() string {
	if r.chance(0.02) {
		return r.pick("Church", "Market", "Station", "School", "Valley", "Hill") + " Road"
	}
	return r.properName() + " " + r.pick("Road", "Street", "Lane", "Close", "Rise", "Crescent")
}

func (g grid) addSuburbs() {
	const blocksApart = 11
	for row := blocksApart / 2; row < g.side-2; row += blocksApart {
		for col := blocksApart / 2; col < g.side-2; col += blocksApart {
			t := tags{"place", "suburb", "name", g.properName()}
			if g.chance(0.1) {
				t = append(t, "alt_name", g.properName())
			}
			g.addNode(g.point(float64(row)+g.around(2), float64(col)+g.around(2)), t...)
		}
	}
}

// addBuildings puts a few in each block. As on the real map, some landmarks are buildings and others are single nodes.
func (g grid) addBuildings() {
	for row := range g.side - 1 {
		for col := range g.side - 1 {
			inBlock := func() geo.Point { return g.point(float64(row)+g.between(0.3, 0.7), float64(col)+g.between(0.3, 0.7)) }
			for range 1 + g.IntN(4) {
				g.addBuilding(inBlock())
			}
			if !g.chance(0.06 * g.namedShare) {
				continue
			}
			l := landmarks[g.IntN(len(landmarks))]
			t := tags{"amenity", l.amenity, "name", g.properName() + " " + l.suffix}
			if g.chance(0.5) {
				g.addNode(inBlock(), t...)
			} else {
				g.addBuilding(inBlock(), t...)
			}
		}
	}
}

func (b *builder) addBuilding(corner geo.Point, t ...string) {
	depth, width := b.between(5, 14), b.between(5, 14)
	first := b.addNode(corner)
	outline := []node{first, b.addNode(corner.Offset(0, width)), b.addNode(corner.Offset(depth, width)), b.addNode(corner.Offset(depth, 0)), first}
	b.addWay(outline, append(t, "building", "yes"))
}
