package osm

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// These tests only read the settings: they build no request.

func TestWhereSettingsPoint(t *testing.T) {
	describe := func(e endpoint) string {
		if e.base == nil {
			return "nowhere"
		}
		return e.base.String() + " every " + e.pace.String()
	}
	for _, test := range []struct {
		name             string
		settings         Settings
		geocoder, router string
		asYouType        bool
		notes            []string
	}{
		{
			name: "nothing set", geocoder: "nowhere", router: "nowhere",
			notes: []string{"To turn on routes and place search, run `spotwatch roads load`"},
		},
		{
			name: "a contact alone", settings: Settings{Contact: "maps@example.org"},
			geocoder: "https://nominatim.openstreetmap.org every 1s", router: "https://valhalla1.openstreetmap.de every 1s",
			notes: []string{"spotwatch roads load", "https://operations.osmfoundation.org/policies/nominatim/", "Routing uses valhalla1.openstreetmap.de"},
		},
		{
			name:     "servers of one's own",
			settings: Settings{Contact: "maps@example.org", PhotonURL: "http://photon:2322", OSRMURL: "http://osrm:5000", RouterPace: new(time.Minute)},
			geocoder: "http://photon:2322 every 0s", router: "http://osrm:5000 every 1m0s", asYouType: true,
		},
		{
			name:     "public hosts by their URLs",
			settings: Settings{NominatimURL: "https://Nominatim.OpenStreetMap.org.:443", OSRMURL: "https://router.project-osrm.org", RouterPace: new(time.Millisecond)},
			geocoder: "https://Nominatim.OpenStreetMap.org.:443 every 1s", router: "https://router.project-osrm.org every 1ms",
			notes: []string{"Place search uses", "Routing uses", "ROUTER_RATE allows more than 1/sec"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			assert.NoError(t, test.settings.Check())
			assert.Equal(t, test.geocoder, describe(test.settings.geocoder()))
			assert.Equal(t, test.router, describe(test.settings.router()))
			geocoder := NewGeocoder(test.settings, Area{}, Options{})
			assert.Equal(t, test.asYouType, geocoder != nil && geocoder.AsYouType())
			notes := test.settings.Notes(false)
			assert.Len(t, notes, len(test.notes))
			for _, note := range test.notes {
				assert.Contains(t, strings.Join(notes, "\n"), note)
			}
		})
	}
}

func TestWithBuiltInRoadsNoPublicHostIsMentioned(t *testing.T) {
	assert.Empty(t, Settings{Contact: "maps@example.org"}.Notes(true))
}

func TestBadSettingsAreNamed(t *testing.T) {
	for complaint, settings := range map[string]Settings{
		"OSM_CONTACT":                  {Contact: "Maps <maps@example.org>"},
		"NOMINATIM_URL and PHOTON_URL": {NominatimURL: "http://a", PhotonURL: "http://b"},
		"OSRM_URL and VALHALLA_URL":    {OSRMURL: "http://a", ValhallaURL: "http://b"},
		"NOMINATIM_URL: use":           {NominatimURL: "localhost:8080"},
		"PHOTON_URL: use":              {PhotonURL: "http://photon/api?key=secret"},
		"OSRM_URL: use":                {OSRMURL: "ftp://user:secret@osrm"},
		"VALHALLA_URL: use":            {ValhallaURL: "http://"},
	} {
		if err := settings.Check(); assert.ErrorContains(t, err, complaint) {
			assert.NotContains(t, err.Error(), "secret")
		}
	}
}
