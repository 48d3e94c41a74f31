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
	for _, subject := range []string{"form", "mine", "votes", "browsing", "old-phones"} {
		t.Run(subject, func(t *testing.T) {
			t.Parallel() // They spend much of their time waiting.
			browse(t, server, subject+".test.js")
		})
	}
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
