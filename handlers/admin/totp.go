package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

func (s *server) beginTOTP(c echo.Context) error {
	var body authRequest
	if err := s.Spec.Bind(c, &body, nil); err != nil {
		return err
	}
	enrolment, err := s.Auth.BeginTOTP(c.Request().Context(), user(c), body.Password)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, enrolment)
}

func (s *server) confirmTOTP(c echo.Context) error {
	var body authRequest
	if err := s.Spec.Bind(c, &body, nil); err != nil {
		return err
	}
	codes, err := s.Auth.ConfirmTOTP(c.Request().Context(), user(c), body.Code)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"recovery_codes": codes})
}

func (s *server) renewRecoveryCodes(c echo.Context) error {
	var body authRequest
	if err := s.Spec.Bind(c, &body, nil); err != nil {
		return err
	}
	codes, err := s.Auth.RenewRecoveryCodes(c.Request().Context(), user(c), body.Password, body.Code)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"recovery_codes": codes})
}

func (s *server) disableTOTP(c echo.Context) error {
	var body authRequest
	if err := s.Spec.Bind(c, &body, nil); err != nil {
		return err
	}
	if err := s.Auth.DisableTOTP(c.Request().Context(), user(c), body.Password, body.Code); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
