package admin_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
)

// guardedRoutes comes from the router, so that a new route cannot be forgotten. Signing out is last.
func guardedRoutes(t *testing.T, server *apitest.Server) (routes [][2]string) {
	for _, route := range server.App.Routes {
		method, path, _ := strings.Cut(route, " ")
		switch {
		case path == "/api/auth/login", path == "/api/auth/setup", path == "/api/auth/logout":
		case strings.HasPrefix(path, "/api/admin"), strings.HasPrefix(path, "/api/auth"):
			routes = append(routes, [2]string{method, strings.Replace(path, ":id", "999", 1)})
		}
	}
	require.Greater(t, len(routes), 20)
	return append(routes, [2]string{http.MethodPost, "/api/auth/logout"})
}

func TestEveryRouteChecksItsCaller(t *testing.T) {
	t.Parallel()
	d := open(t, "RATE_LIMITS=login=100/hour")
	moderator, _ := d.hire("mod@example.org", "moderator")
	admitted := []int{http.StatusOK, http.StatusNoContent, http.StatusBadRequest, http.StatusNotFound}

	for _, route := range guardedRoutes(t, d.Server) {
		method, path := route[0], route[1]
		d.Visitor().Do(method, path, nil).Expect(http.StatusUnauthorized)
		d.bearer("made-up").Do(method, path, nil).Expect(http.StatusUnauthorized)

		reply := moderator.Do(method, path, nil)
		if strings.HasPrefix(path, "/api/admin/team") || path == "/api/admin/settings" || path == "/api/admin/categories" || strings.HasPrefix(path, "/api/admin/webhooks") {
			reply.Expect(http.StatusForbidden)
		} else {
			assert.Contains(t, admitted, reply.Status, route)
		}

		reply = d.admin.Do(method, path, nil)
		assert.Contains(t, admitted, reply.Status, route)
		assert.Contains(t, reply.Header.Get("Cache-Control"), "no-store", route)
		assert.NotEmpty(t, reply.Header.Get("RateLimit-Policy"), route)
	}
}

func TestTheCookieSignsNoWriteFromAnotherSite(t *testing.T) {
	t.Parallel()
	const partner = "https://partner.example"
	d := open(t, "CORS_ORIGINS="+partner)
	session := login(d.Visitor(), adminEmail, password, "")
	browser := d.Visitor().With("Cookie", "spotwatch_session="+session.Text("token"))

	for _, route := range guardedRoutes(t, d.Server) {
		for _, origin := range []string{partner, "https://other.example", "null"} {
			reply := browser.With("Origin", origin).Do(route[0], route[1], nil)
			assert.Empty(t, reply.Header.Get("Access-Control-Allow-Credentials"))
			if route[0] != http.MethodGet {
				reply.Expect(http.StatusForbidden)
			}
		}
	}
	path, approve := spotPath(d.report(nil), "/moderate"), JSON{"action": "approve"}
	browser.With("Origin", d.URL).Post(path, approve).Expect(http.StatusOK)
	d.admin.With("Origin", partner).Post(path, approve).Expect(http.StatusOK)
}

func TestAnAccountHasOneBudgetAndStrangersSpendRead(t *testing.T) {
	t.Parallel()
	d := open(t, "RATE_LIMITS=moderator=2/day,read=1/day")
	stranger := d.From("192.0.2.1")
	assert.Equal(t, "1;w=86400", stranger.Get("/api/admin/log").Expect(http.StatusUnauthorized).Header.Get("RateLimit-Policy"))
	for range 30 {
		stranger.With("Authorization", "Bearer made-up").Get("/api/admin/log").Expect(http.StatusTooManyRequests)
	}

	d.admin.With("X-Forwarded-For", "192.0.2.1").Get("/api/admin/log").Expect(http.StatusOK)
	d.admin.Get("/api/admin/log").Expect(http.StatusOK)
	d.signIn(adminEmail).Get("/api/admin/log").Expect(http.StatusTooManyRequests)
}

func TestBadInputIsNamed(t *testing.T) {
	t.Parallel()
	d := open(t)
	id := d.report(nil)
	for _, c := range []struct {
		method, path string
		body         any
		field        string
	}{
		{"GET", "/api/admin/spots?queue=urgent", nil, "queue"},
		{"GET", "/api/admin/spots?q=%00", nil, "q"},
		{"GET", "/api/admin/spots?q=%ff", nil, "q"},
		{"GET", "/api/admin/spots?reporter=someone", nil, "reporter"},
		{"GET", "/api/admin/spots?cursor=-1", nil, "cursor"},
		{"GET", "/api/admin/spots?limit=1001", nil, "limit"},
		{"GET", "/api/admin/spots/x", nil, "id"},
		{"GET", "/api/admin/log?spot_id=1&batch_id=1", nil, "batch_id"},
		{"GET", "/api/admin/throttled?policy=nonesuch", nil, "policy"},
		{"GET", "/api/admin/throttled?cursor=1.read.%00", nil, "cursor"},
		{"POST", spotPath(id, "/moderate"), JSON{"action": "erase"}, "action"},
		{"POST", spotPath(id, "/moderate"), JSON{"action": "reject", "version": 1e30}, "version"},
		{"POST", spotPath(id, "/moderate"), JSON{"action": "reject", "note": strings.Repeat("x", 301)}, "note"},
		{"PATCH", spotPath(id, ""), JSON{"moderation": "rejected"}, "title"},
		{"PATCH", spotPath(id, ""), JSON{"title": "x"}, "title"},
		{"PATCH", spotPath(id, ""), JSON{"title": nil}, "title"},
		{"PATCH", spotPath(id, ""), JSON{"severity": "high"}, "severity"},
		{"PATCH", spotPath(id, ""), `{"lat": 1e999}`, "lat"},
		{"PATCH", spotPath(id, ""), JSON{"lng": 3}, "lat"},
		{"DELETE", spotPath(id, "?version=new"), nil, "version"},
		{"POST", spotPath(id, "/merge"), JSON{"into": id}, "into"},
		{"POST", spotPath(id, "/reject-source"), JSON{"scope": "country"}, "scope"},
		{"POST", spotPath(id, "/reject-source"), JSON{"hours": 0}, "hours"},
		{"POST", "/api/admin/bulk", JSON{"ids": []int{}, "action": "reject"}, "ids"},
		{"POST", "/api/admin/bulk", JSON{"ids": make([]int, 501), "action": "reject"}, "ids"},
		{"PUT", "/api/admin/settings", JSON{"autoHideThreshold": 51}, "autoHideThreshold"},
		{"PUT", "/api/admin/settings", `{"autoHideThreshold": 1e2}`, "autoHideThreshold"},
		{"PUT", "/api/admin/settings", JSON{"requireApproval": "yes"}, "requireApproval"},
		{"POST", "/api/admin/team", JSON{"email": "a\x00@example.org", "password": password}, "email"},
		{"POST", "/api/admin/team", JSON{"email": "a@example.org", "password": "123456789"}, "password"},
		{"POST", "/api/admin/team", JSON{"email": "a@example.org", "password": password, "role": "owner"}, "role"},
		{"POST", "/api/auth/password", JSON{"password": password, "new_password": "short"}, "new_password"},
	} {
		reply := d.admin.Do(c.method, c.path, c.body).Expect(http.StatusBadRequest)
		assert.Equal(t, c.field, reply.Text("issues.0.path.0"), "%s %s %v", c.method, c.path, c.body)
	}
	d.expect(id, JSON{"version": 1})
}
