package handlers

import (
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
)

var errLoading = &rest.Error{Status: http.StatusServiceUnavailable, Message: "The map is still loading. Please try again shortly.", RetryAfter: time.Second}

func (s *Server) health(c echo.Context) error {
	switch err := s.Store.CheckWrites(c.Request().Context()); {
	case errors.Is(err, db.ErrDiskFull):
		return answerProbe(c, false, "The database's disk is full, so nothing can be saved.")
	case errors.Is(err, db.ErrReadOnly):
		return answerProbe(c, false, "The database is read-only, so nothing can be saved.")
	case errors.Is(err, db.ErrOldSalt):
		return answerProbe(c, false, "The salt has been rotated. This server saves nothing until it restarts with the new HASH_SALT.")
	default:
		return answerProbe(c, err == nil, "The database is not answering.")
	}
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
