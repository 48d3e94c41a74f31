package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

func (s *Server) limits(c echo.Context) error {
	policies := []echo.Map{}
	for _, p := range s.Config.RateLimits {
		if !p.Off() {
			policies = append(policies, echo.Map{
				"name": p.Name, "limit": p.Limit, "window_seconds": p.Seconds(), "per": p.Per, "covers": p.Covers, "counts_refused": !p.AdmittedOnly,
			})
		}
	}
	return c.JSON(http.StatusOK, echo.Map{"policies": policies})
}
