package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/internal/spot"
)

func (s *Server) region(c echo.Context) error {
	var license *string
	if s.Config.DataLicense != "" {
		license = &s.Config.DataLicense
	}
	region := s.Config.Region
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store") // it carries the time
	return c.JSON(http.StatusOK, echo.Map{
		"name":               region.Name,
		"bounds":             region.Bounds.Array(),
		"country":            region.Country,
		"timezone":           region.Zone.String(),
		"categories":         spot.Categories,
		"emergency":          region.Emergency,
		"places_as_you_type": s.Places.AsYouType(),
		"route_modes":        s.Routes.Modes(),
		"data_license":       license,
		"basemap":            echo.Map{"url": s.Config.BasemapURL, "attribution": s.Config.BasemapAttribution},
		"demo":               s.Config.Demo,
		"now":                s.Now().UnixMilli(),
	})
}
