package osm

import (
	"fmt"
	"net/url"
	"path"
	"strconv"

	"spotwatch/internal/travel"
)

// osrmMode tells which mode a server was built for. OSRM cannot be asked, and ignores the profile in a request,
// so this goes by the path under which FOSSGIS, and those who copy it, serve each mode.
func osrmMode(base *url.URL) travel.Mode {
	switch path.Base(base.Path) {
	case "routed-bike":
		return travel.Bicycle
	case "routed-foot":
		return travel.Foot
	default:
		return travel.Car
	}
}

func osrmRequest(trip Trip) request {
	return request{
		path: "route/v1/driving/" + lngLat(trip.From) + ";" + lngLat(trip.To),
		query: url.Values{
			"alternatives": {strconv.Itoa(alternates)},
			"geometries":   {"geojson"},
			"overview":     {"full"}, // the default cuts corners, and would miss spots
			"steps":        {strconv.FormatBool(trip.Steps)},
			"radiuses":     {fmt.Sprintf("%d;%[1]d", travel.MaxGapMeters)},
		},
	}
}
