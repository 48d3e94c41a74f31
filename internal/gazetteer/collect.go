package gazetteer

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"spotwatch/geo"
	"spotwatch/internal/live/words"
	"spotwatch/osm/pbf"
)

const (
	// outlineSamples is how many nodes of an outline are averaged to find its middle.
	outlineSamples = 4
	maxNameLength  = 255 // OpenStreetMap's own limit for a tag
)

// Collector gathers the named things in an extract. Relations refer to ways, and ways to nodes, so it must be given all
// the relations first, then the ways, and then the nodes. That keeps only the positions that it needs.
type Collector struct {
	bounds    geo.Box
	features  []feature
	outlineOf map[int64][]int         // for a way, the features whose outline it is part of
	positions map[int64]*pbf.Position // of the nodes that features refer to; nil until the node is seen
}

// feature is one named element.
type feature struct {
	names []string
	kind  Kind
	point geo.Point
	nodes []int64 // whose mean is its position, unless it is a node itself
}

// NewCollector returns a collector that keeps what lies in bounds.
func NewCollector(bounds geo.Box) *Collector {
	return &Collector{bounds: bounds, outlineOf: map[int64][]int{}, positions: map[int64]*pbf.Position{}}
}

// Relation takes a relation. Large landmarks, such as campuses and lakes, are often multipolygons.
func (c *Collector) Relation(r *pbf.Relation) {
	if r.Tags.Get("type") != "multipolygon" || c.add(r.Tags, false) == nil {
		return
	}
	for _, member := range r.Members {
		if member.Type == pbf.WayMember && member.Role != "inner" {
			c.outlineOf[member.ID] = append(c.outlineOf[member.ID], len(c.features)-1)
		}
	}
}

// Way takes a way.
func (c *Collector) Way(w *pbf.Way) {
	if len(w.Nodes) == 0 {
		return
	}
	for _, i := range c.outlineOf[w.ID] {
		c.sampleOutline(&c.features[i], w.Nodes)
	}
	if f := c.add(w.Tags, w.Tags.Get("area") != "yes"); f != nil && f.kind.isLinear() {
		c.refer(f, w.Nodes[len(w.Nodes)/2])
	} else if f != nil {
		c.sampleOutline(f, w.Nodes)
	}
}

// Node takes a node.
func (c *Collector) Node(n *pbf.Node) {
	if _, wanted := c.positions[n.ID]; wanted {
		c.positions[n.ID] = new(n.Position)
	}
	if len(n.Tags) > 0 && c.bounds.Contains(n.Point()) {
		if f := c.add(n.Tags, false); f != nil {
			f.point, f.nodes = n.Point(), nil
		}
	}
}

// add returns the new feature, or nil if the tags describe nothing worth finding.
func (c *Collector) add(tags pbf.Tags, isLine bool) *feature {
	names := namesOf(tags, isLine && tags.Get("highway") != "")
	if names == nil {
		return nil
	}
	kind := kindOf(tags, isLine)
	if kind == noKind {
		return nil
	}
	c.features = append(c.features, feature{names: names, kind: kind, nodes: []int64{}})
	return &c.features[len(c.features)-1]
}

func (c *Collector) sampleOutline(f *feature, nodes []int64) {
	for i := range outlineSamples {
		c.refer(f, nodes[i*len(nodes)/outlineSamples])
	}
}

func (c *Collector) refer(f *feature, node int64) {
	f.nodes = append(f.nodes, node)
	c.positions[node] = nil
}

// located returns the features in bounds, each with its position. An extract may lack the nodes beyond its edge.
func (c *Collector) located() []feature {
	var features []feature
	for _, f := range c.features {
		var points []geo.Point
		for _, node := range f.nodes {
			if position := c.positions[node]; position != nil {
				points = append(points, position.Point())
			}
		}
		if points != nil {
			f.point = pbf.At(mean(points)).Point() // rounded as a node is
		}
		if f.nodes == nil || points != nil && c.bounds.Contains(f.point) {
			features = append(features, f)
		}
	}
	return features
}

func mean(points []geo.Point) (middle geo.Point) {
	for _, p := range points {
		middle.Lat += p.Lat / float64(len(points))
		middle.Lng += p.Lng / float64(len(points))
	}
	return middle
}

// nameKey matches name, old_name, name:lg, alt_name:zh-Hant and the like, but not name:etymology.
var nameKey = regexp.MustCompile(`^(?:(?:alt|old|official|short|loc|int|nat|reg)_)?name(?:_\d|:[a-z]{2,3}(?:[-_][\w-]+)?)?$`)

// namesOf lists an element's names, its usual one first. A road is also known by its number.
func namesOf(tags pbf.Tags, isRoad bool) []string {
	var names []string
	for _, tag := range tags {
		if tag.Key != "name" && (tag.Key != "ref" || !isRoad) && (!strings.Contains(tag.Key, "name") || !nameKey.MatchString(tag.Key)) {
			continue
		}
		at := len(names)
		if tag.Key == "name" {
			at = 0
		}
		for name := range strings.SplitSeq(tag.Value, ";") {
			if name = words.Clean(name); name != "" && utf8.RuneCountInString(name) <= maxNameLength {
				names = slices.Insert(names, at, name)
				at++
			}
		}
	}
	return names
}
