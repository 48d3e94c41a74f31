package live

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"spotwatch/internal/live/tile"
)

// leafSize is the most spots in a leaf.
const leafSize = 32

// node is part of a persistent crit-bit tree whose keys are in Z-order. Each inner node splits its spots at the first
// bit in which their keys differ, so a map tile of any zoom is one subtree, or part of one leaf.
// A write copies the path to one leaf, and changes no node that a reader can see.
type node struct {
	summary
	children [2]*node // of an inner node
	items    []item   // of a leaf, best rank first
	active   atomic.Pointer[activeAggregate]
}

// key is 128 bits: those of X and Y interleaved, then those of the id, which tell apart spots at one position.
type key struct {
	tile.Position
	id int64
}

const (
	positionBits = 64
	keyBits      = 128
)

// bit returns the key's i-th bit, counting from the most significant.
func (k key) bit(i int) int {
	switch {
	case i >= positionBits:
		return int(k.id >> (keyBits - 1 - i) & 1)
	case i%2 == 0:
		return int(k.X >> (31 - i/2) & 1)
	default:
		return int(k.Y >> (31 - i/2) & 1)
	}
}

// commonBits is the number of leading bits that two keys share.
func (k key) commonBits(other key) int {
	if k.Position == other.Position {
		return positionBits + bits.LeadingZeros64(uint64(k.id^other.id))
	}
	return min(2*bits.LeadingZeros32(k.X^other.X), 2*bits.LeadingZeros32(k.Y^other.Y)+1)
}

// build makes a tree of items, which it reorders and does not keep. The tree of no items is nil.
func build(items []item) *node {
	if len(items) == 0 {
		return nil
	}
	if len(items) <= leafSize {
		return newLeaf(slices.Clone(items))
	}
	first, split := items[0].key(), keyBits
	for i := range items {
		split = min(split, first.commonBits(items[i].key()))
	}
	zeros := 0
	for i := range items {
		if items[i].key().bit(split) == 0 {
			items[zeros], items[i] = items[i], items[zeros]
			zeros++
		}
	}
	return newInner(build(items[:zeros]), build(items[zeros:]))
}

func newLeaf(items []item) *node {
	slices.SortFunc(items, compareItems)
	n := &node{summary: summarize(&items[0]), items: items}
	for i := 1; i < len(items); i++ {
		one := summarize(&items[i])
		n.add(&one)
	}
	return n
}

// newInner joins two trees, given in either order.
func newInner(a, b *node) *node {
	n := &node{summary: a.summary}
	n.add(&b.summary)
	side := a.sample.bit(n.shared)
	n.children[side], n.children[1-side] = a, b
	return n
}

func (n *node) isLeaf() bool { return n.items != nil }

// with returns a tree that has it, in the place of any item with the same key.
func (n *node) with(it item) *node {
	switch k := it.key(); {
	case n == nil:
		return newLeaf([]item{it})
	case n.isLeaf():
		items := append(n.itemsExcept(k), it)
		if len(items) <= leafSize {
			return newLeaf(items)
		}
		return build(items)
	case k.commonBits(n.sample) < n.shared:
		return newInner(n, newLeaf([]item{it}))
	default:
		side := k.bit(n.shared)
		return newInner(n.children[side].with(it), n.children[1-side])
	}
}

// without returns a tree that lacks the item with key k.
func (n *node) without(k key) *node {
	if n.isLeaf() {
		return build(n.itemsExcept(k))
	}
	side := k.bit(n.shared)
	rest, other := n.children[side].without(k), n.children[1-side]
	switch {
	case rest == nil:
		return other
	case rest.Count+other.Count <= leafSize:
		return newLeaf(slices.Concat(rest.items, other.items))
	default:
		return newInner(rest, other)
	}
}

// itemsExcept copies a leaf's items, less the one with key k, leaving room for one more.
func (n *node) itemsExcept(k key) []item {
	items := append(make([]item, 0, len(n.items)+1), n.items...)
	return slices.DeleteFunc(items, func(it item) bool { return it.key() == k })
}
