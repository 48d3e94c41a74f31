package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/internal/spot"
)

func (s *Server) flag(c echo.Context, id int64) error {
	var flag spot.Flag
	if err := s.Spec.Bind(c, &flag, func() error { return flag.Check(s.Config.Region) }); err != nil {
		return err
	}
	flagged, err := s.Store.AddFlag(id, s.author(c), flag, s.Now())
	if err != nil {
		return err
	}
	result := "flagged"
	if !flagged.Public() {
		result = "hidden"
	}
	if !flagged.Public() || flagged.Withheld {
		s.Changes.Refresh(c.Request().Context())
	}
	return c.JSON(http.StatusOK, echo.Map{"result": result})
}
