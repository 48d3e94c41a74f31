package osmtest

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"spotwatch/geo"
)

// Road is one way between the two ends of every trip that a stand-in is asked about.
type Road struct {
	Seconds float64
	Line    geo.Line
}

// OSRM offers all the roads, in order.
func OSRM(roads ...Road) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(r.URL.Path, "/route/v1/") || r.URL.Query().Get("geometries") != "geojson" {
			send(w, http.StatusBadRequest, object{"code": "InvalidQuery"})
			return
		}
		sendRoads(w, roads)
	}
}

// ValhallaQuery is the part of a request that the stand-in reads.
type ValhallaQuery struct {
	Costing, Format string
	Exclude         []struct{ Lat, Lon, Radius float64 } `json:"exclude_locations"`
}

// Valhalla offers the first few roads that keep out of the excluded circles, and enforces the default limits on those.
func Valhalla(offered int, roads ...Road) http.HandlerFunc {
	const maxLocations, maxRadius = 50, 200
	return func(w http.ResponseWriter, r *http.Request) {
		var query ValhallaQuery
		valid := json.NewDecoder(r.Body).Decode(&query) == nil && strings.HasSuffix(r.URL.Path, "/route") &&
			query.Format == "osrm" && len(query.Exclude) <= maxLocations
		open := slices.Clone(roads)
		for _, zone := range query.Exclude {
			valid = valid && zone.Radius <= maxRadius
			open = slices.DeleteFunc(open, func(road Road) bool { return road.passes(geo.Point{Lat: zone.Lat, Lng: zone.Lon}, zone.Radius) })
		}
		if !valid {
			send(w, http.StatusBadRequest, object{"code": "InvalidValue"})
			return
		}
		sendRoads(w, open[:min(len(open), offered)])
	}
}

func (r Road) passes(p geo.Point, withinMeters float64) bool {
	for i := 1; i < len(r.Line); i++ {
		if meters, _ := geo.DistanceToSegment(p, r.Line[i-1], r.Line[i]); meters <= withinMeters {
			return true
		}
	}
	return false
}

func sendRoads(w http.ResponseWriter, roads []Road) {
	if len(roads) == 0 {
		send(w, http.StatusBadRequest, object{"code": "NoRoute", "message": "Impossible route between points"})
		return
	}
	var routes []object
	for _, road := range roads {
		var coordinates [][2]float64
		for _, p := range road.Line {
			coordinates = append(coordinates, [2]float64{p.Lng, p.Lat})
		}
		routes = append(routes, object{
			"distance": road.Line.Length(), "duration": road.Seconds,
			"geometry": object{"type": "LineString", "coordinates": coordinates},
		})
	}
	send(w, http.StatusOK, object{"code": "Ok", "routes": routes, "waypoints": []object{{"distance": 4.2}, {"distance": 0}}})
}
