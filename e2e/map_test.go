package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/internal/streets"
)

// TestMapPage covers what needs a moderator, or a server with no geocoder or router.
func TestMapPage(t *testing.T) {
	server := serveForBrowser(t, adminEnv...)
	for _, subject := range []string{"form", "mine", "votes", "browsing", "links", "old-phones"} {
		t.Run(subject, func(t *testing.T) {
			t.Parallel() // They spend much of their time waiting.
			browse(t, server, subject+".test.js")
		})
	}
}

func TestWatchingAnArea(t *testing.T) {
	browse(t, serveForBrowser(t, "PUSH_CONTACT=ops@example.org", "PUSH_HOSTS=127.0.0.1"), "watch.test.js")
}

func TestMapPageWithOwnCategories(t *testing.T) {
	rows := "title,lat,lng,category,severity,incident_date\nFrom 2012,1.0005,31,robbery,4,2012-01-01\nFrom today,0.9995,31,robbery,4,\n"
	file, data := filepath.Join(t.TempDir(), "spots.csv"), "DATA_DIR="+t.TempDir()
	require.NoError(t, os.WriteFile(file, []byte(rows), 0o600))
	output, err := binary.Command([]string{data}, "import", file).CombinedOutput()
	require.NoError(t, err, "%s", output)

	browse(t, serveForBrowser(t, append(adminEnv, data)...), "categories.test.js")
}

func TestMapPageWithBuiltInPlaces(t *testing.T) {
	var extract bytes.Buffer
	require.NoError(t, streets.Town(1, streets.Kampala).WritePBF(&extract))
	file, data := filepath.Join(t.TempDir(), "town.osm.pbf"), "DATA_DIR="+t.TempDir()
	require.NoError(t, os.WriteFile(file, extract.Bytes(), 0o600))
	output, err := binary.Command([]string{data}, "roads", "load", file).CombinedOutput()
	require.NoError(t, err, "%s", output)

	browse(t, serveForBrowser(t, data), "places.test.js")
}
