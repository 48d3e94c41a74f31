package cli_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/internal/alert"
)

func TestADeliveryOutlastsItsReplicaButNotARestore(t *testing.T) {
	t.Parallel()
	var calls atomic.Int64
	ids := make(chan string, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if ids <- r.Header.Get("webhook-id"); calls.Add(1) == 1 {
			<-r.Context().Done()
		}
	}))
	defer receiver.Close()
	nextID := func() string {
		select {
		case id := <-ids:
			return id
		case <-time.After(2 * time.Minute):
			require.FailNow(t, "nothing was delivered")
			return ""
		}
	}
	url := dbtest.New(t)
	site := site{t: t, env: []string{"DATABASE_URL=" + url, firstSalt, "WEBHOOK_ALLOW=127.0.0.1"}}
	conn := dbtest.Connect(t, url)
	_, err := conn.Exec(t.Context(), `INSERT INTO webhooks (url, secret, events, language, enabled, created_at) VALUES ($1, $2, '{spot.published}', 'en', true, now())`,
		receiver.URL, alert.NewSecret())
	require.NoError(t, err)

	doomed := site.serve()
	require.Equal(t, http.StatusCreated, doomed.report("a visitor"))
	first := nextID()
	doomed.Kill()
	backup := filepath.Join(t.TempDir(), "backup")
	site.run("backup", backup)

	// This stands for the minute in which the dead replica's lease and its job time out.
	_, err = conn.Exec(t.Context(), `UPDATE river_job SET attempted_at = now() - interval '1 minute'; DELETE FROM river_leader`)
	require.NoError(t, err)
	survivor := site.serve()
	assert.Equal(t, first, nextID())
	require.NoError(t, survivor.Stop())

	site.run("restore", "--overwrite", backup)
	var jobs, webhooks int
	require.NoError(t, conn.QueryRow(t.Context(), `SELECT (SELECT count(*) FROM river_job), (SELECT count(*) FROM webhooks)`).Scan(&jobs, &webhooks))
	assert.Equal(t, []int{0, 1}, []int{jobs, webhooks})
}
