// Package geo is plain geometry on the Earth's surface. Angles are degrees and distances are metres.
package geo

import (
	"math"
	"strconv"
	"strings"

	"spotwatch/internal/i18n"
)

const (
	earthRadiusMeters = 6_371_000
	radiansPerDegree  = math.Pi / 180

	// MetersPerDegree is the length of one degree of latitude.
	MetersPerDegree = earthRadiusMeters * radiansPerDegree
)

// Point is a WGS 84 position.
type Point struct {
	Lat float64 `json:"lat"`
	Lng float64 `json:"lng"`
}

// ParsePoint reads "lat,lng". Its error does not repeat the input.
func ParsePoint(text string) (Point, error) {
	n, ok := parseNumbers(text, 2)
	if !ok {
		return Point{}, i18n.M("api.issue.point")
	}
	p := Point{Lat: n[0], Lng: n[1]}
	if !p.Valid() {
		return Point{}, i18n.M("api.issue.pointRange")
	}
	return p, nil
}

// Valid reports whether p is on Earth. NaN is not.
func (p Point) Valid() bool {
	return math.Abs(p.Lat) <= 90 && math.Abs(p.Lng) <= 180
}

// Distance is the great-circle distance between a and b.
func Distance(a, b Point) float64 {
	sinLat := math.Sin((b.Lat - a.Lat) * radiansPerDegree / 2)
	sinLng := math.Sin((b.Lng - a.Lng) * radiansPerDegree / 2)
	h := sinLat*sinLat + cosDegrees(a.Lat)*cosDegrees(b.Lat)*sinLng*sinLng
	return 2 * earthRadiusMeters * math.Asin(math.Sqrt(min(h, 1)))
}

// Offset returns the point that far north and east of p. It suits distances of a few kilometres.
func (p Point) Offset(northMeters, eastMeters float64) Point {
	return Point{
		Lat: p.Lat + northMeters/MetersPerDegree,
		Lng: wrapDegrees(p.Lng + eastMeters/(MetersPerDegree*cosDegrees(p.Lat))),
	}
}

// Rounded returns p to that many decimals. Six are about 10 cm.
func (p Point) Rounded(decimals int) Point {
	scale := math.Pow10(decimals)
	return Point{Lat: math.Round(p.Lat*scale) / scale, Lng: math.Round(p.Lng*scale) / scale}
}

// FormatDegrees writes an angle in full. It never uses an exponent, which few readers expect near the equator.
func FormatDegrees(angle float64) string { return strconv.FormatFloat(angle, 'f', -1, 64) }

func cosDegrees(angle float64) float64 { return math.Cos(angle * radiansPerDegree) }

// wrapDegrees brings a longitude, or a difference of two, into -180..180.
func wrapDegrees(angle float64) float64 {
	if math.Abs(angle) <= 180 {
		return angle
	}
	return math.Remainder(angle, 360)
}

func parseNumbers(text string, count int) ([]float64, bool) {
	parts := strings.SplitN(text, ",", count)
	numbers := make([]float64, len(parts))
	for i, part := range parts {
		var err error
		if numbers[i], err = strconv.ParseFloat(strings.TrimSpace(part), 64); err != nil {
			return nil, false
		}
	}
	return numbers, len(numbers) == count
}
