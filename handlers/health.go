package handlers

import (
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/internal/i18n"
)

var errLoading = &rest.Error{Status: http.StatusServiceUnavailable, Message: i18n.M("api.error.loading"), RetryAfter: time.Second}

func (s *Server) health(c echo.Context) error {
	switch err := s.Store.CheckWrites(c.Request().Context()); {
	case errors.Is(err, db.ErrDiskFull):
		return answerProbe(c, false, i18n.M("api.health.diskFull"))
	case errors.Is(err, db.ErrReadOnly):
		return answerProbe(c, false, i18n.M("api.health.readOnly"))
	case errors.Is(err, db.ErrOldSalt):
		return answerProbe(c, false, i18n.M("api.health.oldSalt"))
	default:
		return answerProbe(c, err == nil, i18n.M("api.health.noDatabase"))
	}
}

func (s *Server) ready(c echo.Context) error {
	select {
	case <-s.Stopping:
		return answerProbe(c, false, i18n.M("api.health.stopping"))
	default:
		return answerProbe(c, s.Spots.Ready(), errLoading.Message)
	}
}

func answerProbe(c echo.Context, ok bool, whyNot i18n.Message) error {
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
