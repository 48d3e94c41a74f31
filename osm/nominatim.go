package osm

import (
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"spotwatch/geo"
)

func nominatimRequest(text string, area Area) request {
	query := url.Values{
		"q": {text}, "format": {"jsonv2"}, "limit": {strconv.Itoa(maxPlaces)},
		"viewbox": {area.bbox()}, "bounded": {"1"},
	}
	if area.Country != "" {
		query.Set("countrycodes", strings.ToLower(area.Country))
	}
	return request{path: "search", query: query}
}

func readNominatim(body []byte, _ Area) ([]Place, bool) {
	var results []struct {
		Name        string `json:"name"`
		DisplayName string `json:"display_name"`
		Lat         string `json:"lat"`
		Lon         string `json:"lon"`
	}
	if json.Unmarshal(body, &results) != nil || results == nil {
		return nil, false
	}
	var places []Place
	for _, result := range results {
		point, err := geo.ParsePoint(result.Lat + "," + result.Lon)
		if err != nil {
			continue
		}
		name := result.Name
		if name == "" {
			name, _, _ = strings.Cut(result.DisplayName, ", ")
		}
		within := strings.TrimPrefix(result.DisplayName+", ", name+", ")
		places = append(places, newPlace(name, strings.Split(within, ", "), point))
	}
	// Results that are all unreadable must not be remembered as "no such place".
	return places, len(places) > 0 || len(results) == 0
}
