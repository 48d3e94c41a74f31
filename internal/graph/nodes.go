package graph

import (
	"slices"

	"spotwatch/geo"
	"spotwatch/osm/pbf"
)

// A node's flags are these, and the modes that it bars.
const (
	shared  = 1 << (modeCount + iota) // ways pass it more than once
	located                           // it was in the extract, and within bounds
)

// nodeTable holds the nodes of the roads while a graph is built. Sorted arrays take a third of the memory of a map.
type nodeTable struct {
	ids       []int64
	positions []pbf.Position
	flags     []uint8
}

// newNodeTable takes over a list that has a node's id once for each time that a way passes it.
func newNodeTable(ids []int64) *nodeTable {
	slices.Sort(ids)
	t := &nodeTable{ids: ids[:0], flags: make([]uint8, 0, len(ids))}
	for _, id := range ids {
		if last := len(t.ids) - 1; last >= 0 && t.ids[last] == id {
			t.flags[last] |= shared
		} else {
			t.ids, t.flags = append(t.ids, id), append(t.flags, 0)
		}
	}
	t.positions = make([]pbf.Position, len(t.ids))
	return t
}

func (t *nodeTable) find(id int64) (index uint32, ok bool) {
	i, ok := slices.BinarySearch(t.ids, id)
	return uint32(i), ok
}

func (t *nodeTable) point(index uint32) geo.Point { return t.positions[index].Point() }

func (t *nodeTable) locate(n *pbf.Node) {
	if i, ok := t.find(n.ID); ok {
		t.positions[i] = n.Position
		t.flags[i] |= located | barredModes(n.Tags)
	}
}
