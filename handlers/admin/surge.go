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

func (s *server) rejectSurge(c echo.Context, id int64) error {
	var asked spot.SurgeRejection
	if err := s.Spec.Bind(c, &asked, func() error { return asked.Check(s.Config.Region) }); err != nil {
		return err
	}
	result, err := s.Store.RejectSurge(c.Request().Context(), id, asked, s.audit(c))
	if err != nil {
		return err
	}
	return s.sendSourcesResult(c, result, false)
}

func (s *server) dismissSurge(c echo.Context, id int64) error {
	return rest.Done(c, s.Store.DismissSurge(c.Request().Context(), id, s.audit(c)))
}
