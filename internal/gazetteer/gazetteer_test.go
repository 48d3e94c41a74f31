package gazetteer_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/demo"
	"spotwatch/internal/gazetteer"
	"spotwatch/internal/spot"
	"spotwatch/osm/pbf"
)

// at is the point that many kilometres north and east of the city's middle.
func at(north, east float64) geo.Point {
	return pbf.At(geo.Point{Lat: 0.32, Lng: 32.58}.Offset(1000*north, 1000*east)).Point()
}

// extract is a small map, written by its tags, as in "place=city|name=Kampala".
type extract struct {
	nodes     []pbf.Node
	ways      []pbf.Way
	relations []pbf.Relation
}

func tagsOf(text string) (tags pbf.Tags) {
	for pair := range strings.SplitSeq(text, "|") {
		if key, value, ok := strings.Cut(pair, "="); ok {
			tags = append(tags, pbf.Tag{Key: key, Value: value})
		}
	}
	return tags
}

func (e *extract) node(tags string, p geo.Point) int64 {
	e.nodes = append(e.nodes, pbf.Node{ID: int64(len(e.nodes)), Position: pbf.At(p), Tags: tagsOf(tags)})
	return int64(len(e.nodes) - 1)
}

func (e *extract) way(tags string, points ...geo.Point) int64 {
	way := pbf.Way{ID: int64(len(e.ways)), Tags: tagsOf(tags)}
	for _, p := range points {
		way.Nodes = append(way.Nodes, e.node("", p))
	}
	e.ways = append(e.ways, way)
	return way.ID
}

func (e *extract) gazetteer() *gazetteer.Gazetteer {
	c := gazetteer.NewCollector(spot.Uganda().Bounds)
	for _, r := range e.relations {
		c.Relation(&r)
	}
	for _, w := range e.ways {
		c.Way(&w)
	}
	for _, n := range e.nodes {
		c.Node(&n)
	}
	places := c.Places()
	gazetteer.Describe(places, func(p geo.Point) string {
		if geo.Distance(p, at(0, 4)) < 200 {
			return "Jinja Road"
		}
		return ""
	})
	return gazetteer.New(places)
}

func uganda() *gazetteer.Gazetteer {
	var e extract
	e.node("shop=clothes|name=Gulu", at(0, 0.1))
	e.node("place=city|name:ru=Кампала|name=Kampala|name:etymology=Impala", at(0, 0))
	e.node("place=suburb|name=Kalerwe|alt_name=Kaleerwe;Kubbiri", at(3, 0))
	e.node("place=suburb|name=Nakawa", at(0, 4))
	e.way("place=suburb|name=Nakawa", at(-1, 3), at(1, 3), at(1, 6), at(-1, 6), at(-1, 3))
	e.node("place=town|name=Gulu", at(270, -30))
	e.node("place=town|name=Jinja", at(12, 70))
	e.node("place=village|name=Bukasa", at(250, -30))
	e.node("place=village|name=Bukasa", at(20, 80))
	e.node("place=town|name=Ka", at(100, 100))
	e.node("military=barracks|name=Mbuya Barracks", at(0, 5))
	e.node("place=town|name=Kigali", geo.Point{Lat: -1.95, Lng: 30.06})
	for _, east := range []float64{0.2, 0.6, 3.6, 4, 4.4, 68} {
		e.way("highway=trunk|name=Jinja Road|ref=A109", at(0, east-0.1), at(0, east), at(0, east+0.1))
	}
	e.way("highway=residential|name=Jinja Rd", at(0, 4.6), at(0, 4.7))
	e.way("highway=proposed|name=Dream Expressway", at(1, 1), at(2, 2))
	e.way("power=line|name=Owen Falls line", at(1, 1), at(2, 2))
	e.node("amenity=marketplace|name=Kalerwe Market", at(3, 0.1))
	e.way("building=yes|name=Kalerwe market", at(3.1, 0.1), at(3.1, 0.2), at(3.2, 0.2), at(3.1, 0.1))
	e.node("amenity=fuel|name=Shell", at(0, 4.1))
	e.node("amenity=fuel|name=Shell", at(3, 0.5))
	e.node("amenity=fuel|name=Shell", at(3, -0.5))
	e.node("amenity=bank|name=K.C.C.A.\x00 SACCO", at(0.5, 0))
	campus := e.way("", at(1, -2), at(1, -1), at(2, -1), at(2, -2), at(1, -2))
	e.relations = append(e.relations, pbf.Relation{
		Tags:    tagsOf("type=multipolygon|amenity=university|name=Makerere University|short_name=MAK"),
		Members: []pbf.Member{{Type: pbf.WayMember, ID: campus, Role: "outer"}, {Type: pbf.WayMember, ID: 999, Role: "outer"}},
	})
	return e.gazetteer()
}

func describe(places []*gazetteer.Place) string {
	var lines []string
	for _, p := range places {
		lines = append(lines, fmt.Sprintf("%s [%s]", p.Names[0], p.Detail))
	}
	return strings.Join(lines, " | ")
}

func TestWhatASearchFinds(t *testing.T) {
	g := uganda()
	for _, c := range []struct {
		name, text string
		near       *geo.Point
		want       string
	}{
		{name: "only names match, and not all that lies in the city", text: "kampala", want: "Kampala []"},
		{name: "a name in another language", text: "кампала", want: "Kampala []"},
		{name: "another name", text: "kubbiri", want: "Kalerwe [Kampala]"},
		{name: "a note about a name is none", text: "impala"},
		{name: "a prefix", text: "kale", want: "Kalerwe [Kampala] | Kalerwe Market [Kalerwe, Kampala]"},
		{name: "two letters must be a whole name", text: "ka", want: "Ka []"},
		{name: "a barracks", text: "mbuya", want: "Mbuya Barracks [Nakawa, Kampala]"},
		{name: "a typo", text: "nakwa", want: "Nakawa [Kampala]"},
		{name: "a name and its town", text: "kalerwe kampala", want: "Kalerwe [Kampala] | Kalerwe Market [Kalerwe, Kampala] | Kampala []"},
		{name: "a town before its namesake shop", text: "gulu", near: new(at(0, 0)), want: "Gulu [] | Gulu [Kampala]"},
		{name: "a road once for each settlement", text: "jinja rd", near: new(at(0, 5)),
			want: "Jinja Road [Nakawa, Kampala] | Jinja Road [Kampala] | Jinja Road [Jinja] | Jinja []"},
		{name: "a road's number", text: "a109", near: new(at(0, 99)), want: "Jinja Road [Jinja] | Jinja Road [Nakawa, Kampala] | Jinja Road [Kampala]"},
		{name: "the nearer namesake", text: "bukasa", near: new(at(0, 0)), want: "Bukasa [Jinja] | Bukasa [Gulu]"},
		{name: "the other nearer namesake", text: "bukasa", near: new(at(300, 0)), want: "Bukasa [Gulu] | Bukasa [Jinja]"},
		{name: "namesakes in one suburb", text: "shell", near: new(at(3, 1)),
			want: "Shell [Kalerwe, Kampala (0.347, 32.584)] | Shell [Kalerwe, Kampala (0.347, 32.576)] | Shell [Jinja Road, Nakawa, Kampala]"},
		{name: "initials", text: "kcca", want: "K.C.C.A. SACCO [Kampala]"},
		{name: "a multipolygon", text: "makerere", want: "Makerere University [Kampala]"},
		{name: "outside the region", text: "kigali"},
		{name: "a road that is not built", text: "dream"},
		{name: "a power line", text: "owen"},
	} {
		assert.Equal(t, c.want, describe(g.Search(c.text, c.near, 8)), c.name)
	}
}

func TestWherePlacesAre(t *testing.T) {
	g := uganda()
	for text, want := range map[string]geo.Point{"nakawa": at(0, 4), "makerere": at(1.5, -1.5), "kalerwe market": at(3, 0.1)} {
		assert.Less(t, geo.Distance(want, g.Search(text, nil, 1)[0].Point), 1.0, text)
	}
	for p, want := range map[geo.Point]string{
		at(0, 0): "Kampala", at(2.6, 0.3): "Kalerwe", at(-8, 0): "Kampala", at(251, -30): "Bukasa", at(100, 0): "",
	} {
		assert.Equal(t, want, g.Area(p))
	}
}

func TestWhatReachesOverTheEdgeIsPlacedByItsPartInside(t *testing.T) {
	var e extract
	inside, edge := geo.Point{Lat: -1.5, Lng: 32}, geo.Point{Lat: -1.59, Lng: 32.2}
	abroad := func(east float64) geo.Point { return geo.Point{Lat: -2, Lng: 32 + east} }
	e.way("highway=trunk|name=Mutukula Road", inside, edge, abroad(0), abroad(0.1), abroad(0.2), abroad(0.3), abroad(0.4))
	e.way("highway=track|name=Corner Lane", abroad(0), edge, abroad(0.1), abroad(0.2), abroad(0.3), abroad(0.4), abroad(0.5))
	e.way("natural=water|name=Nalubaale", inside, edge, abroad(0.3), abroad(0), inside)
	e.way("highway=trunk|name=Bukoba Road", abroad(0), abroad(0.1))
	g := e.gazetteer()
	for text, want := range map[string]geo.Point{"mutukula": edge, "corner": edge, "nalubaale": {Lat: -1.545, Lng: 32.1}} {
		found := g.Search(text, nil, 1)
		require.Len(t, found, 1, text)
		assert.Equal(t, want, found[0].Point, text)
	}
	assert.Empty(t, g.Search("bukoba", nil, 1))
}

func TestNeighbourhoodsMappedOnlyAsBoundaries(t *testing.T) {
	var e extract
	e.node("place=city|name=Kampala", at(0, 0))
	e.node("place=neighbourhood|name=Katwe", at(0.2, 6.2))
	for i, tags := range []string{
		"place=suburb|name=Kololo", "admin_level=10|name=Kisenyi", "admin_level=10|name=Katwe", "admin_level=8|place=city|name=Kampala",
	} {
		east := 3 * float64(i)
		outline := e.way("boundary=administrative|admin_level=10|name=Border", at(0, east), at(0, east+1), at(1, east+1), at(1, east), at(0, east))
		e.relations = append(e.relations, pbf.Relation{
			Tags: tagsOf("type=boundary|boundary=administrative|" + tags), Members: []pbf.Member{{Type: pbf.WayMember, ID: outline, Role: "outer"}},
		})
	}
	g := e.gazetteer()
	for text, want := range map[string]geo.Point{"kololo": at(0.5, 0.5), "kisenyi": at(0.5, 3.5), "katwe": at(0.2, 6.2), "kampala": at(0, 0)} {
		found := g.Search(text, nil, 8)
		require.Len(t, found, 1, text)
		assert.Less(t, geo.Distance(want, found[0].Point), 1.0, text)
	}
	assert.Equal(t, "Kisenyi", g.Area(at(0.4, 3.4)))
	assert.Empty(t, g.Search("border", nil, 8))
}

func TestTheNearestOfManyNamesakesIsFound(t *testing.T) {
	var e extract
	for i := range 500 {
		e.node("amenity=school|name=St Mary's School", at(float64(i%25*10), float64(i/25*10)))
	}
	e.node("amenity=school|name=St Mark's", at(300, 0))
	g := e.gazetteer()
	for _, p := range []geo.Point{at(0, 0), at(120, 70), at(240, 190)} {
		found := g.Search("saint mary", &p, 8)
		require.Len(t, found, 8)
		assert.Equal(t, p, found[0].Point)
	}
}

func TestOneRoadDoesNotFillTheList(t *testing.T) {
	var e extract
	for i := range 12 {
		e.way("highway=trunk|name=Masaka Road", at(0, float64(-5*i)), at(0.1, float64(-5*i)))
	}
	e.node("shop=books|name=Masaka Bookshop", at(1, 1))
	g := e.gazetteer()
	assert.Contains(t, describe(g.Search("masak", nil, 8)), "Bookshop")
	assert.NotContains(t, describe(g.Search("masaka road", nil, 8)), "Bookshop")
}

// BenchmarkSearch searches 100,000 names, each time near some point.
func BenchmarkSearch(b *testing.B) {
	spots, random := demo.Spots(1, 100_000, spot.Uganda(), time.Now()), rand.New(rand.NewPCG(1, 2))
	places := make([]gazetteer.Place, len(spots))
	for i, s := range spots {
		places[i] = gazetteer.Place{Names: []string{s.Title}, Kind: gazetteer.Road, Point: s.Point(), Within: s.Area}
	}
	g := gazetteer.New(places)
	for _, kind := range demo.QueryKinds {
		queries := kind.Queries(1, 10_000, spots)
		b.Run(kind.Name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				g.Search(queries[i%len(queries)], &places[random.IntN(len(places))].Point, 8)
			}
		})
	}
}
