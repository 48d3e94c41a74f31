package rest

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"
)

// OwnOrigin reports whether r names our own site as its Origin: publicURL, or the host that it was sent to.
func OwnOrigin(r *http.Request, publicURL string) bool {
	origin := r.Header.Get(echo.HeaderOrigin)
	_, host, ok := strings.Cut(origin, "://")
	return ok && (origin == publicURL || strings.EqualFold(host, r.Host))
}
