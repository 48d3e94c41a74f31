package live

import (
	"slices"

	"github.com/tidwall/btree"
)

// snapshot is the map's spots at one moment, in two orders. Once readers can see it, it never changes, so they
// need no lock however long they take. The next snapshot shares all but the few nodes that a write touches.
type snapshot struct {
	itemCodec
	byPlace *node // nil while the map is empty
	byRank  *btree.BTreeG[listItem]
}

// newSnapshot indexes items, which it reorders and does not keep.
func newSnapshot(codec itemCodec, items []item) *snapshot {
	const degree = 16 // small nodes, since a vote copies one at each level
	s := &snapshot{itemCodec: codec, byRank: btree.NewBTreeGOptions(
		func(a, b listItem) bool { return a.rank().compare(b.rank()) < 0 },
		btree.Options{Degree: degree, NoLocks: true},
	)}
	slices.SortFunc(items, compareItems)
	// Loading in order leaves every node half empty, so every other item is left to fill them afterwards.
	for i := 0; i < len(items); i += 2 {
		s.byRank.Load(items[i].listItem)
	}
	for i := 1; i < len(items); i += 2 {
		s.byRank.Set(items[i].listItem)
	}
	s.byPlace = build(items)
	return s
}

// fork returns a copy for the writer to change.
func (s *snapshot) fork() *snapshot {
	return &snapshot{itemCodec: s.itemCodec, byPlace: s.byPlace, byRank: s.byRank.Copy()}
}

// itemOf returns nil for a nil entry.
func (s *snapshot) itemOf(e *Entry) *item {
	if e == nil {
		return nil
	}
	return new(s.newItem(e))
}

// swap puts next in the place of old. Either may be nil.
func (s *snapshot) swap(old, next *item) {
	if old != nil && (next == nil || old.point != next.point || old.severity != next.severity) {
		s.byPlace = s.byPlace.without(old.key())
		s.byRank.Delete(old.listItem)
	}
	if next != nil {
		s.byPlace = s.byPlace.with(*next)
		s.byRank.Set(next.listItem)
	}
}
