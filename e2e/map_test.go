package e2e

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/internal/streets"
)

// TestMapPage covers what needs a moderator, or a server with no geocoder or router.
func TestMapPage(t *testing.T) {
	t.Parallel()
	server := serveForBrowser(t, adminEnv...)
	for _, subject := range []string{"form", "mine", "votes", "browsing", "links", "old-phones"} {
		t.Run(subject, func(t *testing.T) {
			t.Parallel()
			browse(t, server, subject+".test.js")
		})
	}
}

func TestWatchingAnArea(t *testing.T) {
	t.Parallel()
	server := serveForBrowser(t, "PUSH_CONTACT=ops@example.org", "PUSH_HOSTS=127.0.0.1")
	browse(t, server, "watch.test.js", useBrowser(t, "chromium")) // a headless shell shows no notifications
}

func TestMapPageWithOwnCategories(t *testing.T) {
	t.Parallel()
	rows := "title,lat,lng,category,severity,incident_date\nFrom 2012,1.0005,31,robbery,4,2012-01-01\nFrom today,0.9995,31,robbery,4,\n"
	browse(t, serveAfter(t, adminEnv, []string{"import", writeFile(t, "spots.csv", []byte(rows))}), "categories.test.js")
}

func TestMapPageWithBuiltInPlaces(t *testing.T) {
	t.Parallel()
	var extract bytes.Buffer
	require.NoError(t, streets.Town(1, streets.Kampala).WritePBF(&extract))
	browse(t, serveAfter(t, nil, []string{"roads", "load", writeFile(t, "town.osm.pbf", extract.Bytes())}), "places.test.js")
}
