package gazetteer

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"spotwatch/geo"
	"spotwatch/internal/live/words"
	"spotwatch/osm/pbf"
)

const maxNameLength = 255 // OpenStreetMap's own limit for a tag

// Collector gathers the named things in an extract. Relations refer to ways, and ways to nodes, so it must be given all
// the relations first, then the ways, and then the nodes. It then need keep no node but those that place a feature.
type Collector struct {
	bounds    geo.Box
	features  []feature
	outlineOf map[int64][]int32 // for a way, the features whose outline it is part of
	refs      []nodeRef         // sorted by node once the first node has come
	sorted    bool
}

// feature is one named element. Only its nodes within bounds place it, since a road or a lake may reach far beyond.
type feature struct {
	names   []string
	kind    Kind
	element pbf.MemberType
	// box holds a node itself, the nodes of an outline, or the one node of a line that is nearest to its middle.
	box        geo.Box
	fromMiddle int32 // how many nodes that one is from the middle
}

func (f *feature) point() geo.Point { return f.box.Center().Rounded(7) }

// nodeRef is a node of a feature's way, so many nodes from that way's middle.
type nodeRef struct {
	node                int64
	feature, fromMiddle int32
}

// NewCollector returns a collector that keeps what lies in bounds.
func NewCollector(bounds geo.Box) *Collector {
	return &Collector{bounds: bounds, outlineOf: map[int64][]int32{}}
}

// Relation takes a relation. Campuses and lakes are often multipolygons, and neighbourhoods often boundaries.
func (c *Collector) Relation(r *pbf.Relation) {
	feature, ok := c.add(pbf.RelationMember, r.Tags, kindOfRelation(r.Tags))
	for _, member := range r.Members {
		if ok && member.Type == pbf.WayMember && member.Role != "inner" {
			c.outlineOf[member.ID] = append(c.outlineOf[member.ID], feature)
		}
	}
}

// Way takes a way.
func (c *Collector) Way(w *pbf.Way) {
	features := c.outlineOf[w.ID]
	if feature, ok := c.add(pbf.WayMember, w.Tags, kindOf(w.Tags, w.Tags.Get("area") != "yes")); ok {
		features = append(features, feature)
	}
	for _, feature := range features {
		for i, node := range w.Nodes {
			middle := len(w.Nodes) / 2
			c.refs = append(c.refs, nodeRef{node, feature, int32(max(i-middle, middle-i))})
		}
	}
}

// Node takes a node.
func (c *Collector) Node(n *pbf.Node) {
	if !c.sorted {
		slices.SortFunc(c.refs, func(a, b nodeRef) int { return cmp.Compare(a.node, b.node) })
		c.sorted = true
	}
	p := n.Point()
	if !c.bounds.Contains(p) {
		return
	}
	i := sort.Search(len(c.refs), func(i int) bool { return c.refs[i].node >= n.ID })
	for ; i < len(c.refs) && c.refs[i].node == n.ID; i++ {
		switch f := &c.features[c.refs[i].feature]; {
		case !f.kind.isLinear():
			f.box = f.box.With(p)
		case c.refs[i].fromMiddle < f.fromMiddle:
			f.box, f.fromMiddle = geo.EmptyBox.With(p), c.refs[i].fromMiddle
		}
	}
	if feature, ok := c.add(pbf.NodeMember, n.Tags, kindOf(n.Tags, false)); ok {
		c.features[feature].box = geo.EmptyBox.With(p)
	}
}

// add returns the index of the new feature. ok is false if the tags describe nothing worth finding.
func (c *Collector) add(element pbf.MemberType, tags pbf.Tags, kind Kind) (index int32, ok bool) {
	if kind == noKind {
		return 0, false
	}
	names := namesOf(tags, kind == MainRoad || kind == Road)
	if names != nil {
		c.features = append(c.features, feature{names: names, kind: kind, element: element, box: geo.EmptyBox, fromMiddle: math.MaxInt32})
	}
	return int32(len(c.features) - 1), names != nil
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
