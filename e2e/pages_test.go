package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"spotwatch/internal/config"
	"spotwatch/internal/demo"
	"spotwatch/internal/launch"
)

func TestPages(t *testing.T) {
	osm := serveOSMReplies(t)
	server := serveForBrowser(t, "NOMINATIM_URL="+osm, "OSRM_URL="+osm, "RATE_LIMITS=geocode=2/hour,vote=3/hour",
		`BASEMAP_ATTRIBUTION=<a href="https://example.org">Invented streets</a><img src=x>`)
	for _, subject := range []string{"map", "report", "search", "travel", "docs"} {
		t.Run(subject, func(t *testing.T) {
			t.Parallel() // they spend much of their time waiting
			browse(t, server, subject+".test.js")
		})
	}
}

func TestDemoPage(t *testing.T) {
	server, err := launch.Serve(binary.Command(nil, "serve", "--demo"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Stop()) })
	browse(t, server, "demo.test.js")
}

func TestPageWeightWith100000Spots(t *testing.T) {
	defaults, err := config.Load(func(string) string { return "" })
	require.NoError(t, err)
	spots, err := json.Marshal(map[string]any{"spots": demo.Spots(1, 100_000, defaults.Region, time.Now())})
	require.NoError(t, err)
	file, data := filepath.Join(t.TempDir(), "spots.json"), "DATA_DIR="+t.TempDir()
	require.NoError(t, os.WriteFile(file, spots, 0o600))
	output, err := binary.Command([]string{data}, "import", file).CombinedOutput()
	require.NoError(t, err, "%s", output)

	browse(t, serveForBrowser(t, data), "weight.test.js")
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
