package handlers

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
)

var errLoading = &rest.Error{Status: http.StatusServiceUnavailable, Message: "The map is still loading. Please try again shortly.", RetryAfter: time.Second}

func (s *Server) health(c echo.Context) error {
	return answerProbe(c, s.Store.Healthy(c.Request().Context()), "The database is not answering.")
}

func (s *Server) ready(c echo.Context) error {
	select {
	case <-s.Stopping:
		return answerProbe(c, false, "The server is shutting down.")
	default:
		return answerProbe(c, s.Spots.Ready(), errLoading.Message)
	}
}

func answerProbe(c echo.Context, ok bool, whyNot string) error {
	if !ok {
		return &rest.Error{Status: http.StatusServiceUnavailable, Message: whyNot, Extra: map[string]any{"ok": false}}
	}
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return c.JSON(http.StatusOK, echo.Map{"ok": true})
}

// requireMap refuses until the map is loaded, since an empty one would say that every road is safe.
func (s *Server) requireMap(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if !s.Spots.Ready() {
			return errLoading
		}
		return next(c)
	}
}
