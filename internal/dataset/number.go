package dataset

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var (
	// typography undoes what word processors and phones do to signs and marks, after NFKC.
	typography = strings.NewReplacer("−", "-", "–", "-", "′′", `"`, "′", "'", "’", "'", "”", `"`, "''", `"`)

	angle = regexp.MustCompile(`^(?P<before>[-+NSEW]?) ?(?P<degrees>[\d.,]+) ?` +
		`(?:[°O] ?(?:(?P<minutes>[\d.,]+) ?' ?(?:(?P<seconds>[\d.,]+) ?" ?)?)?)?(?P<after>[NSEW]?)$`)

	// A geopoint from a survey app has height and accuracy after the pair.
	pointWithDots   = regexp.MustCompile(`^\(?(-?\d+\.\d+)[,; ]+(-?\d+\.\d+)(?: -?[\d.]+ [\d.]+)?\)?$`)
	pointWithCommas = regexp.MustCompile(`^\(?(-?[\d.,]*\d)(?:[,;] +|[; ]+)(-?[\d.,]+)\)?$`)
	pointWithSides  = regexp.MustCompile(`^(.+[NS])[,; ]+(.+[EW])$`)
)

// plain turns full-width digits, no-break spaces and typographic marks into ASCII.
func plain(text string) string { return typography.Replace(norm.NFKC.String(text)) }

// plainNumber reads a number as programs write it. ParseFloat alone would take "Inf" and "0x1p2" too.
func plainNumber(text string) (float64, bool) {
	for _, c := range []byte(text) {
		if (c < '0' || c > '9') && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E' {
			return 0, false
		}
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}

// parseNumber takes a comma as the decimal mark. That is no guess: as thousands, no coordinate or severity would
// be in range.
func parseNumber(text string) (float64, bool) {
	if number, ok := plainNumber(strings.Replace(text, ",", ".", 1)); ok {
		return number, true
	}
	return plainNumber(strings.Replace(plain(text), ",", ".", 1))
}

// parseWhole refuses 1.000 and 1,000, which may be one or a thousand.
func parseWhole(text string) (int64, bool) {
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		return number, true
	}
	number, ok := parseNumber(text)
	mark := strings.LastIndexAny(text, ".,")
	return int64(number), ok && number == math.Trunc(number) && math.Abs(number) < 1<<53 && (mark < 0 || len(text)-mark != len(",000"))
}

// parseDegrees reads 0.3476, 0,3476° N or 0°20'51.4"N. sides is "NS" or "EW".
func parseDegrees(text, sides string) (float64, bool) {
	if degrees, ok := parseNumber(text); ok {
		return degrees, true
	}
	match := angle.FindStringSubmatch(strings.ToUpper(plain(text)))
	if match == nil {
		return 0, false
	}
	side, parts := match[1]+match[5], match[2:5]
	if len(side) > 1 || !strings.Contains("+-"+sides, side) {
		return 0, false
	}
	var degrees float64
	for i, part := range parts {
		if part == "" {
			break
		}
		number, ok := parseNumber(part)
		if !ok || (i > 0 && number >= 60) {
			return 0, false
		}
		degrees += number / math.Pow(60, float64(i))
	}
	if side == "-" || side == sides[1:] {
		degrees = -degrees
	}
	return degrees, true
}

// parsePosition reads a latitude and a longitude from one cell.
func parsePosition(text string) (lat, lng float64, ok bool) {
	text = plain(text)
	for _, form := range []*regexp.Regexp{pointWithDots, pointWithCommas, pointWithSides} {
		if match := form.FindStringSubmatch(text); match != nil {
			lat, latOK := parseDegrees(match[1], "NS")
			lng, lngOK := parseDegrees(match[2], "EW")
			return lat, lng, latOK && lngOK
		}
	}
	return 0, 0, false
}
