package osmtest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"spotwatch/geo"
)

// Place is a place in Kampala, as far as its address goes.
type Place struct {
	Name string
	geo.Point
}

// Detail is the first three levels of every [Place]'s address.
const Detail = "Kawempe, Kampala, Central Region"

// Nominatim finds the same places for any text.
func Nominatim(places ...Place) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		if !strings.HasSuffix(r.URL.Path, "/search") || query.Get("q") == "" || query.Get("format") != "jsonv2" {
			send(w, http.StatusBadRequest, object{"error": object{"code": 400, "message": "Nothing to search for."}})
			return
		}
		results := []object{}
		for i, p := range places {
			results = append(results, object{
				"place_id": i, "osm_id": 1 << 33, "name": p.Name, "display_name": p.Name + ", " + Detail + ", Uganda",
				"lat": fmt.Sprintf("%.7f", p.Lat), "lon": fmt.Sprintf("%.7f", p.Lng), "importance": 0.4,
			})
		}
		send(w, http.StatusOK, results)
	}
}

// Photon finds the same places for any text. It knows only the parameters of versions before 1.1.
func Photon(places ...Place) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		valid := strings.HasSuffix(r.URL.Path, "/api") && r.URL.Query().Get("q") != ""
		for name := range r.URL.Query() {
			valid = valid && slices.Contains([]string{"q", "limit", "lat", "lon", "zoom", "bbox", "layer", "osm_tag"}, name)
		}
		if !valid {
			send(w, http.StatusBadRequest, object{"message": "Unknown query parameter."})
			return
		}
		features := []object{}
		for _, p := range places {
			features = append(features, object{
				"type":     "Feature",
				"geometry": object{"type": "Point", "coordinates": []float64{p.Lng, p.Lat}},
				"properties": object{
					"name": p.Name, "district": "Kawempe", "city": "Kampala", "state": "Central Region",
					"country": "Uganda", "countrycode": "UG", "osm_id": 1 << 33,
				},
			})
		}
		send(w, http.StatusOK, object{"type": "FeatureCollection", "features": features})
	}
}
