package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

func (s *Server) stats(c echo.Context) error {
	selection, err := s.strictSelection(c)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, s.Spots.Stats(selection, s.Now()))
}
