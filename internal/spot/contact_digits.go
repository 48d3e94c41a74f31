package spot

import (
	"regexp"
	"strings"
	"unicode"
)

// digitsOrO lets the letter O stand for a zero among digits, as people type it to slip past filters.
var digitsOrO = regexp.MustCompile(`(?:\b[oO])?\p{Nd}+(?:[oO]+\p{Nd}+)*(?:[oO]+\b)?`)

// digitGroup is consecutive digits, at text[start:end].
type digitGroup struct {
	start, end int
	digits     string // in ASCII
	gap        string // the text since the group before
	figure     certainty
}

// digitRuns lists the sequences of groups with only spaces and punctuation between them that have enough digits for
// a phone number.
func digitRuns(text string) (runs [][]digitGroup) {
	var (
		run         []digitGroup
		length, end int
	)
	for _, at := range digitsOrO.FindAllStringIndex(text, -1) {
		group := digitGroup{start: at[0], end: at[1], digits: strings.Map(asciiDigit, text[at[0]:at[1]]), gap: text[end:at[0]]}
		if strings.ContainsFunc(group.gap, endsRun) {
			if length >= minPhoneDigits {
				runs = append(runs, run)
			}
			run, length = nil, 0
		}
		run, length, end = append(run, group), length+len(group.digits), group.end
	}
	if length >= minPhoneDigits {
		runs = append(runs, run)
	}
	return runs
}

// endsRun is true of words and units. Anything else may space a number, even the letters that look like ' and -.
func endsRun(r rune) bool {
	return (unicode.IsLetter(r) && !unicode.Is(unicode.Lm, r)) || unicode.Is(unicode.Sc, r) || strings.ContainsRune("°%&", r)
}

// asciiDigit relies on Unicode laying out every script's digits in runs of ten, from zero.
func asciiDigit(r rune) rune {
	zero := r
	for unicode.IsDigit(r) && unicode.IsDigit(zero-1) {
		zero--
	}
	return '0' + (r-zero)%10
}
