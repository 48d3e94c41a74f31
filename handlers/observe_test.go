package handlers_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
	"spotwatch/internal/launch"
)

func TestErrorsComeInBothFormats(t *testing.T) {
	client := apitest.Start(t).Visitor()
	assert.NotEmpty(t, client.Get("/api/nothing").Expect(http.StatusNotFound).Text("error"))
	wrongMethod := client.Do(http.MethodPatch, "/api/stats", nil).Expect(http.StatusMethodNotAllowed)
	assert.Contains(t, wrongMethod.Header.Get("Allow"), http.MethodGet)
	assert.Empty(t, wrongMethod.Header.Get("RateLimit-Limit"))

	problem := client.With("Accept", "application/problem+json").Post("/api/spots", apitest.NewReport(apitest.JSON{"title": nil}))
	assert.JSONEq(t, `{
		"type": "about:blank", "title": "Bad Request", "status": 400, "detail": "title is required",
		"issues": [{"code": "required", "path": ["title"], "message": "title is required"}]}`, string(problem.Body))
}

func TestNothingKeptNamesAVisitor(t *testing.T) {
	address, err := launch.FreeAddress()
	require.NoError(t, err)
	s := apitest.Start(t, "LOG_LEVEL=debug", "METRICS_ADDR="+address, "RATE_LIMITS=search=1/day")

	phone := s.From("203.0.113.77").With("User-Agent", "Telltale/1.0")
	id := phone.Report(nil).ID
	phone.Flag(id).Expect(http.StatusOK)
	phone.Get("/api/search?q=telltale").Expect(http.StatusOK)
	refused := phone.Get("/api/search?q=telltale").Expect(http.StatusTooManyRequests)
	phone.Do("TELLTALE", "/telltale", nil)

	var metrics []byte
	waitFor(t, "metrics are served", func() bool {
		reply, err := http.Get("http://" + address + "/metrics")
		if err != nil {
			return false
		}
		defer reply.Body.Close()
		metrics, err = io.ReadAll(reply.Body)
		return err == nil
	})
	assert.Contains(t, string(metrics), `spotwatch_moderation_queue_length{queue="flagged"} 1`)
	assert.Contains(t, string(metrics), `spotwatch_moderation_queue_age_seconds{queue="pending"} 0`)
	for _, line := range []string{
		`spotwatch_http_requests_total{method="POST",route="/api/spots",status="201"} 1`, `spotwatch_ratelimit_refusals_total{policy="search"} 1`,
		"spotwatch_ratelimit_fallback_total", "spotwatch_ratelimit_batch_size_count", "spotwatch_replica_lag_seconds", "spotwatch_spots 1",
	} {
		assert.Contains(t, string(metrics), line)
	}

	s.Stop()
	var database string
	require.NoError(t, s.SQL().QueryRow(t.Context(), `SELECT schema_to_xml('public', true, false, '')::text`).Scan(&database))
	assert.Contains(t, database, "rate_limit_refusals")
	assert.Contains(t, s.Logs(), "request_id="+refused.Header.Get("X-Request-Id"))
	assert.NotRegexp(t, `(?i)203\.0\.113|telltale`, s.Logs()+string(metrics)+database)
}

func TestTheRegionIsASetting(t *testing.T) {
	uganda := apitest.Start(t).Visitor().Get("/api/region").Expect(http.StatusOK)
	assert.Equal(t, []any{29.5, -1.6, 35.1, 4.3}, uganda.List("bounds"))
	assert.Equal(t, []any{"999", "112"}, uganda.List("emergency"))

	london := apitest.Start(t, "REGION_BOUNDS=-0.6,51.2,0.4,51.8", "REGION_NAME=London")
	assert.Empty(t, london.Visitor().Get("/api/region").List("emergency"))
	london.Visitor().Report(apitest.JSON{"lat": 51.5, "lng": -0.1})
	assert.Contains(t, london.Visitor().Post("/api/spots", apitest.NewReport(nil)).Expect(http.StatusBadRequest).Text("error"), "London")
}
