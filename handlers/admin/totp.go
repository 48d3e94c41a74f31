package admin

import (
	"net/http"

	"spotwatch/handlers/rest"

	"github.com/labstack/echo/v4"
)

func (s *server) beginTOTP(c echo.Context, body authRequest) error {
	enrolment, err := s.Auth.BeginTOTP(c.Request().Context(), user(c), body.Password)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, enrolment)
}

func (s *server) confirmTOTP(c echo.Context, body authRequest) error {
	codes, err := s.Auth.ConfirmTOTP(c.Request().Context(), user(c), body.Code)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"recovery_codes": codes})
}

func (s *server) renewRecoveryCodes(c echo.Context, body authRequest) error {
	codes, err := s.Auth.RenewRecoveryCodes(c.Request().Context(), user(c), body.Password, body.Code)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"recovery_codes": codes})
}

func (s *server) disableTOTP(c echo.Context, body authRequest) error {
	return rest.Done(c, s.Auth.DisableTOTP(c.Request().Context(), user(c), body.Password, body.Code))
}
