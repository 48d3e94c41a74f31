package words

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The scoring rule. A query's words are its terms, and a document's name is its title and its area.
//
//   - Each term earns the points of its best grade in the document. One term of three or more may earn nothing.
//   - The first term earns a little less, unless it has that grade in the title's first word.
//   - The score is the terms' mean. It is marked down if there are several, and the name lacks them as a phrase.
//   - A score of a half or less is no match.
//
// A score depends on the query and the one document alone, so replicas agree whatever else they hold.

// grade is how well a term matches. Its value is its points, out of 100.
type grade int

const (
	whole          grade = 100 // a word of the name
	prefix         grade = 94  // the start of one
	inside         grade = 88  // another part of one
	respaced       grade = 82  // a space is missing or extra: see halves and joins
	typo           grade = 76
	looseTypo      grade = 70 // two typos, or one in an unfinished word
	described      grade = 66 // a word of the description
	describedStart grade = 62 // the start of one
	unmatched      grade = 0
)

const (
	notFirstWordCost = 3 // less than the step between any two grades
	notPhrasePercent = 88

	fullScore = 1000
	minScore  = fullScore / 2

	// maxTerms bounds the work of one query. Later words count only towards the phrase.
	maxTerms = 8
)

// The fewest characters a term needs for each kind of match. Shorter terms would match by chance.
const (
	minHalf           = 2
	minInside         = 3
	minDescribedStart = 4
	minTypo           = 4 // at this length, only a swap or a dropped letter: park is not dark
	minUnfinishedTypo = 6
	minTwoTypos       = 9
)

type query struct {
	terms  []term
	phrase string // every word, joined
}

type term struct {
	text   string
	length int // in characters
	typos  int // how many are forgiven
}

func parseQuery(text string) query {
	q := query{phrase: joinWords(text)}
	for word := range split(text) {
		if q.terms = append(q.terms, newTerm(word)); len(q.terms) == maxTerms {
			break
		}
	}
	return q
}

func newTerm(text string) term {
	t := term{text: text, length: utf8.RuneCountInString(text)}
	switch {
	case strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) }):
		// Plot 1234 is not Plot 1235.
	case t.length >= minTwoTypos:
		t.typos = 2
	case t.length >= minTypo:
		t.typos = 1
	}
	return t
}

// inName grades t against one word of a name.
func (t term) inName(word string) grade {
	switch {
	case word == t.text:
		return whole
	case strings.HasPrefix(word, t.text):
		return prefix
	case t.length >= minInside && strings.Contains(word, t.text):
		return inside
	case t.typos == 0, t.length == minTypo && strings.Trim(t.text, word) != "":
		return unmatched
	case mistyped(t.text, word, 1, false):
		return typo
	case t.typos == 2 && mistyped(t.text, word, 2, false),
		t.length >= minUnfinishedTypo && mistyped(t.text, word, 1, true):
		return looseTypo
	default:
		return unmatched
	}
}

// inDescription grades t against one word of a description.
func (t term) inDescription(word string) grade {
	switch {
	case word == t.text:
		return described
	case t.length >= minDescribedStart && strings.HasPrefix(word, t.text):
		return describedStart
	default:
		return unmatched
	}
}

// halves yields the ways in which t could be two words run together. It is respaced in a name that has the first as
// a word and the second as the start of one.
func (t term) halves() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		count := 0
		for i := range t.text {
			if count >= minHalf && t.length-count >= minHalf && !yield(t.text[:i], t.text[i:]) {
				return
			}
			count++
		}
	}
}

// joins lists term i run together with each neighbour. It is respaced in a name with a word that starts with either.
func (q query) joins(i int) []string {
	var joins []string
	for left := max(i-1, 0); left <= i && left+1 < len(q.terms); left++ {
		joins = append(joins, q.terms[left].text+q.terms[left+1].text)
	}
	return joins
}

// spareTerms is how many terms may be unmatched.
func (q query) spareTerms() int {
	if len(q.terms) >= 3 {
		return 1
	}
	return 0
}

// joinName is the text in which a phrase is looked for. No phrase spans its one space.
func joinName(doc Doc) string { return joinWords(doc.Title) + " " + joinWords(doc.Area) }

// score is out of fullScore. It takes the sum of the terms' points, the weakest of their grades, and whether the
// joined name holds the phrase.
func (q query) score(points int, weakest grade, holdsPhrase bool) int {
	percent := 100
	if len(q.terms) > 1 && (!holdsPhrase || weakest < respaced) {
		percent = notPhrasePercent
	}
	return fullScore * points * percent / (int(whole) * 100 * len(q.terms))
}

// mistyped reports whether typed is word, or if unfinished the start of word, but for that many typos. A typo is a
// letter wrong, extra or dropped, or two letters swapped.
func mistyped(typed, word string, typos int, unfinished bool) bool {
	a, afterA := cutRune(typed)
	b, afterB := cutRune(word)
	for a == b && typed != "" {
		typed, word = afterA, afterB
		a, afterA = cutRune(typed)
		b, afterB = cutRune(word)
	}
	switch {
	case typed == "" && (word == "" || unfinished):
		return true
	case typos == 0:
		return false
	}
	nextA, afterNextA := cutRune(afterA)
	nextB, afterNextB := cutRune(afterB)
	return mistyped(afterA, afterB, typos-1, unfinished) ||
		mistyped(afterA, word, typos-1, unfinished) ||
		mistyped(typed, afterB, typos-1, unfinished) ||
		a == nextB && b == nextA && mistyped(afterNextA, afterNextB, typos-1, unfinished)
}
