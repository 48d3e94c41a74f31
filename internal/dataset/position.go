package dataset

import (
	"regexp"
	"strings"
	"unicode"

	"spotwatch/geo"
)

var (
	// wkt matches well-known text, with or without the reference system that PostGIS puts before it.
	wkt = regexp.MustCompile(`(?i)^(?:(SRID=\d+); ?)?((?:MULTI)?(?:POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION)(.*)`)
	// wktPoint may have a height and a measure after the pair.
	wktPoint = regexp.MustCompile(`(?i)^ ?Z?M?[ (]+([^ ,()]+) +([^ ,()]+)(?: +[^ ,()]+){0,2}[ )]+$`)
)

func (r *rowReader) position() (lat, lng *float64) {
	if r.columns.usesLatLng() {
		return r.degrees(fieldLat, geo.ParseLatitude), r.degrees(fieldLng, geo.ParseLongitude)
	}
	text := r.value(fieldPosition)
	if match := wkt.FindStringSubmatch(text); match != nil {
		return r.wellKnownText(match[1], match[2], match[3])
	}
	point, ok := geo.ParseCoordinates(text)
	switch {
	case !ok:
		r.complain(fieldPosition, "must be a latitude and a longitude, as in 0.3476, 32.5825")
		return nil, nil
	case r.columns.hints.lngFirst && !strings.ContainsFunc(text, unicode.IsLetter):
		return &point.Lng, &point.Lat
	default:
		return &point.Lat, &point.Lng
	}
}

// degrees takes its side from the header, unless the cell has a sign or a compass letter.
func (r *rowReader) degrees(f field, parse func(string) (float64, bool)) *float64 {
	degrees := r.number(f, parse)
	if degrees != nil && *degrees > 0 && r.columns.hints.negative[f] && !strings.ContainsAny(r.value(f), "NnEe") {
		*degrees = -*degrees
	}
	return degrees
}

func (r *rowReader) wellKnownText(srid, kind, coordinates string) (lat, lng *float64) {
	if srid != "" && checkCRS(srid) != nil {
		r.fatal = checkCRS(srid)
	}
	if match := wktPoint.FindStringSubmatch(coordinates); match != nil && strings.HasSuffix(strings.ToUpper(kind), "POINT") {
		x, xOK := plainNumber(match[1])
		y, yOK := plainNumber(match[2])
		if xOK && yOK {
			return &y, &x
		}
	}
	r.complain(fieldPosition, "must be one point, as in POINT (32.5825 0.3476)")
	return nil, nil
}
