package words

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Normalize is text as search compares it: its words, folded and run together. Two names that differ only in case,
// accents, punctuation, spacing or common abbreviations give the same result.
func Normalize(text string) string {
	var joined strings.Builder
	joined.Grow(len(text))
	for word := range split(text) {
		joined.WriteString(expand(word))
	}
	return joined.String()
}

// Clean leaves single spaces between words, and no control characters or broken bytes.
func Clean(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == utf8.RuneError
	}), " ")
}

// split yields the words of text, folded. A word with an apostrophe is yielded without it, together with what follows
// the apostrophe if that could be a word too, as in n'ennyondo or l'école.
func split(text string) iter.Seq2[string, string] {
	return func(yield func(word, elided string) bool) {
		emit := func(word string) bool {
			before, elided, found := strings.Cut(word, "'")
			if !found {
				return word == "" || yield(word, "")
			}
			elided = strings.ReplaceAll(elided, "'", "")
			if word = before + elided; before == "" || utf8.RuneCountInString(elided) < minInside {
				elided = ""
			}
			return word == "" || yield(word, elided)
		}
		text, start := joinInitials(fold(text)), 0
		for i, r := range text {
			role := roleOf(r)
			if role == partOfWord {
				continue
			}
			if !emit(text[start:i]) {
				return
			}
			start = i + utf8.RuneLen(r)
			if role == wordByItself && !emit(text[i:start]) {
				return
			}
		}
		emit(text[start:])
	}
}

type role int

const (
	separator    role = iota
	partOfWord        // % and _ too, so that 100% and a_b are taken literally
	wordByItself      // emoji, and the characters of Chinese and Japanese, which put no spaces between words
)

func roleOf(r rune) role {
	switch {
	case 'a' <= r && r <= 'z', '0' <= r && r <= '9', r == '%', r == '_', r == '\'':
		return partOfWord
	case r < utf8.RuneSelf, r == utf8.RuneError:
		return separator
	case unicode.In(r, unicode.So, unicode.Han, unicode.Hiragana, unicode.Katakana),
		0x1FA70 <= r && r <= 0x1FAFF: // where emoji newer than Go's tables go
		return wordByItself
	case unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number):
		return partOfWord
	default:
		return separator
	}
}

// joinInitials removes the dots between single letters, so that k.c.c.a. and k. c. c. a. are one word.
func joinInitials(text string) string {
	isInitial := func(letter, neighbour rune) bool { return unicode.IsLetter(letter) && roleOf(neighbour) != partOfWord }
	var joined strings.Builder
	copied := 0
	for i := range len(text) {
		if text[i] != '.' {
			continue
		}
		last, size := utf8.DecodeLastRuneInString(text[:i])
		beforeLast, _ := utf8.DecodeLastRuneInString(text[:i-size])
		after := strings.TrimPrefix(text[i+1:], " ")
		next, rest := cutRune(after)
		afterNext, _ := cutRune(rest)
		if isInitial(last, beforeLast) && isInitial(next, afterNext) {
			joined.WriteString(text[copied:i])
			copied = len(text) - len(after)
		}
	}
	if copied == 0 {
		return text
	}
	return joined.String() + text[copied:]
}

// plainLetters respells the Latin letters that Unicode does not decompose, as people type them without the key.
var plainLetters = strings.NewReplacer("ŋ", "ng", "ɲ", "ny", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "þ", "th", "ħ", "h",
	"ı", "i", "ɨ", "i", "ʉ", "u", "æ", "ae", "œ", "oe", "ɛ", "e", "ə", "e", "ǝ", "e", "ɔ", "o", "ɓ", "b", "ɗ", "d", "ɖ", "d",
	"ƙ", "k", "ƴ", "y")

// fold removes what should not tell two spellings apart: case, accents, invisible characters, and the differences
// between letters that writers interchange.
func fold(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	return plainLetters.Replace(strings.Map(foldRune, cases.Fold().String(norm.NFKD.String(text))))
}

// interchangeable maps a letter to the one that is commonly written in its place, or to -1 if it is commonly left out.
var interchangeable = func() map[rune]rune {
	letters := map[rune]rune{
		'‘': '\'', '’': '\'', 'ʼ': '\'', 'ʻ': '\'',
		'ة': 'ه', 'ہ': 'ه', 'ھ': 'ه', 'ە': 'ه', 'ى': 'ي', 'ی': 'ي', 'ک': 'ك', 'ٱ': 'ا', 'ـ': -1, // Arabic, Persian and Urdu
		'ך': 'כ', 'ם': 'מ', 'ן': 'נ', 'ף': 'פ', 'ץ': 'צ', // Hebrew final forms
		'\u093c': -1, '\u09bc': -1, '\u0901': '\u0902', // the nukta of Hindi and Bengali, and Hindi's two nasal signs
	}
	// Amharic has several series of letters for one sound. Each has seven vowels.
	for from, to := range map[rune]rune{'ሠ': 'ሰ', 'ሐ': 'ሀ', 'ኀ': 'ሀ', 'ኸ': 'ሀ', 'ዐ': 'አ', 'ፀ': 'ጸ', 'ሀ': 'ሀ', 'አ': 'አ'} {
		for vowel := range rune(7) {
			letters[from+vowel] = to + vowel
		}
		if to == 'ሀ' || to == 'አ' { // after these, the first and fourth vowels sound the same
			letters[from+3] = to
		}
	}
	for katakana := 'ァ'; katakana <= 'ヶ'; katakana++ {
		letters[katakana] = katakana - 'ァ' + 'ぁ'
	}
	return letters
}()

func foldRune(r rune) rune {
	if r < utf8.RuneSelf {
		return r
	}
	if plain, ok := interchangeable[r]; ok {
		return plain
	}
	switch {
	case unicode.IsDigit(r): // every script's digits are a run of ten, from zero
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	case unicode.In(r, unicode.Inherited, unicode.Cf), unicode.IsMark(r) && unicode.In(r, unicode.Arabic, unicode.Hebrew):
		return -1 // accents and optional vowel marks go, but the vowel signs of Hindi or Thai stay
	default:
		return r
	}
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// cutRune takes the first character off text. An empty text gives 0, which no word holds.
func cutRune(text string) (first rune, rest string) {
	if text == "" {
		return 0, ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return first, text[size:]
}
