package words

import "math/bits"

// A signature summarises a word. It rules out most candidates for a typo without a cache miss on their text.
type signature struct {
	letters uint32 // a bit for each letter; outside a to z, letters share bits
	start   uint32 // the same for the first few letters, which even an unfinished term has
	length  int32
}

func signatureOf(text string) (o signature) {
	for _, r := range text {
		o.letters |= 1 << (r % 32)
		if o.length++; o.length < minUnfinishedTypo {
			o.start = o.letters
		}
	}
	return o
}

// mayBeTypedAs is true whenever typed is word with typos: a typo changes the length by at most one, and loses at most
// one of the word's letters.
func (word signature) mayBeTypedAs(typed signature, typos int) bool {
	lost := func(letters uint32) int { return bits.OnesCount32(letters &^ typed.letters) }
	longerBy := int(word.length - typed.length)
	return max(longerBy, -longerBy) <= typos && lost(word.letters) <= typos ||
		typed.length >= minUnfinishedTypo && longerBy >= -1 && lost(word.start) <= 1
}
