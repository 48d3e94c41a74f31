package spot

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/nyaruka/phonenumbers"
)

const (
	minPhoneDigits   = 7
	usualPhoneDigits = 10
	maxPhoneDigits   = 17 // E.164 allows 15, after a 00
)

// A run of digits can be split into phone numbers in several ways. Each gets a score, and these weigh its digits.
const (
	guessWeight    = 4  // the number only has the right form
	knownWeight    = 5  // the numbering plans know it, so it beats a guess that takes in a stray digit
	prefixedWeight = 12 // it also opens as a phone number does, so it beats two guesses
)

var (
	// digitScore favours the split that removes unexplained digits, and leaves dates, times and prices.
	digitScore = [...]int{noFigure: 8, likelyFigure: 2, sureFigure: 1}
	// exitCodes are what callers in most countries dial for a plus.
	exitCodes = []string{"00", "000", "011", "0011", "009"}
	// plusAndBrackets is the plus and brackets that open a number.
	plusAndBrackets = regexp.MustCompile(`\(?(?:[+＋][\p{Zs}\p{Cf}]*\(?)?$`)
)

func removePhones(text, country string) string {
	var (
		out    strings.Builder
		copied int
	)
	for _, run := range digitRuns(text) {
		markFigures(text, run)
		for _, phone := range findPhones(run, country) {
			start, end, prefix := phone[0].start, phone[len(phone)-1].end, phonePrefix(phone[0])
			if !strings.Contains(text[start:end], ")") {
				prefix = strings.TrimPrefix(prefix, "(")
			}
			out.WriteString(text[copied:start-len(prefix)] + removedMarker)
			copied = end
		}
	}
	return out.String() + text[copied:]
}

func phonePrefix(group digitGroup) string { return plusAndBrackets.FindString(textBefore(group)) }

// findPhones picks the best split of a whole run by dynamic programming, as the first number to fit may be the wrong one:
// "45 0772 123 456" opens with the landline 450772123.
func findPhones(run []digitGroup, country string) (phones [][]digitGroup) {
	// best[i] is the best split of run[i:]. It opens with a phone number of so many groups, or with none.
	best := make([]struct{ score, groups int }, len(run)+1)
	for i, first := range slices.Backward(run) {
		best[i].score = best[i+1].score
		digits, plus := "", strings.ContainsAny(phonePrefix(first), "+＋")
		for end := i + 1; end <= len(run); end++ {
			if digits += run[end-1].digits; len(digits) > maxPhoneDigits && end > i+1 {
				break
			}
			if score := phoneScore(run[i:end], digits, plus, country); score > 0 && score+best[end].score > best[i].score {
				best[i].score, best[i].groups = score+best[end].score, end-i
			}
		}
	}
	for i := 0; i < len(run); i += max(1, best[i].groups) {
		if best[i].groups > 0 {
			phones = append(phones, run[i:i+best[i].groups])
		}
	}
	return phones
}

// phoneScore judges groups as one phone number; 0 means it is none. The more they look like figures, the more proof it asks for.
func phoneScore(groups []digitGroup, digits string, plus bool, country string) int {
	if len(digits) < minPhoneDigits {
		return 0
	}
	first, lowest, highest := groups[0].figure, sureFigure, noFigure
	score, listed := 0, false
	for i, group := range groups {
		lowest, highest = min(lowest, group.figure), max(highest, group.figure)
		score += digitScore[group.figure] * len(group.digits)
		listed = listed || (i > 0 && endsClause(group.gap))
	}
	dialled := plus || digits[0] == '0'
	prefixed := dialled || hasCountryCode(digits, country)
	switch {
	case lowest == sureFigure, !plus && (first == sureFigure || lowest != noFigure), !dialled && listed && highest != noFigure:
		return 0
	case len(digits) > maxPhoneDigits: // several numbers run together
		return score * guessWeight
	case prefixed && knownPhone(digits, plus, country):
		if plus || first == noFigure {
			return score * prefixedWeight
		}
		return score * knownWeight
	case highest == sureFigure:
		return 0
	case !prefixed && validPhone(digits, country):
		return score * knownWeight
	case first == noFigure && plausiblePhone(digits, plus, country):
		return score * guessWeight
	default:
		return 0
	}
}

func endsClause(gap string) bool {
	return strings.HasSuffix(gap, ", ") || strings.HasSuffix(gap, "; ") || strings.HasSuffix(gap, ". ")
}

func knownPhone(digits string, plus bool, country string) bool {
	for _, code := range exitCodes {
		if rest, ok := strings.CutPrefix(digits, code); ok && validPhone("+"+rest, "") {
			return true
		}
	}
	if plus {
		return validPhone("+"+digits, "")
	}
	return validPhone(digits, country)
}

func validPhone(number, country string) bool {
	parsed, err := phonenumbers.Parse(number, country)
	return err == nil && phonenumbers.IsValidNumber(parsed)
}

// plausiblePhone covers prefixes that the numbering plans have yet to list, and other countries' numbers with no plus.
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
	default: // ten digits are too few to guess that they start with a country code
		return length > 10 && ((length <= 13 && hasCountryCode(digits, country)) || validPhone("+"+digits, ""))
	}
}

func hasCountryCode(digits, country string) bool {
	return strings.HasPrefix(digits, strconv.Itoa(phonenumbers.GetCountryCodeForRegion(country)))
}
