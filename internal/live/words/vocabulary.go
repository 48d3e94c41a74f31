package words

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/btree"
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

	gramBits = 10
	boundary = ' ' // stands before and after a word, in its pairs
)

// vocabulary is every word in use. An n-gram index finds the words that resemble a term: each letter, pair and triple of
// letters is hashed to a bitset of the words that have it.
type vocabulary struct {
	byText     map[string]*word
	sorted     btree.Map[string, *word]
	prefixes   map[string]*word // of the words of names
	byNumber   []*word          // nil where free
	signatures []signature      // by number
	free       []uint32
	grams      [1 << gramBits]bitset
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
	if len(v.free) == 0 {
		v.free = appendBlock(v.free, len(v.byNumber))
		v.byNumber = append(v.byNumber, make([]*word, blockSize)...)
		v.signatures = append(v.signatures, make([]signature, blockSize)...)
		for i := range v.grams {
			v.grams[i] = append(v.grams[i], 0)
		}
	}
	w := &word{text: strings.Clone(text), number: pop(&v.free)} // a substring would keep the whole text in memory
	v.byText[w.text], v.byNumber[w.number], v.signatures[w.number] = w, w, signatureOf(text)
	v.sorted.Set(w.text, w)
	v.eachGram(text, func(gram bitset) { gram.add(w.number) })
	return w
}

func (v *vocabulary) removeWord(w *word) {
	v.eachGram(w.text, func(gram bitset) { gram.remove(w.number) })
	delete(v.byText, w.text)
	v.sorted.Delete(w.text)
	v.byNumber[w.number] = nil
	v.free = append(v.free, w.number)
}

func (v *vocabulary) eachGram(text string, visit func(bitset)) {
	var room [64]bitset
	for _, gram := range v.triples(v.pairs(v.letters(room[:0], text), text, true), text) {
		visit(gram)
	}
}

func (v *vocabulary) gram(a, b, c rune) bitset {
	const goldenRatio = 0x9E3779B97F4A7C15
	key := (uint64(a)<<42 | uint64(b)<<21 | uint64(c)) * goldenRatio
	return v.grams[(key^key>>32)*goldenRatio>>(64-gramBits)]
}

// letters appends the 1-grams of text. A typo changes at most one of them.
func (v *vocabulary) letters(grams []bitset, text string) []bitset {
	for _, r := range text {
		grams = append(grams, v.gram(r, 0, 0))
	}
	return grams
}

// pairs appends the 2-grams of text. They are unordered, so that even a swap changes at most two of them.
func (v *vocabulary) pairs(grams []bitset, text string, finished bool) []bitset {
	last := boundary
	for _, r := range text {
		grams = append(grams, v.gram(min(last, r), max(last, r), 0))
		last = r
	}
	if finished {
		grams = append(grams, v.gram(boundary, last, 0))
	}
	return grams
}

func (v *vocabulary) triples(grams []bitset, text string) []bitset {
	var a, b rune
	for _, c := range text {
		if a != 0 {
			grams = append(grams, v.gram(a, b, c))
		}
		a, b = b, c
	}
	return grams
}

// filter yields the words that keep picks from each block of their numbers.
func (v *vocabulary) filter(keep func(block int) uint64) iter.Seq[*word] {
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

// containing returns the words that contain text, which has two characters or more.
func (v *vocabulary) containing(text string) []*word {
	grams := v.triples(make([]bitset, 0, 2*len(text)), text)
	rare := grams[:min(len(grams), 3)]                                           // a cheap first test, which most blocks fail
	grams = slices.Delete(v.pairs(grams, text, false), len(grams), len(grams)+1) // the first pair marks a word's start
	var words []*word
	for w := range v.filter(func(block int) uint64 {
		if inAll(rare, block) == 0 {
			return 0
		}
		return inAll(grams, block)
	}) {
		if strings.Contains(w.text, text) {
			words = append(words, w)
		}
	}
	return words
}

// mayResemble yields the words that t could be a typo for, and a few others.
func (v *vocabulary) mayResemble(t *term) iter.Seq[*word] {
	pairs := v.pairs(make([]bitset, 0, t.length+1), t.text, t.length < minUnfinishedTypo)
	letters, typed := v.letters(make([]bitset, 0, t.length), t.text), signatureOf(t.text)
	return v.filter(func(block int) uint64 {
		members := inMost(pairs, block, 2*t.maxTypos)
		if members == 0 {
			return 0
		}
		members &= inMost(letters, block, t.maxTypos)
		for rest := members; rest != 0; {
			if number := takeLast(&rest, block); !v.signatures[number].mayBeTypedAs(typed, t.maxTypos) {
				members &^= 1 << (number % blockSize)
			}
		}
		return members
	})
}

// starting returns the words that start with text. A short prefix stands for all of its words, in names only.
func (v *vocabulary) starting(text string) []*word {
	var words []*word
	if utf8.RuneCountInString(text) > shortPrefix {
		v.sorted.Ascend(text, func(key string, w *word) bool {
			if strings.HasPrefix(key, text) {
				words = append(words, w)
				return true
			}
			return false
		})
	} else if p := v.prefixes[text]; p != nil {
		words = append(words, p)
	}
	return words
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
