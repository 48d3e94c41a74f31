package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/internal/spot"
)

func (s *server) settings(c echo.Context) error {
	settings, err := s.Store.Settings(c.Request().Context())
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, settings)
}

func (s *server) changeSettings(c echo.Context) error {
	var change spot.SettingsChange
	if err := s.Spec.Bind(c, &change, change.Check); err != nil {
		return err
	}
	settings, err := s.Store.ChangeSettings(c.Request().Context(), change, s.audit(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, settings)
}
