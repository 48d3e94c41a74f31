package handlers_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"spotwatch/internal/apitest"
)

const allowOrigin = "Access-Control-Allow-Origin"

func TestOnlyOurOwnAndListedSitesWrite(t *testing.T) {
	s := apitest.Start(t, "PUBLIC_URL=https://map.example.org", "CORS_ORIGINS=https://partner.example")
	for _, origin := range []string{"", s.URL, "https://map.example.org", "https://partner.example"} {
		s.Visitor().With("Origin", origin).Report(nil)
	}
	visitor := s.Visitor()
	for _, origin := range []string{"https://other.example", "null", "https://map.example.org.other.example", "http://partner.example"} {
		refused := visitor.With("Origin", origin).Post("/api/spots", apitest.NewReport(nil)).Expect(http.StatusForbidden)
		assert.Empty(t, refused.Header.Get(allowOrigin))
	}
	assert.Equal(t, "4", visitor.Post("/api/spots", apitest.NewReport(nil)).Header.Get("RateLimit-Remaining"), "Origin comes before the limit")
	visitor.With("Origin", "https://other.example").Do(http.MethodPut, "/api/spots", nil).Expect(http.StatusMethodNotAllowed)
}

func TestAnySiteReadsWhatIsPublic(t *testing.T) {
	s := apitest.Start(t, "CORS_ORIGINS=https://partner.example")
	other, partner := s.Visitor().With("Origin", "https://other.example"), s.Visitor().With("Origin", "https://partner.example")
	assert.Equal(t, "*", other.Get("/api/spots").Header.Get(allowOrigin))
	assert.Empty(t, other.Get("/api/me").Header.Get(allowOrigin))
	assert.Equal(t, "https://partner.example", partner.Get("/api/me").Header.Get(allowOrigin))

	preflight := func(page apitest.Client) string {
		return page.With("Access-Control-Request-Method", "POST").Do(http.MethodOptions, "/api/spots", nil).Header.Get(allowOrigin)
	}
	assert.Empty(t, preflight(other))
	assert.Equal(t, "https://partner.example", preflight(partner))
}

func TestPreflightsAreFreeAndAPageCanReadA429(t *testing.T) {
	s := apitest.Start(t, "RATE_LIMITS=read=1/day")
	page := s.Visitor().With("Origin", "https://other.example")
	for range 50 {
		page.With("Access-Control-Request-Method", "GET").Do(http.MethodOptions, "/api/stats", nil).Expect(http.StatusNoContent)
	}
	page.Get("/api/stats").Expect(http.StatusOK)
	refused := page.Get("/api/stats").Expect(http.StatusTooManyRequests)
	assert.Equal(t, "*", refused.Header.Get(allowOrigin))
	for _, name := range []string{"Retry-After", "RateLimit-Limit", "RateLimit-Remaining", "RateLimit-Reset", "RateLimit-Policy"} {
		assert.Contains(t, refused.Header.Get("Access-Control-Expose-Headers"), name)
	}
}
