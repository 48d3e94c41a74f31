package cli_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/streets"
)

func TestRoadsCommands(t *testing.T) {
	t.Parallel()
	site, dir := external(t).with("RATE_LIMITS=read=off"), t.TempDir()
	extract := filepath.Join(dir, "town.osm.pbf")
	require.NoError(t, streets.Town(1, streets.Kampala).WriteFile(extract))
	web := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer web.Close()
	server := site.serve()
	hasRoads := func() bool {
		var region struct {
			BuiltIn bool `json:"places_built_in"`
		}
		return server.send("visitor", "/api/region", "", &region) == http.StatusOK && region.BuiltIn
	}
	assert.Contains(t, server.Output(), "spotwatch roads load")
	assert.Contains(t, site.run("roads", "show"), "No roads are loaded")

	assert.Contains(t, site.run("roads", "load", extract), "OpenStreetMap contributors")
	server.await(hasRoads)
	assert.Equal(t, http.StatusOK, server.send("visitor", "/api/route?from=0.31,32.57&to=0.33,32.59", "", nil))
	site.run("roads", "load", web.URL+"/town.osm.pbf?key=secret")
	shown := site.run("roads")
	assert.Contains(t, shown, web.URL+"/town.osm.pbf\n")

	elsewhere := site.with("REGION_BOUNDS=9.4,47,9.7,47.3")
	require.NoError(t, os.WriteFile(extract+".md5", []byte("00000000000000000000000000000000  town.osm.pbf"), 0o600))
	assert.Contains(t, site.fails("roads", "load", web.URL+"/town.osm.pbf"), "nothing was changed: the download is damaged")
	assert.Contains(t, site.fails("roads", "load", site.file("title,lat,lng")), "not an OpenStreetMap extract")
	assert.Contains(t, elsewhere.fails("roads", "load", extract), "REGION_BOUNDS")
	assert.Equal(t, shown, site.run("roads", "show"))

	assert.Contains(t, site.run("roads", "drop"), "Dropped")
	assert.Contains(t, site.run("roads", "drop"), "No roads were loaded")
	server.await(func() bool { return !hasRoads() })
}
