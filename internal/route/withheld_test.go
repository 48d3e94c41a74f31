package route_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"spotwatch/internal/apitest"
	"spotwatch/osm/osmtest"
)

func TestAWithheldTitleNamesNoWaypointOrHotspot(t *testing.T) {
	t.Parallel()
	server, _ := start(t, "OSRM_URL", osmtest.OSRM(road(0, 600)))
	report := func(title string) apitest.Reported {
		return server.Visitor().Report(apitest.JSON{"title": title, "lat": home.Lat, "lng": home.Lng})
	}
	report("Dark lane")
	for range 2 {
		named := report("Okello robs here")
		for range 4 {
			server.Visitor().Vote(named.ID, 1).Expect(http.StatusOK)
		}
		for range 3 {
			server.Visitor().Post(named.Path("/flag"), apitest.JSON{"reason": "names_person"}).Expect(http.StatusOK)
		}
	}

	gpx := string(server.Visitor().Get(trip + "&format=gpx").Expect(http.StatusOK).Body)
	assert.Contains(t, gpx, "<name>Text withheld until a moderator has looked</name>")
	assert.NotContains(t, gpx, "Okello")
	assert.Equal(t, "Dark lane", server.Visitor().Get("/api/hotspots").Text("hotspots.0.name"))
}
