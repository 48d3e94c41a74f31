package spot

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"spotwatch/internal/i18n"
)

// Text judges the length of a free-text field and returns it fit to store: trimmed, with no control characters,
// phone numbers or e-mail addresses. What it returns passes through it again unchanged.
func (is *Issues) Text(field, text string, minLength, maxLength int, region Region) string {
	text = cleanText(text)
	switch length := utf8.RuneCountInString(text); {
	case length < minLength, minLength > 0 && !strings.ContainsFunc(text, visible):
		is.Add(CodeTooSmall, field, i18n.M("api.issue.tooShort", "count", minLength))
	case length > maxLength:
		is.Add(CodeTooBig, field, atMost(maxLength))
	default:
		return withoutContacts(text, maxLength, func(text string) string { return removeContacts(text, region) })
	}
	return ""
}

// visible is false for a character that draws nothing, such as a zero-width space.
func visible(r rune) bool { return unicode.IsGraphic(r) && !unicode.IsSpace(r) }

// Shorten cuts text to maxLength characters, after a word where it can. Contacts go first, as half of one would not be found.
func Shorten(text string, maxLength int, region Region) string {
	runes := []rune(removeContacts(cleanText(text), region))
	if len(runes) <= maxLength {
		return string(runes)
	}
	const longestWord = 24 // bytes
	text = string(runes[:maxLength])
	end := strings.LastIndexFunc(text, unicode.IsSpace)
	if end < len(text)-longestWord {
		end = len(string(runes[:maxLength-1]))
	}
	return strings.TrimSpace(text[:end]) + "…"
}

// TextsToHash returns a report's texts in the form that identifies an imported row: cleaned, and with no contacts
// that their hash could be searched for. Unlike the stored texts, this form never changes between releases.
func TextsToHash(title, description, area, country string) [3]string {
	clean := func(text string, maxLength int) string {
		return withoutContacts(cleanText(text), maxLength, func(text string) string { return removePlainContacts(text, country) })
	}
	return [3]string{clean(oneLine(title), MaxTitle), clean(description, MaxDescription), clean(oneLine(area), MaxArea)}
}

// withoutContacts repeats until nothing changes, because a cut can leave digits that read as a phone number.
// It ends, as every change uses up digits or an at sign.
func withoutContacts(text string, maxLength int, remove func(string) string) string {
	if len(text) <= maxLength && !mayHoldContact(text) {
		return text
	}
	for {
		next := fitLength(remove(text), maxLength)
		if next == text {
			return text
		}
		text = next
	}
}

func atMost(length int) i18n.Message { return i18n.M("api.issue.tooLong", "count", length) }

// cleanText drops what Postgres or XML cannot hold, and the overrides that make text read backwards.
func cleanText(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case unicode.IsControl(r), r >= '\u202a' && r <= '\u202e', r == '\ufffe', r == '\uffff':
			return -1
		default:
			return r
		}
	}, text))
}

func oneLine(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\n", " "), "\t", " ")
}

// fitLength makes room for markers that are longer than what they replaced, by shortening the last words.
func fitLength(text string, maxLength int) string {
	excess := utf8.RuneCountInString(text) - maxLength
	if excess <= 0 {
		return text
	}
	parts := strings.Split(text, removedMarker)
	for i := len(parts) - 1; i >= 0 && excess > 0; i-- {
		runes := []rune(parts[i])
		cut := min(excess, len(runes))
		parts[i], excess = string(runes[:len(runes)-cut]), excess-cut
	}
	for ; excess > 0; excess -= len(removedMarker) {
		parts = parts[1:]
	}
	return strings.TrimSpace(strings.Join(parts, removedMarker))
}
