package admin

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/internal/auth"
	"spotwatch/internal/i18n"
	"spotwatch/ratelimit"
)

// userKey is where a request's context holds the auth.Account that is signed in.
const userKey = "admin.user"

var (
	errNotAdmin      = &rest.Error{Status: http.StatusForbidden, Message: i18n.M("api.account.notAdmin")}
	errForeignCookie = &rest.Error{Status: http.StatusForbidden, Message: i18n.M("api.account.foreignCookie")}
)

func keepPrivate(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		rest.KeepPrivate(c)
		return next(c)
	}
}

// refuseForeignCookie prevents cross-site request forgery. It applies to the sites in CORS_ORIGINS too, which may
// send reports but must not act as a moderator who visits them.
func (s *server) refuseForeignCookie(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		foreign := r.Header.Get(echo.HeaderOrigin) != "" && !rest.OwnOrigin(r, s.Config.PublicURL)
		if foreign && r.Method != http.MethodGet && rest.Bearer(c) == "" && sessionCookie.read(c) != "" {
			return errForeignCookie
		}
		return next(c)
	}
}

func (s *server) requireSession(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := s.authenticate(c); err != nil {
			return err
		}
		return next(c)
	}
}

// limitSession requires a session and applies the account's rate limit. A request with no session counts against
// the visitor's read limit.
func (s *server) limitSession(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := s.authenticate(c); err != nil {
			return cmp.Or(s.Throttle.Charge(c, ratelimit.Read), err)
		}
		if err := s.Throttle.ChargeAccount(c, ratelimit.Moderator, strconv.FormatInt(user(c).ID, 10)); err != nil {
			return err
		}
		return next(c)
	}
}

func requireAdmin(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if user(c).Role != auth.Admin {
			return errNotAdmin
		}
		return next(c)
	}
}

func (s *server) authenticate(c echo.Context) error {
	token := sessionToken(c)
	// The session is looked up before any limit applies. Visitors who are over their limit look up one at a time, so
	// that a flood of made-up tokens cannot use up the database's connections.
	if token != "" && s.Throttle.Flooding(c, ratelimit.Read) {
		s.floodLookup.Lock()
		defer s.floodLookup.Unlock()
	}
	account, err := s.Auth.Authenticate(c.Request().Context(), token)
	c.Set(userKey, account)
	return err
}

func sessionToken(c echo.Context) string { return cmp.Or(rest.Bearer(c), sessionCookie.read(c)) }

func user(c echo.Context) auth.Account {
	account, _ := c.Get(userKey).(auth.Account)
	return account
}

func (s *server) audit(c echo.Context) db.AuditInfo {
	return db.AuditInfo{By: user(c), At: s.Now()}
}
