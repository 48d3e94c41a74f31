package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"spotwatch/internal/config"
	"spotwatch/internal/demo"
	"spotwatch/internal/launch"
)

func TestPages(t *testing.T) {
	t.Parallel()
	osm := serveOSMReplies(t)
	server := serveForBrowser(t, "NOMINATIM_URL="+osm, "OSRM_URL="+osm, "RATE_LIMITS=geocode=2/hour,vote=3/hour",
		`BASEMAP_ATTRIBUTION=<a href="https://example.org">Invented streets</a><img src=x>`)
	for _, subject := range []string{"map", "report", "search", "travel", "docs"} {
		t.Run(subject, func(t *testing.T) {
			t.Parallel()
			browse(t, server, subject+".test.js")
		})
	}
}

func TestDemoPage(t *testing.T) {
	t.Parallel()
	server, err := launch.Serve(binary.Command(nil, "serve", "--demo"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Stop()) })
	browse(t, server, "demo.test.js")
}

func TestPageWeightWith100000Spots(t *testing.T) {
	t.Parallel()
	defaults, err := config.Load(func(string) string { return "" })
	require.NoError(t, err)
	spots, err := json.Marshal(map[string]any{"spots": demo.Spots(1, 100_000, defaults.Region, time.Now())})
	require.NoError(t, err)
	browse(t, serveAfter(t, nil, []string{"import", writeFile(t, "spots.json", spots)}), "weight.test.js")
}

// serveOSMReplies stands in for Nominatim and OSRM, with one answer each, in Jinja.
func serveOSMReplies(t *testing.T) string {
	t.Helper()
	mux := http.NewServeMux()
	for pattern, file := range map[string]string{"/search": "places.json", "/route/": "routes.json"} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, filepath.Join("browser", file)) })
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}
