// Package streets invents road networks and writes them as OpenStreetMap extracts, for the demo, tests and benchmarks.
// The same arguments give the same map. No street or name in it is real.
package streets

import (
	"math/rand/v2"

	"spotwatch/geo"
)

// Kampala is the middle of the town that the tests and the demo use.
var Kampala = geo.Point{Lat: 0.32, Lng: 32.58}

// Map is the plan of a road network. Its streets are generated each time they are asked for, so it takes little memory.
type Map struct {
	// Bounds holds the whole map.
	Bounds geo.Box

	seed     uint64
	towns    []town
	highways []highway
}

// Town plans one square town, 13 km across, with 3,700 junctions. All of its streets have names.
func Town(seed uint64, center geo.Point) Map {
	t := town{center: center, side: 61, blockMeters: 220, kind: "city", namedShare: 1}
	return Map{Bounds: t.bounds(), seed: seed, towns: []town{t}}
}

// Country fills bounds with towns 36 km apart, each joined to its neighbours by long roads. The largest is at capital,
// which must be at least 18 km inside bounds. With Uganda's bounds, the map is about the size of Uganda's real extract:
// 2 million junctions, 20 million road nodes, 5 million buildings and 100,000 names.
func Country(seed uint64, bounds geo.Box, capital geo.Point) Map {
	const spacingMeters = 36_000
	m := Map{Bounds: bounds, seed: seed}
	r := random{rand.New(rand.NewPCG(seed, 0))}
	fits := func(degrees, metersPerDegree float64) int { return int(degrees*metersPerDegree/spacingMeters - 0.5) }
	metersPerLng := geo.PlaneAt(capital).MetersPerLng
	south, north := -fits(capital.Lat-bounds.South, geo.MetersPerDegree), fits(bounds.North-capital.Lat, geo.MetersPerDegree)
	west, east := -fits(capital.Lng-bounds.West, metersPerLng), fits(bounds.East-capital.Lng, metersPerLng)

	for row := south; row <= north; row++ {
		for col := west; col <= east; col++ {
			t := town{center: capital, side: 301, blockMeters: 100, kind: "city", namedShare: 0.5}
			if row != 0 || col != 0 {
				t = town{side: 49 + 2*r.IntN(32), blockMeters: r.between(120, 220), kind: "town", namedShare: 0.1}
				t.center = capital.Offset(float64(row)*spacingMeters+r.around(2000), float64(col)*spacingMeters+r.around(2000))
			}
			here := len(m.towns)
			m.towns = append(m.towns, t)
			if col > west {
				m.highways = append(m.highways, highway{from: here - 1, to: here, heading: eastward, class: highwayClass(row)})
			}
			if row > south {
				m.highways = append(m.highways, highway{from: here - (east - west + 1), to: here, heading: northward, class: highwayClass(col)})
			}
		}
	}
	return m
}

// Road is one OpenStreetMap way. A long street is several roads with the same name.
type Road struct {
	Name  string // may be empty
	Class string // the highway tag, such as "primary" or "footway"
	Line  geo.Line
}

// Place is a named settlement or landmark.
type Place struct {
	Name string
	// Kind is "city", "town" or "suburb" for a settlement, and otherwise an amenity, such as "school".
	Kind string
	geo.Point
}

// Features returns the map's roads and places. It suits a town: a country's take a gigabyte.
func (m Map) Features() (roads []Road, places []Place) {
	addPlace := func(t tags, p geo.Point) {
		if kind := t.get("place") + t.get("amenity"); kind != "" {
			places = append(places, Place{Name: t.get("name"), Kind: kind, Point: p})
		}
	}
	m.generate(output{
		node: func(n node, t tags) { addPlace(t, n.Point) },
		way: func(_ int64, nodes []node, t tags) {
			addPlace(t, nodes[0].Point)
			if class := t.get("highway"); class != "" {
				line := make(geo.Line, len(nodes))
				for i, n := range nodes {
					line[i] = n.Point
				}
				roads = append(roads, Road{Name: t.get("name"), Class: class, Line: line})
			}
		},
	})
	return roads, places
}

// generate sends every node and way to out, each kind in order of id, and returns the turn restrictions.
func (m Map) generate(out output) []restriction {
	b := &builder{random: random{rand.New(rand.NewPCG(m.seed, 1))}, out: out}
	exits := make([]townExits, len(m.towns))
	for i, t := range m.towns {
		exits[i] = b.addTown(t)
	}
	for _, h := range m.highways {
		b.addHighway(h, exits[h.from], exits[h.to])
	}
	return b.restrictions
}
