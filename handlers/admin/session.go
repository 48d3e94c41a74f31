package admin

import (
	"cmp"
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/internal/auth"
	"spotwatch/ratelimit"
)

// authRequest is the body of a request to /api/auth. The spec says which members each route needs.
type authRequest struct {
	Email       string `json:"email"`
	Password    string `json:"password"`
	NewPassword string `json:"new_password"`
	Code        string `json:"code"`
	Token       string `json:"token"`
}

// withBody hands the request's body to a handler.
func (s *server) withBody(handle func(echo.Context, authRequest) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		var body authRequest
		if err := s.Spec.Bind(c, &body, nil); err != nil {
			return err
		}
		return handle(c, body)
	}
}

func (s *server) signIn(c echo.Context) error {
	ctx := c.Request().Context()
	var body authRequest
	bindErr := s.Spec.Bind(c, &body, nil)
	browser := s.Browsers.Recognise(ctx, browserCookie.read(c), body.Email)
	if err := cmp.Or(s.chargeSignIn(c, auth.FoldEmail(body.Email), browser), bindErr); err != nil {
		return err
	}
	session, err := s.Auth.SignIn(ctx, body.Email, body.Password, body.Code)
	if err != nil {
		return err
	}
	return s.sendSession(c, http.StatusOK, session, browser)
}

func (s *server) chargeSignIn(c echo.Context, email, browser string) error {
	switch {
	case browser != "":
		return s.Throttle.ChargeAccount(c, ratelimit.KnownBrowser, browser)
	case email != "":
		return s.Throttle.ChargeAccount(c, ratelimit.SignIn, email)
	default:
		return s.Throttle.Charge(c, ratelimit.Login)
	}
}

func (s *server) sendSession(c echo.Context, status int, session auth.Session, browser string) error {
	s.setCookie(c, sessionCookie, session.Token)
	s.setCookie(c, browserCookie, s.Browsers.Issue(session, browser))
	return c.JSON(status, session)
}

func (s *server) setUp(c echo.Context, body authRequest) error {
	session, err := s.Auth.SetUp(c.Request().Context(), body.Token, body.Email, body.Password)
	if err != nil {
		return err
	}
	return s.sendSession(c, http.StatusCreated, session, "")
}

func (s *server) signOut(c echo.Context) error {
	if err := s.Auth.SignOut(c.Request().Context(), sessionToken(c)); err != nil {
		return err
	}
	s.setCookie(c, sessionCookie, "")
	return c.NoContent(http.StatusNoContent)
}

func me(c echo.Context) error { return c.JSON(http.StatusOK, echo.Map{"user": user(c)}) }

func (s *server) changePassword(c echo.Context, body authRequest) error {
	session, err := s.Auth.ChangePassword(c.Request().Context(), user(c), body.Password, body.NewPassword)
	if err != nil {
		return err
	}
	return s.sendSession(c, http.StatusOK, session, "")
}
