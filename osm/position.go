package osm

import "spotwatch/geo"

// position is a point as GeoJSON writes it, longitude first.
type position []float64

func (p position) point() (geo.Point, bool) {
	if len(p) < 2 {
		return geo.Point{}, false
	}
	point := geo.Point{Lat: p[1], Lng: p[0]}
	return point, point.Valid()
}

// lngLat writes a point as OSRM and the geocoders want it, to about 10 cm.
func lngLat(p geo.Point) string {
	p = p.Rounded(6)
	return geo.FormatDegrees(p.Lng) + "," + geo.FormatDegrees(p.Lat)
}
