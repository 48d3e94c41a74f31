package osm

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"spotwatch/geo"
)

func TestPlacesWithNoNameOfTheirOwn(t *testing.T) {
	point := geo.Point{Lat: -0.6, Lng: 30.65}

	places, ok := readNominatim([]byte(`[
		{"name": "", "display_name": "High Street, Mbarara, Mbarara, Uganda", "lat": "-0.6", "lon": "30.65"},
		{"display_name": "Uganda", "lat": "-0.6", "lon": "30.65"},
		{"name": "Nowhere", "lat": "", "lon": ""}]`), Area{})
	assert.True(t, ok)
	assert.Equal(t, []Place{{"High Street", "Mbarara, Uganda", point}, {"Uganda", "", point}}, places)

	places, ok = readPhoton([]byte(`{"features": [
		{"geometry": {"coordinates": [30.65, -0.6]}, "properties": {"housenumber": "7", "street": "High Street", "city": "Mbarara"}},
		{"geometry": {"coordinates": [30.06, -1.5]}, "properties": {"name": "Over the border", "countrycode": "RW"}}]}`), Area{Country: "UG"})
	assert.True(t, ok)
	assert.Equal(t, []Place{{"7 High Street", "Mbarara", point}}, places)
}
