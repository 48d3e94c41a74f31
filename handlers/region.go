package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/internal/spot"
)

// reportBounds lets a form check a report before it is sent.
var reportBounds = echo.Map{
	"min_title": spot.MinTitle, "max_title": spot.MaxTitle, "max_description": spot.MaxDescription, "max_area": spot.MaxArea,
	"max_source_url": spot.MaxSourceURL, "min_severity": spot.MinSeverity, "max_severity": spot.MaxSeverity,
	"earliest_incident": spot.EarliestIncident, "max_note": spot.MaxNote,
}

func (s *Server) region(c echo.Context) error {
	var license *string
	if s.Config.DataLicense != "" {
		license = &s.Config.DataLicense
	}
	region, categories := s.Config.Region, s.Spots.Categories()
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store") // it carries the time
	return c.JSON(http.StatusOK, echo.Map{
		"name":               region.Name,
		"bounds":             region.Bounds.Array(),
		"country":            region.Country,
		"timezone":           region.Zone.String(),
		"categories":         categories.Open(),
		"category_details":   categories.All(),
		"report_bounds":      reportBounds,
		"push_key":           s.Alerts.PushKey(),
		"emergency":          region.Emergency,
		"places_as_you_type": s.Places.AsYouType(),
		"places_built_in":    s.Places.BuiltIn(),
		"route_modes":        s.Routes.Modes(),
		"data_license":       license,
		"basemap":            echo.Map{"url": s.Config.BasemapURL, "attribution": s.Config.BasemapAttribution},
		"demo":               s.Config.Demo,
		"now":                s.Now().UnixMilli(),
	})
}
