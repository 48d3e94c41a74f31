package words

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"
)

// field is where in a document a word stands.
type field int

const (
	opening field = iota // the title's first word, which is in the name too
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

	traitBits = 10
	edge      = ' ' // stands before and after a word, in its pairs
)

// vocabulary is every word in use. It finds the words that are like a term without reading them all, by their traits:
// letters, pairs and triples of letters, each hashed to a bitset of the words that have it.
type vocabulary struct {
	byText   map[string]*word
	prefixes map[string]*word // of the words of names
	byNumber []*word          // nil where free
	outlines []outline        // by number
	free     []uint32
	traits   [1 << traitBits]bitset
}

// post records that the document in slot holds text. blocks is the size of the index.
func (v *vocabulary) post(text string, f field, slot uint32, blocks int) {
	w := v.byText[text]
	if w == nil {
		w = v.learn(text)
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

// unpost undoes post. It may be repeated.
func (v *vocabulary) unpost(text string, f field, slot uint32) {
	if w := v.byText[text]; w != nil {
		if w.in[f].remove(slot); w.unused() {
			v.forget(w)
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

func (v *vocabulary) learn(text string) *word {
	if len(v.free) == 0 {
		v.free = appendBlock(v.free, len(v.byNumber))
		v.byNumber = append(v.byNumber, make([]*word, blockSize)...)
		v.outlines = append(v.outlines, make([]outline, blockSize)...)
		for i := range v.traits {
			v.traits[i] = append(v.traits[i], 0)
		}
	}
	w := &word{text: strings.Clone(text), number: pop(&v.free)} // a copy lets go of the text around the word
	v.byText[w.text], v.byNumber[w.number], v.outlines[w.number] = w, w, outlineOf(text)
	v.eachTrait(text, func(trait bitset) { trait.add(w.number) })
	return w
}

func (v *vocabulary) forget(w *word) {
	v.eachTrait(w.text, func(trait bitset) { trait.remove(w.number) })
	delete(v.byText, w.text)
	v.byNumber[w.number] = nil
	v.free = append(v.free, w.number)
}

func (v *vocabulary) eachTrait(text string, visit func(bitset)) {
	var room [64]bitset
	for _, trait := range v.triples(v.pairs(v.letters(room[:0], text), text, true), text) {
		visit(trait)
	}
}

func (v *vocabulary) trait(a, b, c rune) bitset {
	const goldenRatio = 0x9E3779B97F4A7C15
	key := (uint64(a)<<42 | uint64(b)<<21 | uint64(c)) * goldenRatio
	return v.traits[(key^key>>32)*goldenRatio>>(64-traitBits)]
}

// letters appends the traits of which a typo spoils at most one.
func (v *vocabulary) letters(traits []bitset, text string) []bitset {
	for _, r := range text {
		traits = append(traits, v.trait(r, 0, 0))
	}
	return traits
}

// pairs appends the traits of which a typo spoils at most two. They have no order, or a swap would spoil three.
func (v *vocabulary) pairs(traits []bitset, text string, finished bool) []bitset {
	last := edge
	for _, r := range text {
		traits = append(traits, v.trait(min(last, r), max(last, r), 0))
		last = r
	}
	if finished {
		traits = append(traits, v.trait(edge, last, 0))
	}
	return traits
}

func (v *vocabulary) triples(traits []bitset, text string) []bitset {
	var a, b rune
	for _, c := range text {
		if a != 0 {
			traits = append(traits, v.trait(a, b, c))
		}
		a, b = b, c
	}
	return traits
}

// sifted yields the words that keep picks from each block of their numbers.
func (v *vocabulary) sifted(keep func(block int) uint64) iter.Seq[*word] {
	return func(yield func(*word) bool) {
		for block := range len(v.byNumber) / blockSize {
			for members := keep(block); members != 0; {
				if !yield(v.byNumber[takeLast(&members, block)]) {
					return
				}
			}
		}
	}
}

// mayContain yields the words that contain text, which has three characters or more, and a few that do not.
func (v *vocabulary) mayContain(text string) iter.Seq[*word] {
	traits := v.pairs(v.triples(make([]bitset, 0, 2*len(text)), text), text, false)
	triples := utf8.RuneCountInString(text) - 2
	rare, common := traits[:min(triples, 3)], slices.Delete(traits, triples, triples+1) // without the edge
	return v.sifted(func(block int) uint64 {
		if inAll(rare, block) == 0 {
			return 0
		}
		return inAll(common, block)
	})
}

// mayResemble yields the words that t could be a typo for, and a few others.
func (v *vocabulary) mayResemble(t term) iter.Seq[*word] {
	pairs := v.pairs(make([]bitset, 0, t.length+1), t.text, t.length < minUnfinishedTypo)
	letters, typed := v.letters(make([]bitset, 0, t.length), t.text), outlineOf(t.text)
	return v.sifted(func(block int) uint64 {
		members := inMost(pairs, block, 2*t.typos)
		if members == 0 {
			return 0
		}
		members &= inMost(letters, block, t.typos)
		for rest := members; rest != 0; {
			if number := takeLast(&rest, block); !v.outlines[number].mayBeTypedAs(typed, t.typos) {
				members &^= 1 << (number % blockSize)
			}
		}
		return members
	})
}

// starting appends words whose postings in names are, together, those of the words that start with text.
func (v *vocabulary) starting(words []*word, text string) []*word {
	if utf8.RuneCountInString(text) <= shortPrefix {
		if p := v.prefixes[text]; p != nil {
			words = append(words, p)
		}
		return words
	}
	for w := range v.mayContain(text) {
		if strings.HasPrefix(w.text, text) {
			words = append(words, w)
		}
	}
	return words
}
