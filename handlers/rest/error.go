// Package rest is what all handlers share: the error reply, and the reading of bodies and parameters.
package rest

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
)

const problemJSON = "application/problem+json"

// Error is an answer other than success. Its message is fit to show a user.
type Error struct {
	Status     int
	Message    string
	Extra      map[string]any // further members of the body
	RetryAfter time.Duration  // rounded up to whole seconds; zero sends no header
}

func (e *Error) Error() string { return e.Message }

// ErrorHandler answers every error that a handler returns, and logs the unexpected ones.
func ErrorHandler(log *slog.Logger) echo.HTTPErrorHandler {
	return func(err error, c echo.Context) {
		gone := ClientGone(c, err)
		if gone {
			c.Response().Status = statusClientGone
		}
		if gone || c.Response().Committed {
			// Only a broken connection tells a client that is still reading that it has no whole answer.
			panic(http.ErrAbortHandler)
		}
		reply := Translate(err)
		if reply == errInternal {
			log.Error("request failed", "request_id", c.Response().Header().Get(echo.HeaderXRequestID),
				"method", c.Request().Method, "route", c.Path(), "error", err)
		}
		_ = reply.send(c) // it fails only when the client has gone
	}
}

// ClientGone reports whether err only means that the client has hung up.
func ClientGone(c echo.Context, err error) bool {
	return errors.Is(err, context.Canceled) && c.Request().Context().Err() != nil
}

// statusClientGone is never sent. It marks, in logs and metrics, a request that its client gave up on.
const statusClientGone = 499

func (e *Error) send(c echo.Context) error {
	header := c.Response().Header()
	header.Set(echo.HeaderCacheControl, "no-store")
	header.Del("Etag")
	seconds := int((e.RetryAfter + time.Second - 1) / time.Second)
	if seconds > 0 {
		header.Set(echo.HeaderRetryAfter, strconv.Itoa(seconds))
	}

	contentType := echo.MIMEApplicationJSON
	var body any = struct {
		Error string `json:"error"`
	}{e.Message}
	if strings.Contains(c.Request().Header.Get(echo.HeaderAccept), problemJSON) {
		contentType, body = problemJSON, e.withExtra(e.problem(seconds))
	} else if e.Extra != nil {
		body = e.withExtra(map[string]any{"error": e.Message})
	}
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	header.Set(echo.HeaderContentType, contentType)
	return c.Blob(e.Status, contentType, encoded)
}

// problem is the RFC 9457 form of e.
func (e *Error) problem(retrySeconds int) map[string]any {
	body := map[string]any{"type": "about:blank", "title": http.StatusText(e.Status), "status": e.Status, "detail": e.Message}
	if e.Status == http.StatusTooManyRequests {
		body["code"] = "RATE_LIMIT_EXCEEDED"
		body["meta"] = map[string]int{"retry_after_seconds": retrySeconds}
	}
	return body
}

func (e *Error) withExtra(body map[string]any) map[string]any {
	maps.Copy(body, e.Extra)
	return body
}
