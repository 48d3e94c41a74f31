package handlers

import (
	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/live"
)

const defaultHotspots = 20

func (s *Server) hotspots(c echo.Context) error {
	query := rest.NewQuery(c)
	selection := s.readSelection(query, false)
	selection.Limit = query.Int("limit", 1, live.MaxHotspots, defaultHotspots)
	if err := query.Err(); err != nil {
		return err
	}
	hotspots, err := s.findHotspots(c, selection)
	if err != nil {
		return err
	}
	return sendTaggedJSON(c, echo.Map{"hotspots": hotspots})
}

// findHotspots leaves the gate before the reply is sent, so that a slow link holds no place in it.
func (s *Server) findHotspots(c echo.Context, selection live.Query) ([]live.Hotspot, error) {
	leave, err := s.enter(c, &s.gates.hotspots)
	if err != nil {
		return nil, err
	}
	defer leave()
	return s.Spots.Hotspots(selection, s.Now(), s.Roads.Current().At), nil
}
