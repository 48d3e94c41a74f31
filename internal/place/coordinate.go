package place

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"spotwatch/geo"
	"spotwatch/osm"
)

// OutsideError means that a typed coordinate is not in the region. Its text is fit to show a user.
type OutsideError string

func (e OutsideError) Error() string { return string(e) }

// coordinatePattern takes what phones and map apps copy: "0.3476, 32.5825", "(0.3476 32.5825)", "0.6072° S, 30.6545° E".
var coordinatePattern = regexp.MustCompile(`(?i)^\(?([-+]?\d*\.?\d+)°? ?([NS]?) ?[,; ] ?([-+]?\d*\.?\d+)°? ?([EW]?)\)?$`)

func parseCoordinate(text string) (geo.Point, bool) {
	match := coordinatePattern.FindStringSubmatch(strings.ReplaceAll(text, "−", "-"))
	if match == nil {
		return geo.Point{}, false
	}
	point, err := geo.ParsePoint(match[1] + "," + match[3])
	if strings.EqualFold(match[2], "S") {
		point.Lat = -math.Abs(point.Lat)
	}
	if strings.EqualFold(match[4], "W") {
		point.Lng = -math.Abs(point.Lng)
	}
	return point, err == nil
}

func coordinatePlace(point geo.Point) osm.Place {
	name := strconv.FormatFloat(point.Lat, 'f', -1, 64) + ", " + strconv.FormatFloat(point.Lng, 'f', -1, 64)
	return osm.Place{Name: name, Point: point}
}
