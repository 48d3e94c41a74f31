package streets

import (
	"math"

	"spotwatch/geo"
)

// town is a square grid of junctions, bent out of true. Every fourth row and column is a main road. The others are
// side streets with gaps, which leave dead ends and the odd street that joins no other.
type town struct {
	center      geo.Point
	side        int // junctions along one edge; odd, so that a main road runs through the middle
	blockMeters float64
	kind        string  // the place tag
	namedShare  float64 // of the side streets
}

type heading int

const (
	eastward heading = iota
	northward
)

// townExits has the town's name and, for each heading, the first and last nodes of the road through its middle.
type townExits struct {
	name        string
	first, last [2]node
}

// junction has, for each heading, the nodes at which a street arrives and leaves. They differ only at a roundabout.
// Where main roads cross, it also has the ways that do so.
type junction struct {
	arrive, leave [2]node
	wayIn, wayOut [2]int64
}

func (j *junction) isRoundabout() bool { return j.arrive != j.leave }

func (t town) bounds() geo.Box {
	reach := (float64(t.side/2) + 0.5) * t.blockMeters
	return geo.EmptyBox.With(t.center.Offset(-reach, -reach)).With(t.center.Offset(reach, reach))
}

// mainClass returns the class of the main road along a row or column, or "" if it has side streets.
func (t town) mainClass(line int) string {
	switch fromMiddle := line - t.side/2; {
	case fromMiddle%24 == 0:
		return "primary"
	case fromMiddle%12 == 0:
		return "secondary"
	case fromMiddle%4 == 0:
		return "tertiary"
	}
	return ""
}

// grid is a town that is being generated.
type grid struct {
	*builder
	town
	phase     float64 // of the bends, so that no two towns look alike
	junctions []junction
}

func (b *builder) addTown(t town) townExits {
	g := grid{builder: b, town: t, phase: b.between(0, 2*math.Pi), junctions: make([]junction, 0, t.side*t.side)}
	for row := range t.side {
		for col := range t.side {
			g.junctions = append(g.junctions, g.addJunction(row, col))
		}
	}
	exits := townExits{name: b.properName()}
	for _, h := range []heading{eastward, northward} {
		for line := range t.side {
			if class := t.mainClass(line); class != "" {
				g.addMainRoad(h, line, class)
			} else {
				g.addSideStreets(h, line)
			}
		}
		exits.first[h], exits.last[h] = g.junction(h, t.side/2, 0).arrive[h], g.junction(h, t.side/2, t.side-1).leave[h]
	}
	for _, j := range g.junctions {
		if from, to := j.wayIn[northward], j.wayOut[eastward]; from != 0 && to != 0 && !j.isRoundabout() && b.chance(0.15) {
			b.restrictions = append(b.restrictions, restriction{fromWay: from, viaNode: j.arrive[northward].id, toWay: to})
		}
	}
	b.addNode(t.center, "place", t.kind, "name", exits.name)
	g.addSuburbs()
	g.addBuildings()
	return exits
}

// point maps a position on the grid to the ground. The bends fade out towards the edges, which keeps the town square.
func (g grid) point(row, col float64) geo.Point {
	last := float64(g.side - 1)
	bend := 1.6 * math.Sin(math.Pi*row/last) * math.Sin(math.Pi*col/last)
	north, east := row+bend*math.Sin(col/5+g.phase), col+bend*math.Sin(row/6-g.phase)
	return g.center.Offset((north-last/2)*g.blockMeters, (east-last/2)*g.blockMeters)
}

// junction returns the one at that step along a row (eastward) or a column (northward).
func (g grid) junction(h heading, line, step int) *junction {
	if h == northward {
		line, step = step, line
	}
	return &g.junctions[line*g.side+step]
}

func (g grid) addJunction(row, col int) junction {
	shift := func(line int) float64 {
		if g.mainClass(line) != "" {
			return float64(line) + g.around(0.04)
		}
		return float64(line) + g.around(0.25)
	}
	p := g.point(shift(row), shift(col))
	if (row-g.side/2)%12 == 0 && (col-g.side/2)%12 == 0 && g.chance(0.5) {
		return g.addRoundabout(p)
	}
	n := g.addNode(p)
	return junction{arrive: [2]node{n, n}, leave: [2]node{n, n}}
}

// addRoundabout runs clockwise, as where traffic keeps left.
func (g grid) addRoundabout(center geo.Point) junction {
	const radiusMeters, corners = 20, 12
	ring := make([]node, corners)
	for i := range ring {
		east, north := math.Sincos(2 * math.Pi * float64(i) / corners)
		ring[i] = g.addNode(center.Offset(north*radiusMeters, east*radiusMeters))
	}
	g.addWay(append(ring, ring[0]), tags{"highway", "secondary", "junction", "roundabout"})
	north, east, south, west := ring[0], ring[corners/4], ring[corners/2], ring[corners*3/4]
	return junction{arrive: [2]node{eastward: west, northward: south}, leave: [2]node{eastward: east, northward: north}}
}

// path returns the nodes of a street between two steps of a row or column.
func (g grid) path(h heading, line, from, to int) []node {
	path := []node{g.junction(h, line, from).leave[h]}
	for step := from + 1; step <= to; step++ {
		path = g.curveTo(path, g.junction(h, line, step).arrive[h], 3+g.IntN(6))
	}
	return path
}

// addMainRoad starts a new way at each main road that it crosses, since a turn restriction needs ways that end there.
func (g grid) addMainRoad(h heading, line int, class string) {
	t := tags{"highway", class, "name", g.properName() + " " + g.pick("Road", "Road", "Road", "Avenue", "Drive")}
	if class == "primary" {
		t = append(t, "surface", "asphalt", "maxspeed", "50")
	}
	from := 0
	for to := 1; to < g.side; to++ {
		if g.mainClass(to) != "" || to == g.side-1 {
			way := g.addWay(g.path(h, line, from, to), t)
			g.junction(h, line, from).wayOut[h], g.junction(h, line, to).wayIn[h] = way, way
			from = to
		}
	}
}

func (g grid) addSideStreets(h heading, line int) {
	for from := g.IntN(2); from < g.side-1; {
		to := min(from+1+g.IntN(7), g.side-1)
		t := g.sideStreetTags()
		if g.chance(g.namedShare) {
			t = append(t, "name", g.streetName())
		}
		g.addWay(g.path(h, line, from, to), t)
		from = to + 1 + g.IntN(2)
	}
}

func (r random) sideStreetTags() tags {
	switch percent := r.IntN(100); {
	case percent < 8:
		return tags{"highway", "residential", "oneway", r.pick("yes", "-1")}
	case percent < 25:
		return tags{"highway", r.pick("residential", "unclassified"), "surface", "unpaved"}
	case percent < 33:
		return tags{"highway", r.pick("footway", "path", "track", "service")}
	case percent < 35:
		return tags{"highway", "service", "access", "private"}
	}
	return tags{"highway", "residential"}
}
