package words

import (
	"math/bits"
	"slices"
)

// blockSize is how many members of a bitset one machine word holds, and so how many a search handles at a stroke.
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

func (s bitset) count() int {
	n := 0
	for _, block := range s {
		n += bits.OnesCount64(block)
	}
	return n
}

// inAll returns the members of one block that are in every set.
func inAll(sets []bitset, block int) uint64 {
	members := ^uint64(0)
	for _, set := range sets {
		members &= set[block]
	}
	return members
}

// inMost returns the members of one block that at most spare of the sets lack. spare is 4 or less.
func inMost(sets []bitset, block, spare int) uint64 {
	var lack1, lack2, lack3, lack4, lack5 uint64 // the members that so many sets lack, or more
	for _, set := range sets {
		lacking := ^set[block]
		lack5 |= lack4 & lacking
		lack4 |= lack3 & lacking
		lack3 |= lack2 & lacking
		lack2 |= lack1 & lacking
		lack1 |= lacking
	}
	return ^[...]uint64{lack1, lack2, lack3, lack4, lack5}[spare]
}

// takeLast removes the highest of a block's members, and returns its number in the whole set.
func takeLast(members *uint64, block int) uint32 {
	bit := bits.Len64(*members) - 1
	*members &^= 1 << bit
	return uint32(block*blockSize + bit)
}

// postings is the slots of the documents that hold a word: a list while they are few, then a bitset.
type postings struct {
	few  []uint32
	many *countedSet
}

type countedSet struct {
	bitset
	size int
}

func (p *postings) empty() bool { return len(p.few) == 0 && p.many == nil }

// add may be repeated for one slot, until the next is added. blocks is the size of the index.
func (p *postings) add(slot uint32, blocks int) {
	const alwaysFew = 64
	switch {
	case p.many != nil:
		if !p.many.has(slot) {
			p.many.bitset = p.many.grownFor(slot)
			p.many.add(slot)
			p.many.size++
		}
	case len(p.few) > 0 && p.few[len(p.few)-1] == slot:
	case len(p.few) < max(alwaysFew, blocks):
		p.few = append(p.few, slot)
	default:
		p.few = append(p.few, slot)
		set := make(bitset, blocks)
		p.addTo(set)
		*p = postings{many: &countedSet{set, len(p.few)}}
	}
}

func (p *postings) remove(slot uint32) {
	if i := slices.Index(p.few, slot); i >= 0 {
		p.few = slices.Delete(p.few, i, i+1)
	}
	if p.many != nil && p.many.has(slot) {
		p.many.remove(slot)
		if p.many.size--; p.many.size == 0 {
			p.many = nil
		}
	}
}

func (p *postings) addTo(set bitset) {
	for _, slot := range p.few {
		set.add(slot)
	}
	if p.many != nil {
		set = set[:len(p.many.bitset)]
		for i, block := range p.many.bitset {
			set[i] |= block
		}
	}
}
