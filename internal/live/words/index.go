// Package words is an inverted index in memory, for finding spots and places by their text. score.go defines how well a
// document matches a query. The other files get the same answer without reading every document.
package words

import (
	"cmp"
	"slices"
)

// Doc is the part of a spot that search reads.
type Doc struct {
	ID                       int64
	Title, Area, Description string
	Severity                 int
}

// Index holds documents for searching. Searches may run together, but Put and Remove must run alone.
type Index struct {
	vocabulary vocabulary
	slotOf     map[int64]uint32
	docs       []Doc    // by slot
	names      []string // by slot: see joinName

	// A block of slots holds one severity and, mostly, neighbouring ids. Its highest rank lets a search that has enough
	// hits skip the whole block.
	maxRanks []rank
	free     map[int][]uint32 // by severity
}

// rank orders documents that score the same.
type rank struct {
	severity int
	id       int64
}

// New returns an empty index.
func New() *Index { return Build(nil) }

// Build indexes docs, whose ids must differ.
func Build(docs []Doc) *Index {
	x := &Index{
		vocabulary: vocabulary{byText: map[string]*word{}, prefixes: map[string]*word{}},
		slotOf:     make(map[int64]uint32, len(docs)),
		docs:       make([]Doc, 0, len(docs)+len(docs)/16),
		names:      make([]string, 0, len(docs)+len(docs)/16),
		free:       map[int][]uint32{},
	}
	docs = slices.Clone(docs)
	slices.SortFunc(docs, func(a, b Doc) int { return cmp.Compare(a.ID, b.ID) })
	for _, doc := range docs {
		x.Put(doc)
	}
	return x
}

// Put adds doc, or replaces the one with its id. If nothing changed, it costs one comparison.
func (x *Index) Put(doc Doc) {
	if slot, ok := x.slotOf[doc.ID]; ok && x.docs[slot] == doc {
		x.docs[slot] = doc // share the caller's strings, so that the old ones can be freed
		return
	}
	x.Remove(doc.ID)

	slot := x.takeSlot(doc.Severity)
	x.slotOf[doc.ID], x.docs[slot], x.names[slot] = slot, doc, joinName(doc)
	maxRank := &x.maxRanks[slot/blockSize]
	maxRank.id = max(maxRank.id, doc.ID)
	doc.eachWord(func(text string, f field) { x.vocabulary.add(text, f, slot, len(x.maxRanks)) })
}

// Remove forgets a document, if it is there.
func (x *Index) Remove(id int64) {
	slot, ok := x.slotOf[id]
	if !ok {
		return
	}
	doc := x.docs[slot]
	doc.eachWord(func(text string, f field) { x.vocabulary.remove(text, f, slot) })
	delete(x.slotOf, id)
	x.docs[slot], x.names[slot] = Doc{}, ""
	x.free[doc.Severity] = append(x.free[doc.Severity], slot)
}

func (x *Index) takeSlot(severity int) uint32 {
	free := x.free[severity]
	if len(free) == 0 {
		free = appendBlock(free, len(x.docs))
		x.docs = append(x.docs, make([]Doc, blockSize)...)
		x.names = append(x.names, make([]string, blockSize)...)
		x.maxRanks = append(x.maxRanks, rank{severity: severity})
	}
	slot := pop(&free)
	x.free[severity] = free
	return slot
}

func (d Doc) eachWord(visit func(text string, f field)) {
	first := true
	for text := range split(d.Title) {
		if first {
			visit(text, firstWord)
			first = false
		}
		visit(text, name)
	}
	for text := range split(d.Area) {
		visit(text, name)
	}
	for text := range split(d.Description) {
		visit(text, description)
	}
}

// appendBlock adds a block of numbers to a free list, to be popped in rising order.
func appendBlock(free []uint32, first int) []uint32 {
	for i := blockSize - 1; i >= 0; i-- {
		free = append(free, uint32(first+i))
	}
	return free
}

func pop(free *[]uint32) uint32 {
	last := len(*free) - 1
	number := (*free)[last]
	*free = (*free)[:last]
	return number
}
