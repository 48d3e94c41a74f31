package words

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// plainLetters respells the letters that Unicode does not take apart, as people type them without the key.
var plainLetters = strings.NewReplacer("ŋ", "ng", "ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe",
	"ɛ", "e", "ɔ", "o", "ɓ", "b", "ɗ", "d", "ƙ", "k")

// fold removes what should not tell two spellings apart: case, accents, apostrophes and invisible characters.
func fold(text string) string {
	if isASCII(text) {
		return strings.ReplaceAll(strings.ToLower(text), "'", "")
	}
	return plainLetters.Replace(strings.Map(func(r rune) rune {
		// Accents belong to no script of their own, unlike the vowel signs of Hindi or Thai, which stay.
		if strings.ContainsRune("'‘’ʼ", r) || unicode.In(r, unicode.Inherited, unicode.Cf) {
			return -1
		}
		return r
	}, cases.Fold().String(norm.NFKD.String(text))))
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// split yields the words of text, folded.
func split(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		text, start := fold(text), 0
		for i, r := range text {
			role := roleOf(r)
			if role == partOfWord {
				continue
			}
			if start < i && !yield(text[start:i]) {
				return
			}
			start = i + utf8.RuneLen(r)
			if role == wordByItself && !yield(text[i:start]) {
				return
			}
		}
		if start < len(text) {
			yield(text[start:])
		}
	}
}

type role int

const (
	separator    role = iota
	partOfWord        // % and _ too, so that 100% and a_b mean just that
	wordByItself      // emoji, and the characters of Chinese and Japanese, which put no spaces between words
)

func roleOf(r rune) role {
	switch {
	case 'a' <= r && r <= 'z', '0' <= r && r <= '9', r == '%', r == '_':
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

// joinWords is the words of text with nothing between them.
func joinWords(text string) string {
	var joined strings.Builder
	joined.Grow(len(text))
	for word := range split(text) {
		joined.WriteString(word)
	}
	return joined.String()
}

// cutRune takes the first character off text. That of an empty text is 0, which no word holds.
func cutRune(text string) (first rune, rest string) {
	if text == "" {
		return 0, ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return first, text[size:]
}
