package admin

import (
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/internal/auth"
)

type cookie struct {
	name, path string
	life       time.Duration
}

var (
	sessionCookie = cookie{"spotwatch_session", "/api", auth.SessionLife}
	browserCookie = cookie{"spotwatch_browser", "/api/auth", auth.BrowserLife}
)

func (k cookie) read(c echo.Context) string {
	sent, err := c.Cookie(k.name)
	if err != nil {
		return ""
	}
	return sent.Value
}

// setCookie deletes the cookie if value is empty.
func (s *server) setCookie(c echo.Context, k cookie, value string) {
	maxAge := int(k.life.Seconds())
	if value == "" {
		maxAge = -1
	}
	c.SetCookie(&http.Cookie{
		Name: k.name, Value: value, Path: k.path, MaxAge: maxAge, HttpOnly: true, SameSite: http.SameSiteStrictMode,
		Secure: s.Visitors.Secure(c.Request()) || strings.HasPrefix(s.Config.PublicURL, "https:"),
	})
}
