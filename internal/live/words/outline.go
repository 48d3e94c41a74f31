package words

import "math/bits"

// An outline is enough of a word to rule most typos out without fetching its text, which is seldom in the CPU's cache.
type outline struct {
	letters uint32 // a bit for each, shared outside a to z
	opening uint32 // those that an unfinished term must cover, however short it is
	length  int32
}

func outlineOf(text string) (o outline) {
	for _, r := range text {
		o.letters |= 1 << (r % 32)
		if o.length++; o.length < minUnfinishedTypo {
			o.opening = o.letters
		}
	}
	return o
}

// mayBeTypedAs holds for every word that a term mistypes: a typo changes the length by at most one, and loses at most
// one of the word's letters.
func (word outline) mayBeTypedAs(typed outline, typos int) bool {
	lost := func(letters uint32) int { return bits.OnesCount32(letters &^ typed.letters) }
	longerBy := int(word.length - typed.length)
	return max(longerBy, -longerBy) <= typos && lost(word.letters) <= typos ||
		typed.length >= minUnfinishedTypo && longerBy >= -1 && lost(word.opening) <= 1
}
