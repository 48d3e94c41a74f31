package osm

import "spotwatch/geo"

// MaxZones is how many zones one trip can avoid under Valhalla's default limits.
//
// A zone is sent as an excluded location with a radius, which bars every road that passes within it. Polygons are
// the better known way, but their 10 km of perimeter go round only ten zones, and they bar roads near their corners.
const MaxZones = 50

var valhallaCostings = map[Mode]string{Car: "auto", Motorcycle: "motorcycle", Bicycle: "bicycle", Foot: "pedestrian"}

type valhallaLocation struct {
	Lat          float64 `json:"lat"`
	Lon          float64 `json:"lon"`
	Radius       int     `json:"radius,omitzero"`
	SearchCutoff int     `json:"search_cutoff"`
}

type valhallaQuery struct {
	Locations        []valhallaLocation `json:"locations"`
	ExcludeLocations []valhallaLocation `json:"exclude_locations,omitempty"`
	Costing          string             `json:"costing"`
	Alternates       int                `json:"alternates"`
	Format           string             `json:"format"`
	ShapeFormat      string             `json:"shape_format"`
	DirectionsType   string             `json:"directions_type"`
}

func valhallaRequest(trip Trip) request {
	query := valhallaQuery{
		Locations: []valhallaLocation{locate(trip.From, 0, maxSnapMeters), locate(trip.To, 0, maxSnapMeters)},
		Costing:   valhallaCostings[trip.Mode], Alternates: alternates,
		Format: "osrm", ShapeFormat: "geojson", DirectionsType: "none",
	}
	for _, center := range trip.Avoid.Centers {
		// Without the cutoff, a zone with no road in it would bar the nearest road outside.
		query.ExcludeLocations = append(query.ExcludeLocations, locate(center, trip.Avoid.RadiusMeters, trip.Avoid.RadiusMeters))
	}
	return request{path: "route", body: query, optional: len(trip.Avoid.Centers) > 0}
}

func locate(p geo.Point, radiusMeters, cutoffMeters int) valhallaLocation {
	return valhallaLocation{Lat: rounded(p.Lat), Lon: rounded(p.Lng), Radius: radiusMeters, SearchCutoff: cutoffMeters}
}
