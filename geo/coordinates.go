package geo

import (
	"math"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// ParseLatitude reads an angle as people write it: 0.3476, -0,6072, 0.6072° S or 0°20'51.4"N. It does not check the range.
func ParseLatitude(text string) (degrees float64, ok bool) { return parseAngle(text, "NS") }

// ParseLongitude is [ParseLatitude] for east and west.
func ParseLongitude(text string) (degrees float64, ok bool) { return parseAngle(text, "EW") }

// ParseCoordinates reads a position as people type or paste it: a pair of angles, a survey app's geopoint, a geo: URI,
// or a link to a map. The latitude comes first, unless compass letters or labels say otherwise. Text that could be read
// in two ways is refused. It does not check the range, so that callers can point out a swapped pair.
func ParseCoordinates(text string) (Point, bool) {
	text = strings.TrimSpace(text)
	if !strings.ContainsAny(text, "/:=") {
		return parsePair(text)
	}
	if decoded, err := url.QueryUnescape(text); err == nil {
		text = decoded
	}
	for _, form := range linkForms {
		if match := form.FindStringSubmatch(text); match != nil {
			lat, _ := parseDecimal(match[form.SubexpIndex("lat")])
			lng, _ := parseDecimal(match[form.SubexpIndex("lng")])
			return Point{Lat: lat, Lng: lng}, lat != 0 || lng != 0 // geo:0,0?q=name has no position
		}
	}
	if _, place, ok := strings.Cut(text, "/place/"); ok { // Google names a dropped pin by its minutes and seconds
		return parsePair(strings.TrimSuffix(place, "/"))
	}
	return Point{}, false
}

// linkForms are tried in order. A link's pin comes before the middle of its view, which may be streets away.
var linkForms = compileForms(
	`^(?:https?://)?(?:\w+\.)?yandex\.\S*?[?&]pt=LNG,LAT`,
	`^(?:https?://)?(?:\w+\.)?yandex\.\S*?[?&]ll=LNG,LAT`,
	`.*!3dLAT!4dLNG`, // Google's pin is the last such pair
	`\b(?:m?lat|latitude) ?[=:] ?LAT[,;& ]+(?:m?lon|lng|long|longitude) ?[=:] ?LNG`,
	`\b(?:m?lon|lng|long|longitude) ?[=:] ?LNG[,;& ]+(?:m?lat|latitude) ?[=:] ?LAT`,
	`[?&](?:q|query|pin|coordinate|daddr|destination)=(?:loc: ?)?LAT, ?LNG`,
	`/(?:place|search)/LAT, ?LNG`,
	`/dir/(?:[^/]*/)+LAT, ?LNG(?:/?$|/@|/data=|/?\?)`, // the end of a trip
	`^geo:LAT, ?LNG(?:,[-\d.]+)?(?:;crs=wgs84)?(?:;u=[\d.]+)?(?:\?.*)?$`,
	`(?:/@|[?&](?:ll|center|cp|map)=|[?&]to=ll\.)LAT[,~] ?LNG`,
	`#(?:map=)?[\d.]+/LAT/LNG`,
)

func compileForms(patterns ...string) []*regexp.Regexp {
	numbers := strings.NewReplacer("LAT", `(?P<lat>-?\d+(?:\.\d+)?)`, "LNG", `(?P<lng>-?\d+(?:\.\d+)?)`)
	forms := make([]*regexp.Regexp, len(patterns))
	for i, pattern := range patterns {
		forms[i] = regexp.MustCompile("(?i)" + numbers.Replace(pattern))
	}
	return forms
}

// maxPairLength bounds the work of trying every place at which a pair could be split.
const maxPairLength = 100

var (
	// geopoint is a pair of decimals. A survey app adds the altitude and the accuracy.
	geopoint = regexp.MustCompile(`^(-?\d+\.\d+)[,; ]+(-?\d+\.\d+)(?: -?[\d.]+ [\d.]+)?$`)
	// commaDecimal could be one number with a decimal comma, or two whole numbers.
	commaDecimal  = regexp.MustCompile(`^[-+]?\d+,\d+$`)
	pairSeparator = regexp.MustCompile(`[,; ]+|[NS]`)
	// An angle has marks after its degrees, minutes and seconds, or spaces between them and a compass letter.
	markedAngle = regexp.MustCompile(`^([-+NSEW]?) ?([\d.,]+) ?(?:[°O] ?(?:([\d.,]+) ?' ?(?:([\d.,]+) ?"? ?)?)?)?([NSEW]?)$`)
	spacedAngle = regexp.MustCompile(`^([NSEW]?) ?(\d+) ([\d.]+)(?: ([\d.]+))? ?([NSEW]?)$`)

	// typography undoes what word processors and phones do to signs and marks.
	typography = strings.NewReplacer("−", "-", "–", "-", "′′", `"`, "’’", `"`, "''", `"`, "′", "'", "’", "'", "”", `"`, " \u030a", "°")
)

func parsePair(text string) (Point, bool) {
	text = strings.Trim(toASCII(text), "()[] ")
	if len(text) > maxPairLength || commaDecimal.MatchString(text) {
		return Point{}, false
	}
	if match := geopoint.FindStringSubmatch(text); match != nil {
		return pointFrom(match[1], match[2])
	}
	readings := map[Point]bool{}
	var point Point
	for _, at := range pairSeparator.FindAllStringIndex(text, -1) {
		first, second := strings.TrimRight(text[:at[1]], ",; "), text[at[1]:]
		p, ok := pointFrom(first, second)
		if !ok && strings.ContainsAny(second, "NS") {
			p, ok = pointFrom(second, first)
		}
		if ok {
			point, readings[p] = p, true
		}
	}
	return point, len(readings) == 1
}

func pointFrom(latText, lngText string) (Point, bool) {
	lat, latOK := ParseLatitude(latText)
	lng, lngOK := ParseLongitude(lngText)
	return Point{Lat: lat, Lng: lng}, latOK && lngOK
}

// parseAngle takes the two compass letters of an axis, the positive one first.
func parseAngle(text, compass string) (float64, bool) {
	if degrees, ok := parseDecimal(text); ok {
		return degrees, true
	}
	text = strings.TrimSpace(toASCII(text))
	match := markedAngle.FindStringSubmatch(text)
	if match == nil && strings.ContainsAny(text, compass) {
		match = spacedAngle.FindStringSubmatch(text)
	}
	if match == nil {
		return 0, false
	}
	sign, parts := match[1]+match[5], match[2:5]
	if len(sign) > 1 || !strings.Contains("+-"+compass, sign) {
		return 0, false
	}
	var degrees float64
	for i, part := range parts {
		if part == "" {
			break
		}
		number, ok := parseDecimal(part)
		if !ok || (i > 0 && (number >= 60 || strings.ContainsAny(parts[i-1], ".,"))) {
			return 0, false
		}
		degrees += number / math.Pow(60, float64(i))
	}
	if sign == "-" || sign == compass[1:] {
		degrees = -degrees
	}
	return degrees, true
}

// parseDecimal takes a comma as the decimal mark, since no angle runs to thousands. ParseFloat alone would accept "Inf".
func parseDecimal(text string) (float64, bool) {
	if strings.Trim(text, "0123456789.,+-eE") != "" {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return number, err == nil
}

// toASCII rewrites full-width digits, no-break spaces and typographic marks, and puts letters in upper case.
func toASCII(text string) string {
	return strings.ToUpper(strings.Join(strings.Fields(typography.Replace(norm.NFKC.String(text))), " "))
}
