package handlers_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/internal/apitest"
)

func TestTheMapOutlivesPostgres(t *testing.T) {
	t.Parallel()
	cluster := dbtest.NewCluster(t)
	s := apitest.Start(t, "DATABASE_URL="+cluster.URL, "RATE_LIMITS=read=10/366days", apitest.Patience+"=5s")
	// Jobs that cannot start have a line of their own in the log.
	waitFor(t, "the jobs start", func() bool { return countRows(t, s, "river_queue") == 2 })
	reported := s.Visitor().Report(nil)
	line := apitest.JSON{"line": []apitest.JSON{{"lat": 0.34, "lng": 32.5825}, {"lat": 0.35, "lng": 32.5825}}}

	for i, fault := range []struct{ start, end func() }{{cluster.Freeze, cluster.Thaw}, {cluster.Kill, cluster.Start}} {
		reader, writer := s.Visitor(), s.Visitor()
		for range 7 {
			reader.Get("/api/stats").Expect(http.StatusOK)
		}
		fault.start()

		assert.Len(t, listed(reader, ""), 1)
		assert.Equal(t, "1", reader.Get(reported.Path("")).Expect(http.StatusOK).Header.Get("RateLimit-Remaining"))
		reader.Get("/api/stats").Expect(http.StatusOK)
		reader.Get("/api/stats").Expect(http.StatusTooManyRequests)
		assert.Len(t, reader.Get("/api/search?q=junction&places=0").List("spots"), 1)
		assert.NotEmpty(t, writer.Vote(reported.ID, 1).Expect(http.StatusServiceUnavailable).Header.Get("Retry-After"))

		waitFor(t, "health fails", func() bool { return reader.Get("/api/health").Status == http.StatusServiceUnavailable })
		assert.JSONEq(t, `{"ok": false, "error": "The database is not answering."}`, string(reader.Get("/api/health").Body))
		reader.Get("/api/ready").Expect(http.StatusOK)
		s.Advance(61 * time.Second)
		checked := reader.Post("/api/route/check", line).Expect(http.StatusOK)
		assert.Len(t, checked.List("dangers"), 1)
		assert.Equal(t, true, checked.Value("stale"))

		fault.end()
		waitFor(t, "the log says so", func() bool { return strings.Count(s.Logs(), "Postgres is back") == i+1 })
		reader.Get("/api/stats").Expect(http.StatusTooManyRequests)
		assert.Equal(t, "59", writer.Vote(reported.ID, 1).Expect(http.StatusOK).Header.Get("RateLimit-Remaining"))
		require.Equal(t, 2*(i+1), strings.Count(s.Logs(), "\n"), "one line going down, and one coming back")
	}
}
