package words

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxTerms bounds the work of one query. Later words count only towards the phrase.
const maxTerms = 8

type query struct {
	terms []term
	words int // as typed, stop words included
	// phrase is all the words run together. The last may be unfinished, so "old st" is kept both as it is typed and as
	// "old street": it could be the start of "old stage".
	phrase, expandedPhrase string
}

// term is one word of a query.
type term struct {
	text     string
	length   int // in characters
	variants []string
	maxTypos int
	generic  bool
	// minInside is the length from which the term may match the middle of a word. If embedded, it may do so in a
	// description too, since its script does not set every word apart.
	minInside int
	embedded  bool
}

func parseQuery(text string) query {
	var q query
	var last, lastElided string
	for word, elided := range split(text) {
		if q.words++; last != "" {
			q.expandedPhrase += expand(last)
			if !stopWords[last] {
				q.addTerm(last, lastElided, false)
			}
		}
		last, lastElided = word, elided
	}
	if last != "" { // even a stop word, which may be the start of another word
		q.addTerm(last, lastElided, true)
	}
	q.phrase, q.expandedPhrase = q.expandedPhrase+last, q.expandedPhrase+expand(last)
	return q
}

func (q *query) addTerm(text, elided string, last bool) {
	if len(q.terms) == maxTerms {
		return
	}
	t := term{text: text, length: utf8.RuneCountInString(text), variants: variantsOf(text), minInside: minInside}
	t.generic = genericWords[text] || stopWords[text] || synonyms[text] != nil
	if elided != "" {
		t.variants = append(t.variants, elided)
	}
	if first, _ := cutRune(text); first >= utf8.RuneSelf {
		t.embedded = unicode.In(first, prefixingScripts...)
		if unicode.In(first, unspacedScripts...) {
			t.embedded, t.minInside = true, minUnspacedInside
		}
	}
	switch {
	case strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }):
		// Plot 1234 is not Plot 1235.
	case t.generic && t.length <= shortWord:
		// Whoever types "road" does not mean "read".
	case t.length >= minTwoTypos:
		t.maxTypos = 2
	case t.length >= shortWord, t.length == shortWord-1 && !last:
		t.maxTypos = 1
	}
	q.terms = append(q.terms, t)
}

// halves yields the ways in which t could be two words run together. A doubled word is left out, since it is indexed
// whole, and its halves would find every text that has the word once.
func (t *term) halves() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		count := 0
		for i := range t.text {
			left, right := t.text[:i], t.text[i:]
			if count >= minHalf && t.length-count >= minHalf && (left != right || i < minDoubled) && !yield(left, right) {
				return
			}
			count++
		}
	}
}

// couldBeCompound reports whether a description that has both words is likely to have them side by side. The index
// keeps no positions, so short and common words do not count.
func couldBeCompound(left, right string) bool {
	return !slices.ContainsFunc([]string{left, right}, func(half string) bool {
		return utf8.RuneCountInString(half) < minInside || stopWords[half]
	})
}

// joins lists term i run together with each neighbour, in case the space between them is a mistake.
func (q *query) joins(i int) []string {
	var joins []string
	for left := max(i-1, 0); left <= i && left+1 < len(q.terms); left++ {
		joins = append(joins, q.terms[left].text+q.terms[left+1].text)
	}
	return joins
}
