package cli_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
)

func TestTheDemoHasAMapRoutesAndPlacesOfItsOwn(t *testing.T) {
	t.Parallel()
	for name, region := range map[string][]string{"in Uganda": nil, "in a region smaller than its town": {"REGION_BOUNDS=7.40,43.72,7.44,43.75"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			demo := embedded(t).with(region...).serve("serve", "--demo")
			assert.NotContains(t, demo.Output(), "roads load")
			get := func(path string, reply any) {
				require.Equal(t, http.StatusOK, demo.send("visitor", path, "", reply), path)
			}

			var list struct{ Spots []geo.Point }
			get("/api/spots", &list)
			from, to := list.Spots[0], list.Spots[len(list.Spots)-1]
			var trip struct{ Routes []struct{ Dangers []any } }
			get(fmt.Sprintf("/api/route?mode=foot&from=%f,%f&to=%f,%f", from.Lat, from.Lng, to.Lat, to.Lng), &trip)
			assert.NotEmpty(t, trip.Routes[0].Dangers)

			var at struct{ Road, Area, Attribution string }
			get(fmt.Sprintf("/api/place?at=%f,%f", from.Lat, from.Lng), &at)
			var found struct{ Places []struct{ Name string } }
			get("/api/search?q="+url.QueryEscape(at.Area), &found)
			assert.NotEmpty(t, at.Road)
			assert.Equal(t, "Invented streets", at.Attribution)
			require.NotEmpty(t, found.Places)
			assert.Equal(t, at.Area, found.Places[0].Name)

			var described struct{ Basemap struct{ URL string } }
			get("/api/region", &described)
			tile, err := http.Get(demo.URL + strings.NewReplacer("{z}", "0", "{x}", "0", "{y}", "0").Replace(described.Basemap.URL))
			require.NoError(t, err)
			defer tile.Body.Close()
			assert.Equal(t, "image/svg+xml", tile.Header.Get("Content-Type"))
		})
	}
}
