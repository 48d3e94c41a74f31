package words

import (
	"math/bits"
	"slices"
)

// blockSize is how many members of a bitset one machine word holds. A search tests that many documents at once.
const blockSize = 64

type bitset []uint64

func (s bitset) has(i uint32) bool {
	return int(i/blockSize) < len(s) && s[i/blockSize]&(1<<(i%blockSize)) != 0
}
func (s bitset) add(i uint32)    { s[i/blockSize] |= 1 << (i % blockSize) }
func (s bitset) remove(i uint32) { s[i/blockSize] &^= 1 << (i % blockSize) }

// grownFor returns s with room for i.
func (s bitset) grownFor(i uint32) bitset {
	return append(s, make(bitset, max(0, int(i/blockSize)+1-len(s)))...)
}

// inAll returns the members of one block that are in every set.
func inAll(sets []bitset, block int) uint64 {
	members := ^uint64(0)
	for _, set := range sets {
		members &= set[block]
	}
	return members
}

// inAllButOne returns the members of one block that at most one of the sets lacks.
func inAllButOne(sets []bitset, block int) uint64 {
	var lackedOnce, lackedTwice uint64
	for _, set := range sets {
		lackedTwice |= lackedOnce &^ set[block]
		lackedOnce |= ^set[block]
	}
	return ^lackedTwice
}

// takeLast removes the highest of a block's members, and returns its number in the whole set.
func takeLast(members *uint64, block int) uint32 {
	bit := bits.Len64(*members) - 1
	*members &^= 1 << bit
	return uint32(block*blockSize + bit)
}

// postings is a posting list: the slots of the documents that hold a word. It turns into a bitset when it grows long.
type postings struct {
	list  []uint32
	dense *bitset // a pointer, since most words have none and a slice takes three times the room
}

func (p *postings) empty() bool { return len(p.list) == 0 && p.dense == nil }

// add ignores a repeat of the slot added last. blocks is the size of the index.
func (p *postings) add(slot uint32, blocks int) {
	const minDense = 64
	switch {
	case p.dense != nil:
		*p.dense = p.dense.grownFor(slot)
		p.dense.add(slot)
	case len(p.list) > 0 && p.list[len(p.list)-1] == slot:
	case len(p.list) < max(minDense, blocks):
		p.list = append(p.list, slot)
	default:
		p.list = append(p.list, slot)
		set := make(bitset, blocks)
		p.addTo(set)
		*p = postings{dense: &set}
	}
}

func (p *postings) remove(slot uint32) {
	if i := slices.Index(p.list, slot); i >= 0 {
		p.list = slices.Delete(p.list, i, i+1)
	}
	if p.dense != nil && p.dense.has(slot) {
		p.dense.remove(slot)
		if !slices.ContainsFunc(*p.dense, func(block uint64) bool { return block != 0 }) {
			p.dense = nil
		}
	}
}

func (p *postings) addTo(set bitset) {
	for _, slot := range p.list {
		set.add(slot)
	}
	if p.dense != nil {
		set = set[:len(*p.dense)]
		for i, block := range *p.dense {
			set[i] |= block
		}
	}
}
