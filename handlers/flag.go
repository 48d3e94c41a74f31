package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/spot"
)

func (s *Server) flag(c echo.Context) error {
	id, err := rest.ID(c)
	if err != nil {
		return err
	}
	var flag spot.Flag
	err = s.Spec.Bind(c, &flag, func() (err error) {
		flag, err = flag.Check(s.Config.Region)
		return err
	})
	if err != nil {
		return err
	}
	ctx := c.Request().Context()
	hidden, err := s.Store.AddFlag(ctx, id, s.author(c), flag, s.Now())
	if err != nil {
		return err
	}
	result := "flagged"
	if hidden {
		result = "hidden"
		s.Changes.Refresh(ctx)
	}
	return c.JSON(http.StatusOK, echo.Map{"result": result})
}
