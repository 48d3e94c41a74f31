package words

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// The scoring rule. A query's words are its terms, and a document's name is its title and its area.
//
//   - Each term earns the points of its best grade in the document.
//   - The first term earns a little less, unless it has that grade in the title's first word.
//   - One term may be unmatched: see sparePoints.
//   - The score is the mean of the points. It is marked down if there are several words, and the name lacks them as a phrase.
//   - A score of a half or less is no match.
//
// A score depends only on the query and the one document, so replicas agree whatever else they hold.

// grade is how well a term matches. Its value is its points, out of 100.
type grade int

const (
	whole    grade = 100 // a word of the name
	variant  grade = 96  // its abbreviation, plural or the like
	prefix   grade = 92  // its start
	inside   grade = 88  // another part of it
	respaced grade = 84  // with a space missing or extra: see halves and joins

	category grade = 80 // a word of the category's label, a variant of one, or its start

	typo      grade = 76 // a word of the name, with one typo
	looseTypo grade = 70 // with two after its first letter, or with one in an unfinished or short word

	described       grade = 66 // a word of the description
	describedPartly grade = 62 // a variant of one, its start, or respaced
	describedTypo   grade = 56

	// guess is a typo that could as well be another word: park for dark. It is no match unless other terms bear it out.
	guess     grade = 52
	unmatched grade = 0
)

const (
	notFirstWordCost = 3 // less than the step between any two grades
	notPhrasePercent = 88

	fullScore = 1000
	minScore  = fullScore / 2
)

// The fewest characters that a term needs for each kind of match. Shorter terms would match by chance.
const (
	minHalf           = 2
	minUnspacedInside = 2
	minInside         = 3
	minDoubled        = 3
	minDescribedStart = 4
	shortWord         = 4 // up to this length, most typos make another word
	minUnfinishedTypo = 6
	minTwoTypos       = 9
)

// inDescription grades t against one word of a description.
func (t *term) inDescription(word string) grade {
	switch {
	case word == t.text:
		return described
	case slices.Contains(t.variants, word), t.length >= minDescribedStart && strings.HasPrefix(word, t.text),
		t.embedded && t.length >= t.minInside && strings.Contains(word, t.text):
		return describedPartly
	default:
		_, inDescription := t.typoGrades(word)
		return inDescription
	}
}

// inLabel grades t against the words of a category's labels.
func (t *term) inLabel(words []string) grade {
	best := unmatched
	for _, word := range words {
		best = max(best, t.inDescription(word))
	}
	if best >= describedPartly {
		return category
	}
	return best
}

// typoGrades grades t as a typo for word. Descriptions hold so many words that they are judged more strictly.
func (t *term) typoGrades(word string) (inName, inDescription grade) {
	typed, _ := cutRune(t.text)
	meant, _ := cutRune(word)
	switch {
	case t.maxTypos == 0:
		return unmatched, unmatched
	case !mistyped(t.text, word, 1, false):
		if t.maxTypos == 2 && typed == meant && mistyped(t.text, word, 2, false) ||
			t.length >= minUnfinishedTypo && mistyped(t.text, word, 1, true) {
			return looseTypo, unmatched
		}
		return unmatched, unmatched
	case t.length < shortWord:
		return guess, unmatched
	}
	// A swapped or dropped letter seldom makes another word, and people seldom get the first letter wrong.
	plausible := t.length > shortWord || strings.Trim(t.text, word) == ""
	switch {
	case plausible && typed == meant:
		return typo, describedTypo
	case plausible:
		return typo, guess
	case typed == meant && utf8.RuneCountInString(word) >= shortWord:
		return looseTypo, guess
	default:
		return guess, guess
	}
}

// points is what term i earns for a grade in field f.
func points(i int, g grade, f field) int {
	if i == 0 && f != firstWord {
		return int(g) - notFirstWordCost
	}
	return int(g)
}

// sparePoints is what term i earns when it is unmatched. Of three terms or more, any one may be spare, and earns
// nothing. Of two, the other must be a whole word that could name a place by itself, as in "kalerwe kampala". These points
// lift just such a match over minScore, the more so if it is the first term, and leave it below most matches of both terms.
func (q *query) sparePoints(i int) int {
	if len(q.terms) != 2 || q.terms[1-i].generic || q.terms[1-i].length < shortWord {
		return 0
	}
	return [...]int{15, 19}[i]
}

// joinName is the text in which a phrase is looked for. No phrase spans its one space.
func joinName(doc Doc) string { return Normalize(doc.Title) + " " + Normalize(doc.Area) }

func (q *query) isPhraseIn(joinedName string) bool {
	return strings.Contains(joinedName, q.phrase) || q.expandedPhrase != q.phrase && strings.Contains(joinedName, q.expandedPhrase)
}

// score is out of fullScore. It takes the sum of the terms' points, the weakest of their grades, and whether the
// name holds the phrase.
func (q *query) score(points int, weakest grade, holdsPhrase bool) int {
	percent := 100
	if q.words > 1 && (!holdsPhrase || weakest < respaced) {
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
