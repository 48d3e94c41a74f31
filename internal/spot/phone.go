package spot

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/nyaruka/phonenumbers"
)

const (
	fewestPhoneDigits = 7
	mostPhoneDigits   = 17 // E.164 allows 15, after a 00
)

const (
	currency = `(?:ugx|ush?s?|k?shs?|kes|tzs|rwf|usd|eur|gbp)`
	amount   = `(?:[1-9]\d{0,2}(?:[ ,.']\d{3})+|[1-9]\d*)`
	year     = `(?:19|20)\d\d`
)

var (
	// otherNumber matches the numbers that a report needs: dates, times, coordinates and prices.
	otherNumber = regexp.MustCompile(`(?i)` + strings.Join([]string{
		`\b` + year + `[-/.][01]?\d[-/.][0-3]?\d\b`,
		`\b[0-3]?\d[-/. ][0-3]?\d[-/. ]` + year + `\b`,
		`\b[0-3]?\d/[0-3]?\d/\d\d\b`,
		`\b[0-2]?\d:[0-5]\d\b`,
		`\b(?:[01]\d|2[0-3])[.]?[0-5]\d ?(?:hrs?|hours|am|pm)\b`,
		`\b\d{1,3}\.\d{4,}, ?-?\d{1,3}\.\d{4,}\b`,
		`\b(?:0|[1-9]\d?|1[0-7]\d)\.\d{3,}\b`,
		`(?:\b` + currency + `\.?|\p{Sc}) ?` + amount + `\b`,
		`\b` + amount + ` ?(?:/=|/-|(?:` + currency + `|shillings?|dollars?|euros?|pounds?)\b)`,
		`\b[1-9]\d{0,2}(?:,\d{3})+\b`,
	}, "|"))

	// digitGroup lets the letter O stand for a zero among digits, as people type it to slip past filters.
	digitGroup = regexp.MustCompile(`(?:\b[oO])?\p{Nd}+(?:[oO]+\p{Nd}+)*(?:[oO]+\b)?`)
	groupGap   = regexp.MustCompile(`^[\s\p{Zs}\p{Pd}\p{Cf}\p{M}()\[\]._/*·•,]{1,5}$`)
	// phoneLead is the plus and brackets that open a number.
	phoneLead = regexp.MustCompile(`\(?(?:[+＋] ?\(?)?$`)
)

// group is an unbroken run of digits, at text[start:end].
type group struct {
	start, end int
	digits     string
	joined     bool // only separators stand between it and the group before
	other      bool // it is part of a date, time, coordinate or price
}

func removePhones(text, country string) string {
	if countDigits(text) < fewestPhoneDigits-2 { // two may be written as the letter O
		return text
	}
	var (
		out    strings.Builder
		copied int
		groups = digitGroups(text)
	)
	for i := 0; i < len(groups); i++ {
		before := text[copied:groups[i].start]
		lead := phoneLead.FindString(before[max(0, len(before)-8):])
		length := phoneLength(groups[i:], strings.ContainsAny(lead, "+＋"), country)
		if length == 0 {
			continue
		}
		start, end := groups[i].start, groups[i+length-1].end
		if !strings.Contains(text[start:end], ")") {
			lead = strings.TrimPrefix(lead, "(")
		}
		out.WriteString(text[copied : start-len(lead)])
		out.WriteString(removedMarker)
		copied, i = end, i+length-1
	}
	return out.String() + text[copied:]
}

func countDigits(text string) (count int) {
	for _, r := range text {
		if unicode.IsDigit(r) {
			count++
		}
	}
	return count
}

func digitGroups(text string) []group {
	var groups []group
	others := otherNumber.FindAllStringIndex(text, -1)
	for i, at := range digitGroup.FindAllStringIndex(text, -1) {
		for len(others) > 0 && others[0][1] <= at[0] {
			others = others[1:]
		}
		groups = append(groups, group{
			start: at[0], end: at[1],
			digits: strings.Map(asciiDigit, text[at[0]:at[1]]),
			joined: i > 0 && groupGap.MatchString(text[groups[i-1].end:at[0]]),
			other:  len(others) > 0 && others[0][0] <= at[0],
		})
	}
	return groups
}

// asciiDigit relies on Unicode laying out every script's digits in runs of ten, from zero.
func asciiDigit(r rune) rune {
	zero := r
	for unicode.IsDigit(r) && unicode.IsDigit(zero-1) {
		zero--
	}
	return '0' + (r-zero)%10
}

// phoneLength is how many of the leading groups make a phone number, or 0.
// A number that the numbering plans know wins over one that only has the right form.
func phoneLength(groups []group, plus bool, country string) int {
	var (
		digits    string
		plausible int
		mixed     bool
	)
	if groups[0].other && !plus {
		return 0
	}
	if len(groups[0].digits) > mostPhoneDigits {
		return 1 // several numbers run together
	}
	for i, g := range groups {
		if digits += g.digits; len(digits) > mostPhoneDigits || (i > 0 && !g.joined) {
			break
		}
		// "0772 12.3456" holds what looks like a coordinate, but a year and then a date is no phone number.
		prefixed := plus || digits[0] == '0' || hasCountryCode(digits, country)
		if mixed = mixed || g.other; len(digits) < fewestPhoneDigits || (mixed && !prefixed) {
			continue
		}
		if knownPhone(digits, plus, country) {
			return i + 1
		}
		if !mixed && plausiblePhone(digits, plus, country) {
			plausible = i + 1
		}
	}
	return plausible
}

func knownPhone(digits string, plus bool, country string) bool {
	// Ten digits are too few to guess that they start with a country code.
	international := plus || strings.HasPrefix(digits, "00") || (len(digits) > 10 && digits[0] != '0')
	return (international && validPhone("+"+strings.TrimPrefix(digits, "00"), "")) || (!plus && validPhone(digits, country))
}

func validPhone(number, country string) bool {
	parsed, err := phonenumbers.Parse(number, country)
	return err == nil && phonenumbers.IsValidNumber(parsed)
}

// plausiblePhone covers prefixes that the numbering plans have yet to list, and neighbouring countries' local numbers.
func plausiblePhone(digits string, plus bool, country string) bool {
	switch length := len(digits); {
	case plus:
		return length >= 8 && length <= 15
	case strings.HasPrefix(digits, "00"):
		return length >= 12
	case digits[0] == '0':
		return length >= 9 && length <= 11
	case country == "":
		return length >= 10 && length <= 13
	default:
		return length >= 11 && length <= 13 && hasCountryCode(digits, country)
	}
}

func hasCountryCode(digits, country string) bool {
	return strings.HasPrefix(digits, strconv.Itoa(phonenumbers.GetCountryCodeForRegion(country)))
}
