package handlers

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/handlers/throttle"
	"spotwatch/internal/i18n"
)

var (
	errForeignOrigin = &rest.Error{Status: http.StatusForbidden, Message: i18n.M("api.error.foreignOrigin")}

	exposedHeaders = strings.Join(append([]string{"ETag", echo.HeaderXRequestID}, throttle.ExposedHeaders...), ", ")
)

// checkOrigin lets any site read what is public, and only our own and the listed ones do the rest.
// It answers preflights, which therefore spend no budget.
func (s *Server) checkOrigin(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r, header := c.Request(), c.Response().Header()
		origin := r.Header.Get(echo.HeaderOrigin)
		if origin == "" || rest.OwnOrigin(r, s.Config.PublicURL) {
			return next(c)
		}

		method, preflight := r.Method, r.Method == http.MethodOptions
		if preflight {
			method = cmp.Or(r.Header.Get(echo.HeaderAccessControlRequestMethod), http.MethodGet)
		}
		writes := method != http.MethodGet && method != http.MethodHead && c.Path() != routeCheckPath
		switch {
		case !writes && !personal(c.Path()):
			header.Set(echo.HeaderAccessControlAllowOrigin, "*")
		case slices.Contains(s.Config.CORSOrigins, origin):
			header.Set(echo.HeaderAccessControlAllowOrigin, origin)
		case writes && !preflight && routed(c):
			return errForeignOrigin
		default:
			return next(c) // with no CORS headers, the browser keeps the answer from the page
		}

		if !preflight {
			header.Set(echo.HeaderAccessControlExposeHeaders, exposedHeaders)
			return next(c)
		}
		header.Set(echo.HeaderAccessControlAllowMethods, method)
		header.Set(echo.HeaderAccessControlAllowHeaders, "Authorization, Content-Type, Idempotency-Key, If-None-Match, Last-Event-ID, X-Device-Id")
		header.Set(echo.HeaderAccessControlMaxAge, "7200")
		return c.NoContent(http.StatusNoContent)
	}
}

// personal reports whether a route answers differently for each caller.
func personal(route string) bool {
	return route == "/api/me" || strings.HasPrefix(route, "/api/auth/") || strings.HasPrefix(route, "/api/admin/")
}

// routed reports whether the path and method exist. If not, that is what the caller should hear first.
func routed(c echo.Context) bool { return c.Path() != "" && c.Get(echo.ContextKeyHeaderAllow) == nil }
