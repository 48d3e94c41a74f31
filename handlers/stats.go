package handlers

import (
	"encoding/json"
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/internal/live"
)

// encodedStats spares most requests the encoding: the numbers change far less often than they are read.
type encodedStats struct {
	of   *live.Stats
	body []byte
}

func (s *Server) stats(c echo.Context) error {
	selection, err := s.strictSelection(c)
	if err != nil {
		return err
	}
	stats, encoded := s.Spots.Stats(selection, s.Now()), s.lastStats.Load()
	if encoded == nil || encoded.of != stats {
		body, err := json.Marshal(stats)
		if err != nil {
			return err
		}
		encoded = &encodedStats{of: stats, body: body}
		s.lastStats.Store(encoded)
	}
	return c.JSONBlob(http.StatusOK, encoded.body)
}
