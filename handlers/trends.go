package handlers

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/live"
)

func (s *Server) trends(c echo.Context) error {
	query := rest.NewQuery(c)
	selection, by := s.readSelection(query, false), cmp.Or(rest.Choice(query, "by", live.Units), live.Month)
	if err := query.Err(); err != nil {
		return err
	}
	return sendTaggedJSON(c, echo.Map{"series": s.Spots.Trends(selection, by)})
}
