package e2e

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/launch"
)

func TestPanel(t *testing.T) {
	t.Parallel()
	for _, subject := range []string{"panel", "panel-mistakes", "panel-trust", "panel-layout"} {
		t.Run(subject, func(t *testing.T) {
			t.Parallel()
			browse(t, serveWithAdmin(t), subject+".test.js")
		})
	}
}

func TestPanelWithImportedSpots(t *testing.T) {
	t.Parallel()
	data := "DATA_DIR=" + t.TempDir()
	// With a half-life of a year, a spot of this age fades within months.
	old := time.Now().AddDate(-4, 0, 0).Format(time.DateOnly)
	for source, rows := range map[string]string{
		"Police & press": "Old killing,0.31,32.51,murder,5," + old + "\nOld stabbing,0.32,32.52,stabbing,4," + old,
		"Survey":         "Old theft,0.33,32.53,robbery,2," + old,
	} {
		file := filepath.Join(t.TempDir(), "spots.csv")
		require.NoError(t, os.WriteFile(file, []byte("title,lat,lng,category,severity,incident_date\n"+rows), 0o600))
		output, err := binary.Command([]string{data}, "import", file, "--source", source).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	browse(t, serveWithAdmin(t, data), "panel-imports.test.js")
}

func TestPanelAlerts(t *testing.T) {
	t.Parallel()
	var (
		mu    sync.Mutex
		paths []string
	)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.Method == http.MethodPost {
			paths = append(paths, r.URL.Path)
		} else {
			assert.NoError(t, json.NewEncoder(w).Encode(paths))
		}
	}))
	t.Cleanup(receiver.Close)
	server := serveWithAdmin(t, "WEBHOOK_ALLOW=127.0.0.1", "PUSH_CONTACT=ops@example.org", "PUSH_HOSTS="+receiver.Listener.Addr().String())
	browse(t, server, "panel-alerts.test.js", "RECEIVER="+receiver.URL)
}

func serveWithAdmin(t *testing.T, env ...string) *launch.Process {
	t.Helper()
	return serveForBrowser(t, append(env, adminEnv...)...)
}

func TestPanelOnAFirstStart(t *testing.T) {
	t.Parallel()
	server := serveForBrowser(t, "TRUSTED_PROXIES=", "RATE_LIMITS=login=100/hour")
	link := regexp.MustCompile(`/admin#\S+`)
	require.NoError(t, server.Await(func() bool { return link.MatchString(server.Output()) }))
	browse(t, server, "panel-setup.test.js", "SETUP_LINK="+link.FindString(server.Output()))
}
