package osm

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// photonRequest leaves the country out: Photon before 1.1 answers 400 to a parameter that it does not know.
func photonRequest(text string, area Area) request {
	return request{path: "api", query: url.Values{"q": {text}, "limit": {strconv.Itoa(maxPlaces)}, "bbox": {area.bbox()}}}
}

func readPhoton(body []byte, area Area) ([]Place, bool) {
	var collection struct {
		Features []struct {
			Geometry   struct{ Coordinates position }
			Properties struct{ Name, Street, HouseNumber, District, City, State, Country, CountryCode string }
		}
	}
	if json.Unmarshal(body, &collection) != nil || collection.Features == nil {
		return nil, false
	}
	var places []Place
	readable := len(collection.Features) == 0
	for _, feature := range collection.Features {
		point, ok := feature.Geometry.Coordinates.point()
		if !ok {
			continue
		}
		readable = true
		p := feature.Properties
		if area.Country != "" && p.CountryCode != "" && !strings.EqualFold(p.CountryCode, area.Country) {
			continue
		}
		levels := []string{p.Name, strings.TrimSpace(p.HouseNumber + " " + p.Street), p.District, p.City, p.State, p.Country}
		name := cmp.Or(levels...)
		places = append(places, newPlace(name, slices.DeleteFunc(levels, func(level string) bool { return level == name }), point))
	}
	return places, readable
}
