package graph

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/travel"
	"spotwatch/osm/pbf"
)

var (
	kampala = geo.Point{Lat: 0.3, Lng: 32.55}
	earth   = geo.Box{West: -180, South: -85, East: 180, North: 85}
)

// extract is a small map under construction.
type extract struct {
	nodes     []pbf.Node
	ways      []pbf.Way
	relations []pbf.Relation
}

// tagsOf reads "highway=primary name=Ggaba_Road".
func tagsOf(text string) (tags pbf.Tags) {
	for pair := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(pair, "=")
		tags = append(tags, pbf.Tag{Key: key, Value: value})
	}
	return tags
}

// build goes through the stored form, as every graph in use does.
func (e *extract) build(t testing.TB, bounds geo.Box) *Graph {
	t.Helper()
	built, err := e.builder(bounds).Build(t.Context())
	require.NoError(t, err)
	var stored bytes.Buffer
	require.NoError(t, built.Encode(&stored))
	g, err := Decode(&stored)
	require.NoError(t, err)
	return g
}

func (e *extract) builder(bounds geo.Box) *Builder {
	b := NewBuilder(bounds)
	for _, w := range e.ways {
		b.Way(&w)
	}
	for _, r := range e.relations {
		b.Relation(&r)
	}
	for _, n := range e.nodes {
		b.Node(&n)
	}
	return b
}

// sketch is a map drawn in text. Each letter is a node, whose id is its code. A character is 100 m wide and tall.
type sketch struct {
	extract
	points map[rune]geo.Point
}

// draw takes ways as "abc highway=primary". A way with no highway or route tag is a residential street.
func draw(picture string, ways ...string) *sketch { return drawAt(kampala, picture, ways...) }

func drawAt(corner geo.Point, picture string, ways ...string) *sketch {
	s := &sketch{points: map[rune]geo.Point{}}
	for row, line := range strings.Split(strings.ReplaceAll(picture, "\t", ""), "\n") {
		for column, letter := range line {
			if letter != ' ' {
				position := pbf.At(corner.Offset(-100*float64(row), 100*float64(column)))
				s.points[letter], s.nodes = position.Point(), append(s.nodes, pbf.Node{ID: int64(letter), Position: position})
			}
		}
	}
	for i, way := range ways {
		letters, tags, _ := strings.Cut(way, " ")
		if !strings.Contains(tags, "highway=") && !strings.Contains(tags, "route=") {
			tags += " highway=residential"
		}
		w := pbf.Way{ID: int64(i), Tags: tagsOf(tags)}
		for _, letter := range letters {
			w.Nodes = append(w.Nodes, int64(letter))
		}
		s.ways = append(s.ways, w)
	}
	return s
}

func (s *sketch) tag(letter rune, tags string) *sketch {
	for i := range s.nodes {
		if s.nodes[i].ID == int64(letter) {
			s.nodes[i].Tags = tagsOf(tags)
		}
	}
	return s
}

// restrict adds a restriction between ways, which are numbered from 0. A via is a node's letter or a way's number.
func (s *sketch) restrict(tags string, from, to int, via ...any) *sketch {
	r := pbf.Relation{Tags: tagsOf(tags + " type=restriction"), Members: []pbf.Member{
		{Type: pbf.WayMember, ID: int64(from), Role: "from"}, {Type: pbf.WayMember, ID: int64(to), Role: "to"},
	}}
	for _, member := range via {
		if letter, ok := member.(rune); ok {
			r.Members = append(r.Members, pbf.Member{Type: pbf.NodeMember, ID: int64(letter), Role: "via"})
		} else {
			r.Members = append(r.Members, pbf.Member{Type: pbf.WayMember, ID: int64(member.(int)), Role: "via"})
		}
	}
	s.relations = append(s.relations, r)
	return s
}

// plan takes the trip's ends as two letters.
func (s *sketch) plan(t testing.TB, ends string, by travel.Mode) (*Trip, error) {
	t.Helper()
	return s.build(t, earth).Plan(t.Context(), s.points[rune(ends[0])], s.points[rune(ends[1])], by)
}

// quickest spells the quickest path, or is empty if there is none.
func (s *sketch) quickest(t testing.TB, ends string, by travel.Mode) string {
	t.Helper()
	trip, err := s.plan(t, ends, by)
	if err != nil {
		require.ErrorIs(t, err, travel.ErrNoRoute)
		return ""
	}
	return s.spell(trip.Quickest)
}

// spell names each point of a path's line, with a dot for one that is not a node.
func (s *sketch) spell(p Path) string {
	letters := make([]rune, len(p.Line))
	for i, point := range p.Line {
		letters[i] = '.'
		for letter, at := range s.points {
			if math.Abs(at.Lat-point.Lat)+math.Abs(at.Lng-point.Lng) < 3e-7 {
				letters[i] = letter
			}
		}
	}
	return string(letters)
}
