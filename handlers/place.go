package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/geo"
	"spotwatch/handlers/rest"
	"spotwatch/internal/i18n"
)

type placeAtReply struct {
	Road        *string `json:"road"`
	Area        *string `json:"area"`
	Attribution string  `json:"attribution,omitempty"`
}

// placeAt never asks a geocoder: the point is often where a reporter is standing.
func (s *Server) placeAt(c echo.Context) error {
	at, err := geo.ParsePoint(rest.NewQuery(c).Text("at"))
	if err != nil {
		return rest.Invalid("at", i18n.MessageOf(err))
	}
	var reply placeAtReply
	road, area := s.Roads.Current().At(at)
	if road != "" {
		reply.Road, reply.Attribution = &road, s.Config.RoadsAttribution
	}
	if area != "" {
		reply.Area, reply.Attribution = &area, s.Config.RoadsAttribution
	}
	rest.KeepPrivate(c)
	return c.JSON(http.StatusOK, reply)
}
