package roads_test

import (
	"crypto/md5"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/roads"
	"spotwatch/osm/osmtest"
)

const (
	content    = "the bytes of an extract"
	latestPath = "/africa/uganda-latest.osm.pbf"
	datedPath  = "/africa/uganda-270104.osm.pbf"
)

type site map[string]http.HandlerFunc

func checksumOf(content string) http.HandlerFunc {
	return osmtest.Reply(http.StatusOK, fmt.Sprintf("%x  uganda.osm.pbf\n", md5.Sum([]byte(content))))
}

// geofabrik is the default download, aimed at a stand-in that redirects as the real site does.
func geofabrik(t *testing.T, pages site) roads.Download {
	mux := http.NewServeMux()
	mux.Handle(latestPath, http.RedirectHandler(datedPath, http.StatusFound))
	for path, handler := range pages {
		mux.Handle(path, handler)
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	download := roads.Uganda
	original, err := url.Parse(download.URL)
	require.NoError(t, err)
	download.URL = server.URL + original.Path
	return download
}

func TestTheDefaultDownload(t *testing.T) {
	file := osmtest.Reply(http.StatusOK, content)
	half := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "1000")
		_, _ = w.Write([]byte(content))
		w.(http.Flusher).Flush()
	}
	for _, c := range []struct {
		name      string
		pages     site
		complaint string
	}{
		{"whole", site{datedPath: file, datedPath + ".md5": checksumOf(content), latestPath + ".md5": checksumOf("a newer one")}, ""},
		{"with a checksum for the latest only", site{datedPath: file, latestPath + ".md5": checksumOf(content)}, ""},
		{"damaged", site{datedPath: file, datedPath + ".md5": checksumOf("other bytes")}, "damaged"},
		{"with no checksum", site{datedPath: file}, "checksum"},
		{"with a page for a checksum", site{datedPath: file, datedPath + ".md5": osmtest.Reply(http.StatusOK, "<html>")}, "checksum"},
		{"blocked", site{datedPath: osmtest.Reply(http.StatusForbidden, "")}, "403 Forbidden"},
		{"broken off", site{datedPath: half, datedPath + ".md5": checksumOf(content)}, "broke off after 23 bytes"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var saved strings.Builder
			var share float64
			checked, err := geofabrik(t, c.pages).Save(t.Context(), &saved, func(s float64) { share = s })
			if c.complaint != "" {
				require.ErrorContains(t, err, c.complaint)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, []any{true, content, 1.0}, []any{checked, saved.String(), share})
		})
	}
}

func TestAStalledDownloadIsGivenUp(t *testing.T) {
	download := geofabrik(t, site{datedPath: osmtest.Held(nil, nil)})
	download.StallTimeout = 50 * time.Millisecond
	_, err := download.Save(t.Context(), new(strings.Builder), func(float64) {})
	assert.ErrorContains(t, err, "sent nothing")
}

func TestADownloadKeepsItsSecrets(t *testing.T) {
	server := osmtest.New(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	download := roads.Download{URL: strings.Replace(server.URL, "//", "//user:secret@", 1) + "/a.osm.pbf?token=secret"}
	_, err := download.Save(t.Context(), new(strings.Builder), func(float64) {})
	require.Error(t, err)
	assert.NotContains(t, err.Error()+download.String(), "secret")
}
