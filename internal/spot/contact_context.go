package spot

import (
	"regexp"
	"slices"
	"strings"

	"spotwatch/geo"
)

const (
	decimalDegrees = `[-−+]?(?:0|[1-9]\d?|1[0-7]\d)[.,]`
	callWords      = `call(?:s|ed|ing)?|r[aiu]ng|dial(?:l?ed)?|t[eé]l|(?:t[eé]l[eé]|cell ?)?phoned?|mobile|mob|cell|hotline|helpline|` +
		`whats ?app|sms|text(?:ed)?|contact|simu|essimu|piga|appele[zr]`
	fillerWords = `me|us|him|her|them|back|from|on|at|is|was|no|number|line|police`
)

var (
	coordinatePair = regexp.MustCompile(`(?:^|[^\p{Nd}.])((` + decimalDegrees + `(\d+))( ?[,;/] ?| +)(` + decimalDegrees + `(\d+)))`)

	// After these words, any long number is a phone number.
	announcesPhone = regexp.MustCompile(`(?i)(?:(?:^|\PL)(?:` + callWords + `)(?:[. ]+(?:` + fillerWords + `))*|[☎📞📱]\x{fe0f}?)[.:#\s-]*\(?$`)
	// After these it may also be a case number or a price, so it must be in the numbering plan.
	suggestsPhone = regexp.MustCompile(`(?i)(?:\bnumber(?: is)?|\[removed\](?: ?[,/]| or| and))[.: ]*$`)

	// North America's way of grouping digits is used for nothing else.
	northAmericanPhone = regexp.MustCompile(`(?:\b1[-. ])?(?:\([2-9]\d\d\) ?[2-9]\d\d[-. ]|\b[2-9]\d\d-[2-9]\d\d-|\b[2-9]\d\d\.[2-9]\d\d\.)\d{4}\b`)
	priceList          = regexp.MustCompile(`^\d+0-\d+0-\d+0$`)
	hasCurrency        = regexp.MustCompile(`(?i)^ ?(?:/[=-]|\p{Sc}|(?:` + currency + `|shillings?|dollars?|euros?|pounds?)\b(?:$|[^ .:]| \D))`)
	thousands          = regexp.MustCompile(`^[1-9]\d{0,2}(?:[ ,.'’]?\d{3})+$`)
)

// outsideCoordinates applies change to the parts of text around each pair of coordinates.
func outsideCoordinates(text string, region Region, change func(string) string) string {
	var (
		out    strings.Builder
		copied int
	)
	for _, at := range coordinatePair.FindAllStringSubmatchIndex(text, -1) {
		group := func(n int) string { return text[at[2*n]:at[2*n+1]] }
		before, decimals := text[copied:at[2]], max(len(group(3)), len(group(6)))
		if isCoordinatePair(group(2), group(4), group(5), decimals, region) && !endsInCallWord.MatchString(before) {
			out.WriteString(change(before) + group(1))
			copied = at[3]
		}
	}
	return out.String() + change(text[copied:])
}

// isCoordinatePair asks more of a point outside the region, since phone numbers are written with dots too.
func isCoordinatePair(first, separator, second string, decimals int, region Region) bool {
	a, _ := geo.ParseLatitude(first)
	b, _ := geo.ParseLongitude(second)
	if region.Bounds.Contains(geo.Point{Lat: a, Lng: b}) || region.Bounds.Contains(geo.Point{Lat: b, Lng: a}) {
		return true
	}
	return decimals >= 5 && strings.TrimSpace(separator) != ""
}

// removeAnnouncedPhones removes the numbers that [removePhones] would leave, such as a foreign one with no country
// code, where their shape or the words before them say what they are.
func removeAnnouncedPhones(text string, region Region) string {
	for _, run := range slices.Backward(digitRuns(text)) {
		markFigures(text, run)
		if findPhones(run, region.Country) != nil {
			continue
		}
		start, end := run[0].start-len(phonePrefix(run[0])), run[len(run)-1].end
		if last, ok := announcedPhone(text, run, region); ok {
			if !strings.Contains(text[start:last.end], ")") && text[start] == '(' {
				start++
			}
			text = text[:start] + removedMarker + text[last.end:]
			continue
		}
		text = text[:start] + northAmericanPhone.ReplaceAllStringFunc(text[start:end], func(number string) string {
			if priceList.MatchString(number) {
				return number
			}
			return removedMarker
		}) + text[end:]
	}
	return text
}

// announcedPhone returns the last group of the phone number that opens run, if the words before it announce one.
func announcedPhone(text string, run []digitGroup, region Region) (last digitGroup, ok bool) {
	var digits string
	for i, group := range run {
		if i > 0 && (endsClause(group.gap) || len(digits) >= usualPhoneDigits && group.gap == " " && len(group.digits) != 2) {
			break
		}
		last, digits = group, digits+group.digits
	}
	const beforeBytes = 2 * maxBytesBefore
	before, written := text[max(0, run[0].start-beforeBytes):run[0].start], text[run[0].start:last.end]
	announced := announcesPhone.MatchString(before)
	switch grouped := thousands.MatchString(written); {
	case len(digits) < minPhoneDigits, len(digits) > maxPhoneDigits, run[0].figure == sureFigure && !grouped,
		hasCurrency.MatchString(text[last.end:]), slices.Contains(region.Emergency, run[0].digits):
		return last, false
	case validPhone(digits, region.Country):
		return last, announced || suggestsPhone.MatchString(before)
	default: // "stole a phone 1,500,000" gives its price
		return last, announced && (!grouped || !strings.HasSuffix(digits, "000"))
	}
}
