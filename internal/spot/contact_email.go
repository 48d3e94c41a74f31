package spot

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/nyaruka/phonenumbers"
)

const (
	domainLabel = `[\pL\pN\pM\p{Cf}-]+`
	domainDot   = `(?:[.．。]| dot | ?[(\[]dot[)\]] ?)`
	domainEnd   = `(?:[\pM\p{Cf}]*\pL){2,}\pM*`
)

var (
	atSign = regexp.MustCompile(`(?i)[@＠﹫]|[(\[] ?at ?[)\]]`)
	// mailDomain allows spaces around a dot only before "com", as any other word may open a sentence.
	mailDomain = regexp.MustCompile(`(?i)^(?:` + domainLabel + domainDot + `)*` + domainLabel +
		`(?: ?[.,] ?com\b(?:\.\pL{2,})*|` + domainDot + domainEnd + `)`)
	commonDomain = regexp.MustCompile(`(?i)\PL(?:com|org|net|edu|gov|int|info|biz|app|dev|xyz|africa|email|online|uk|eu|(?:co|ac|or|go)\.\pL\pL)(?:\.|$)`)
	clockDomain  = regexp.MustCompile(`(?i)^[\d.-]+(?:[ap]\.?m|hrs?)?\.`)
)

func removeEmails(text string) string {
	var (
		out    strings.Builder
		copied int
	)
	for _, at := range atSign.FindAllStringIndex(text, -1) {
		if at[0] < copied {
			continue
		}
		before := strings.TrimRightFunc(text[copied:at[0]], unicode.IsSpace)
		kept := strings.TrimRightFunc(before, inMailbox)
		after := strings.TrimLeftFunc(text[at[1]:], func(r rune) bool { return unicode.IsSpace(r) || isAccentOrInvisible(r) })
		domain := mailDomain.FindString(after)
		spaced := strings.ContainsFunc(text[copied+len(before):len(text)-len(after)], unicode.IsSpace)
		if kept != before && domain != "" && isMailDomain(domain, spaced) {
			out.WriteString(kept + removedMarker)
			copied = len(text) - len(after) + len(domain)
		}
	}
	return out.String() + text[copied:]
}

func inMailbox(r rune) bool {
	return unicode.In(r, unicode.L, unicode.N) || isAccentOrInvisible(r) || strings.ContainsRune("._%+'’-", r)
}

// isAccentOrInvisible is true of accents and invisible characters, which leave an address readable.
func isAccentOrInvisible(r rune) bool { return unicode.In(r, unicode.M, unicode.Cf) }

// isMailDomain tells an address from "robbed @ night.They ran", where @ means "at" and a space is missing.
func isMailDomain(domain string, spaced bool) bool {
	domain = strings.Join(strings.FieldsFunc(domain, isAccentOrInvisible), "")
	switch {
	case commonDomain.MatchString(domain):
		return true
	case clockDomain.MatchString(domain):
		return false
	default:
		return !spaced || isCountryDomain(domain[strings.LastIndexAny(domain, ". ")+1:])
	}
}

// isCountryDomain takes "it" and "IT" for Italy, and "It" for the start of a sentence.
func isCountryDomain(label string) bool {
	upper := strings.ToUpper(label)
	return (label == upper || label == strings.ToLower(label)) && phonenumbers.GetSupportedRegions()[upper]
}
