package graph

import (
	"slices"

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
	cursor    int // where the last search ended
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

// find returns a node's index. Ids mostly come in order, so it looks beside the last one first.
func (t *nodeTable) find(id int64) (index uint32, ok bool) {
	if next := t.cursor + 1; next < len(t.ids) && t.ids[t.cursor] < id && id <= t.ids[next] {
		if t.ids[next] != id {
			return 0, false
		}
		t.cursor = next
		return uint32(next), true
	}
	at, ok := slices.BinarySearch(t.ids, id)
	if t.cursor = at; !ok {
		t.cursor = max(at-1, 0)
	}
	return uint32(at), ok
}

func (t *nodeTable) locate(n *pbf.Node) {
	if i, ok := t.find(n.ID); ok {
		t.positions[i] = n.Position
		t.flags[i] |= located | barredModes(n.Tags)
	}
}
