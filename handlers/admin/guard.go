package admin

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/internal/auth"
	"spotwatch/ratelimit"
)

// userKey holds, in a request's context, the auth.Account that signed it.
const userKey = "admin.user"

var (
	errNotAdmin      = &rest.Error{Status: http.StatusForbidden, Message: "Only admins may do this."}
	errForeignCookie = &rest.Error{Status: http.StatusForbidden, Message: "Another site may not write with the session cookie. Send the token in the Authorization header."}
)

func keepPrivate(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		rest.KeepPrivate(c)
		return next(c)
	}
}

// refuseForeignCookie holds for the sites in CORS_ORIGINS too: they may report, but not act as whoever visits them.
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

// limitSession is requireSession that charges the account, or the visitor's read budget if there is none.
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
	// The look-up comes before the limit. Floods take turns, so made-up tokens cannot fill the database's pool.
	if token != "" && s.Throttle.Flooding(c, ratelimit.Read) {
		s.floodTurn.Lock()
		defer s.floodTurn.Unlock()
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

func (s *server) signature(c echo.Context) db.Signature {
	return db.Signature{By: user(c), At: s.Now()}
}
