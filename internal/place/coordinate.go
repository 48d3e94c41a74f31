package place

import (
	"math"
	"strconv"

	"spotwatch/geo"
	"spotwatch/internal/i18n"
	"spotwatch/osm"
)

// OutsideError means that a typed coordinate is not in the region. Its message is fit to show a user.
type OutsideError struct{ i18n.Message }

func coordinatePlace(point geo.Point) osm.Place {
	// Seven decimals are a centimetre. Minutes and seconds would otherwise give sixteen.
	format := func(degrees float64) string { return strconv.FormatFloat(math.Round(degrees*1e7)/1e7, 'f', -1, 64) }
	return osm.Place{Name: format(point.Lat) + ", " + format(point.Lng), Point: point}
}
