package osm

import (
	"spotwatch/geo"
	"spotwatch/internal/travel"
)

// Valhalla's default limits on the zones that one trip can avoid.
//
// A zone is sent as an excluded location with a radius, which excludes every road that passes within it. Polygons are
// the better known way, but their 10 km of perimeter go round only ten zones, and they exclude roads near their corners.
const (
	MaxZones      = 50
	MaxZoneMeters = 200
)

var valhallaCostings = map[travel.Mode]string{travel.Car: "auto", travel.Motorcycle: "motorcycle", travel.Bicycle: "bicycle", travel.Foot: "pedestrian"}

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
		Locations: []valhallaLocation{newLocation(trip.From, 0, travel.MaxGapMeters), newLocation(trip.To, 0, travel.MaxGapMeters)},
		Costing:   valhallaCostings[trip.Mode], Alternates: alternates,
		Format: "osrm", ShapeFormat: "geojson", DirectionsType: "none",
	}
	if trip.Steps {
		query.DirectionsType = "maneuvers"
	}
	for _, zone := range trip.Avoid {
		// Without the cutoff, a zone with no road in it would exclude the nearest road outside.
		query.ExcludeLocations = append(query.ExcludeLocations, newLocation(zone.Center, zone.RadiusMeters, zone.RadiusMeters))
	}
	return request{path: "route", body: query, optional: len(trip.Avoid) > 0}
}

func newLocation(p geo.Point, radiusMeters, cutoffMeters int) valhallaLocation {
	p = p.Rounded(6)
	return valhallaLocation{Lat: p.Lat, Lon: p.Lng, Radius: radiusMeters, SearchCutoff: cutoffMeters}
}
