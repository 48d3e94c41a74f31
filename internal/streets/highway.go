package streets

import "spotwatch/geo"

// highway is a long road from one town to the next, which it names by index.
type highway struct {
	from, to int
	heading  heading
	class    string
}

// highwayClass is the class along a row or column of towns, counted from the capital.
func highwayClass(line int) string {
	switch {
	case line%4 == 0:
		return "trunk"
	case line%2 == 0:
		return "primary"
	}
	return "secondary"
}

func (b *builder) addHighway(h highway, from, to townExits) {
	const wayMeters, nodesPerWay = 2500, 40
	t := tags{"highway", h.class, "name", from.name + " - " + to.name + " Road"}
	if h.class == "secondary" {
		t = append(t, "surface", b.pick("asphalt", "unpaved"))
	}
	start, end := from.last[h.heading], to.first[h.heading]
	ways := 1 + int(geo.Distance(start.Point, end.Point)/wayMeters)
	previous := start
	for i := 1; i <= ways; i++ {
		next := end
		if i < ways {
			next = b.addNode(geo.Between(start.Point, end.Point, float64(i)/float64(ways)).Offset(b.around(300), b.around(300)))
		}
		b.addWay(b.curveTo([]node{previous}, next, nodesPerWay), t)
		previous = next
	}
}
