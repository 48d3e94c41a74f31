package words

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// field is where in a document a word stands.
type field int

const (
	firstWord field = iota // the title's first word, which is in the name too
	name
	description
	fieldCount
)

// word is a word, or a short prefix, and the documents that hold it.
type word struct {
	text   string
	number uint32
	in     [fieldCount]postings
}

func (w *word) unused() bool { return w.in[name].empty() && w.in[description].empty() }

const (
	// shortPrefix is the length up to which a prefix has postings of its own: it starts too many words to visit.
	shortPrefix = 3

	gramBits = 9 // each bit more doubles the 64 bytes that a word takes in the n-gram index
)

// vocabulary is every word in use. A trie finds words by their start, or despite typos. An n-gram index finds them by
// their middle: each run of two or three letters is hashed to a bitset of the words that have it.
type vocabulary struct {
	byText   map[string]*word
	prefixes map[string]*word // of the words of names
	trie     trie
	byNumber []*word // nil where free
	free     []uint32
	grams    [1 << gramBits]bitset
}

// add records that the document in slot holds text. blocks is the size of the index.
func (v *vocabulary) add(text string, f field, slot uint32, blocks int) {
	w := v.byText[text]
	if w == nil {
		w = v.addWord(text)
	}
	w.in[f].add(slot, blocks)
	if f == description {
		return
	}
	for start := range shortPrefixes(w.text) {
		p := v.prefixes[start]
		if p == nil {
			p = &word{text: start}
			v.prefixes[start] = p
		}
		p.in[f].add(slot, blocks)
	}
}

// remove undoes add. It may be repeated.
func (v *vocabulary) remove(text string, f field, slot uint32) {
	if w := v.byText[text]; w != nil {
		if w.in[f].remove(slot); w.unused() {
			v.removeWord(w)
		}
	}
	if f == description {
		return
	}
	for start := range shortPrefixes(text) {
		if p := v.prefixes[start]; p != nil {
			if p.in[f].remove(slot); p.unused() {
				delete(v.prefixes, start)
			}
		}
	}
}

func shortPrefixes(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		rest := text
		for i := 0; i < shortPrefix && rest != ""; i++ {
			if _, rest = cutRune(rest); !yield(text[:len(text)-len(rest)]) {
				return
			}
		}
	}
}

func (v *vocabulary) addWord(text string) *word {
	w := &word{text: strings.Clone(text), number: uint32(len(v.byNumber))} // a substring would keep the whole text in memory
	if len(v.free) > 0 {
		w.number, v.free = v.free[0], v.free[1:]
	} else if v.byNumber = append(v.byNumber, nil); w.number%blockSize == 0 {
		for i := range v.grams {
			v.grams[i] = append(v.grams[i], 0)
		}
	}
	v.byText[w.text], v.byNumber[w.number] = w, w
	v.trie.insert(w.text, w)
	for _, gram := range v.gramsOf(text) {
		gram.add(w.number)
	}
	return w
}

func (v *vocabulary) removeWord(w *word) {
	for _, gram := range v.gramsOf(w.text) {
		gram.remove(w.number)
	}
	v.trie.remove(w.text)
	delete(v.byText, w.text)
	v.byNumber[w.number] = nil
	v.free = append(v.free, w.number)
}

// gramsOf returns the bitsets for the runs of three letters in text, and then for those of two.
func (v *vocabulary) gramsOf(text string) []bitset {
	const goldenRatio = 0x9E3779B97F4A7C15
	letters, grams := []rune(text), make([]bitset, 0, 2*len(text))
	for _, n := range []int{3, 2} {
		for start := 0; start+n <= len(letters); start++ {
			var hash uint64
			for _, letter := range letters[start : start+n] {
				hash = (hash ^ hash>>32 ^ uint64(letter)) * goldenRatio
			}
			grams = append(grams, v.grams[hash>>(64-gramBits)])
		}
	}
	return grams
}

// containing returns the words that contain text, which has two characters or more.
func (v *vocabulary) containing(text string) []*word {
	grams := v.gramsOf(text)
	first, second := grams[0], grams[min(1, len(grams)-1)]
	var words []*word
	for block := range first {
		if first[block]&second[block] == 0 { // as for most blocks
			continue
		}
		for members := inAll(grams, block); members != 0; {
			if w := v.byNumber[takeLast(&members, block)]; strings.Contains(w.text, text) {
				words = append(words, w)
			}
		}
	}
	return words
}

// resembling returns the words that t could be a typo for.
func (v *vocabulary) resembling(t *term) []*word {
	root := cursor{node: &v.trie}
	words := root.appendSimilar(nil, t.text, 1, t.length >= minUnfinishedTypo)
	if t.maxTypos == 2 {
		first, rest := cutRune(t.text)
		words = root.follow(string(first)).appendSimilar(words, rest, 2, false)
	}
	slices.SortFunc(words, func(a, b *word) int { return cmp.Compare(a.number, b.number) })
	return slices.Compact(words)
}

// starting returns the words that start with text. A short prefix stands for all of its words, in names only.
func (v *vocabulary) starting(text string) []*word {
	if p := v.prefixes[text]; p != nil {
		return []*word{p}
	}
	if at := (cursor{node: &v.trie}).follow(text); at.node != nil && utf8.RuneCountInString(text) > shortPrefix {
		return at.node.appendAll(nil)
	}
	return nil
}

// find returns those of texts that are in use.
func (v *vocabulary) find(texts ...string) []*word {
	var words []*word
	for _, text := range texts {
		if w := v.byText[text]; w != nil {
			words = append(words, w)
		}
	}
	return words
}
