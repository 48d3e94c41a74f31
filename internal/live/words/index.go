// Package words is an inverted index in memory, for finding spots and places by their text. score.go defines how well a
// document matches a query. The other files get the same answer without reading every document.
package words

import (
	"cmp"
	"slices"
	"strings"
)

// Doc is the part of a spot or a place that search reads.
type Doc struct {
	ID                       int64
	Title, Area, Description string
	Category                 string // an id: see [Index.SetLabels]
	Severity                 int
}

// Index finds documents, of which it keeps only the words and the ids. Searches may run together, but any change must run alone.
type Index struct {
	vocabulary vocabulary
	byCategory map[string]*postings
	labels     map[string][]string // the words of each category's labels

	slotOf map[int64]uint32
	ids    []int64  // by slot
	names  []string // by slot: see joinName

	// A block of slots holds one severity and, mostly, neighbouring ids. A search visits the blocks from the highest
	// rank down, and stops at the first that cannot improve its reply.
	maxRanks     []rank // by block
	blocksByRank []int
	free         map[int][]uint32 // by severity
}

// rank orders documents that score the same.
type rank struct {
	severity int
	id       int64
}

// New returns an empty index, with room for that many documents. Searches are quickest if they are added by rising id.
func New(capacity int) *Index {
	slots := capacity + capacity/16
	return &Index{
		vocabulary: vocabulary{byText: map[string]*word{}, prefixes: map[string]*word{}},
		byCategory: map[string]*postings{},
		slotOf:     make(map[int64]uint32, capacity),
		ids:        make([]int64, 0, slots),
		names:      make([]string, 0, slots),
		free:       map[int][]uint32{},
	}
}

// SetLabels takes the labels of each category, in any languages. Their words, and those of its id, then find its documents.
func (x *Index) SetLabels(labels map[string][]string) {
	x.labels = make(map[string][]string, len(labels))
	for id, texts := range labels {
		eachWord(strings.ReplaceAll(id, "_", " ")+" "+strings.Join(texts, " "), func(word string) {
			if !stopWords[word] && !slices.Contains(x.labels[id], word) {
				x.labels[id] = append(x.labels[id], word)
			}
		})
	}
}

// Add indexes a document whose id is not in use.
func (x *Index) Add(doc Doc) {
	slot := x.takeSlot(doc.Severity)
	x.slotOf[doc.ID], x.ids[slot], x.names[slot] = slot, doc.ID, joinName(doc)
	x.raiseRank(int(slot/blockSize), doc.ID)
	doc.eachWord(func(text string, f field) { x.vocabulary.add(text, f, slot, len(x.maxRanks)) })
	if x.byCategory[doc.Category] == nil {
		x.byCategory[doc.Category] = &postings{}
	}
	x.byCategory[doc.Category].add(slot, len(x.maxRanks))
}

// Remove forgets a document, which must be just as it was added.
func (x *Index) Remove(doc Doc) {
	slot := x.slotOf[doc.ID]
	doc.eachWord(func(text string, f field) { x.vocabulary.remove(text, f, slot) })
	x.byCategory[doc.Category].remove(slot)
	delete(x.slotOf, doc.ID)
	x.names[slot] = ""
	x.free[doc.Severity] = append(x.free[doc.Severity], slot)
}

func (x *Index) takeSlot(severity int) uint32 {
	if len(x.free[severity]) == 0 {
		for i := range blockSize {
			x.free[severity] = append(x.free[severity], uint32(len(x.ids)+i))
		}
		x.ids = append(x.ids, make([]int64, blockSize)...)
		x.names = append(x.names, make([]string, blockSize)...)
		x.maxRanks = append(x.maxRanks, rank{severity: severity})
	}
	slot := x.free[severity][0]
	x.free[severity] = x.free[severity][1:]
	return slot
}

// raiseRank notes that block holds id, and moves it to its place in blocksByRank.
func (x *Index) raiseRank(block int, id int64) {
	x.maxRanks[block].id = max(x.maxRanks[block].id, id)
	if at := slices.Index(x.blocksByRank, block); at >= 0 {
		x.blocksByRank = slices.Delete(x.blocksByRank, at, at+1)
	}
	at, _ := slices.BinarySearchFunc(x.blocksByRank, block, func(a, b int) int {
		return cmp.Or(x.maxRanks[b].severity-x.maxRanks[a].severity, cmp.Compare(x.maxRanks[b].id, x.maxRanks[a].id))
	})
	x.blocksByRank = slices.Insert(x.blocksByRank, at, block)
}

func (d Doc) eachWord(visit func(text string, f field)) {
	for text := range split(d.Title) {
		visit(text, firstWord)
		break
	}
	eachWord(d.Title, func(text string) { visit(text, name) })
	eachWord(d.Area, func(text string) { visit(text, name) })
	eachWord(d.Description, func(text string) { visit(text, description) })
}

// eachWord visits every word under which text is indexed. A doubled word, such as boda boda, is also indexed as one.
func eachWord(text string, visit func(word string)) {
	var previous string
	for word, elided := range split(text) {
		if visit(word); elided != "" {
			visit(elided)
		}
		if word == previous && len(word) >= minDoubled {
			visit(word + word)
		}
		previous = word
	}
}
