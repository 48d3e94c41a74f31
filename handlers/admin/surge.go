package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/spot"
)

func (s *server) surges(c echo.Context) error {
	surges, err := s.Store.Surges(c.Request().Context())
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"surges": surges})
}

func (s *server) rejectSurge(c echo.Context) error {
	var asked spot.SurgeRejection
	id, err := s.bindFor(c, &asked, func() error { return asked.Check(s.Config.Region) })
	if err != nil {
		return err
	}
	result, err := s.Store.RejectSurge(c.Request().Context(), id, asked, s.audit(c))
	if err != nil {
		return err
	}
	return s.sendSourcesResult(c, result, false)
}

func (s *server) dismissSurge(c echo.Context) error {
	id, err := rest.ID(c)
	if err != nil {
		return err
	}
	if err := s.Store.DismissSurge(c.Request().Context(), id, s.audit(c)); err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
