package handlers

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
)

// observe gives each request an id and the headers that all replies have, and sees that it is answered and recorded.
func (s *Server) observe(next echo.HandlerFunc) echo.HandlerFunc {
	recorded := s.Config.MetricsAddr != "" || s.Config.LogLevel <= slog.LevelDebug
	return func(c echo.Context) error {
		id, header := strconv.FormatUint(rand.Uint64(), 36), c.Response().Header()
		header.Set(echo.HeaderXRequestID, id)
		header.Set(echo.HeaderXContentTypeOptions, "nosniff")
		header.Set(echo.HeaderVary, echo.HeaderAcceptEncoding+", "+echo.HeaderOrigin)
		if recorded {
			defer s.record(c, id, time.Now())
		}
		if err := recovering(next, c); err != nil {
			c.Error(err)
		}
		return nil
	}
}

// record counts and logs a request by its route. Its address, path and query are never kept.
func (s *Server) record(c echo.Context, id string, started time.Time) {
	method, route, status, took := c.Request().Method, c.Path(), c.Response().Status, time.Since(started)
	if route == "" || status == http.StatusMethodNotAllowed {
		method = "other" // clients may invent any number of methods
	}
	s.Metrics.Request(method, route, status, took)
	s.Log.Debug("request", "request_id", id, "method", method, "route", route, "status", status, "took", took)
}

// recovering turns a panic into an error, since net/http would log it with the client's address.
func recovering(next echo.HandlerFunc, c echo.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return next(c)
}
