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

	"spotwatch/internal/i18n"
	"spotwatch/internal/spot"
)

const problemJSON = "application/problem+json"

// Error is an answer other than success. Its message is fit to show a user.
type Error struct {
	Status     int
	Message    i18n.Message
	Issues     spot.Issues    // of a bad request, in place of Message
	Extra      map[string]any // further members of the body
	RetryAfter time.Duration  // rounded up to whole seconds; zero sends no header
}

func (e *Error) Error() string { return e.Text(i18n.English()) }

// Text words the error.
func (e *Error) Text(language *i18n.Language) string {
	if e.Issues != nil {
		return e.Issues.Message(language)
	}
	return language.Text(e.Message)
}

// ErrorHandler answers every error that a handler returns, and logs the unexpected ones.
func ErrorHandler(log *slog.Logger, languages *i18n.Catalog) echo.HTTPErrorHandler {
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
		_ = reply.send(c, Language(c, languages)) // it fails only when the client has gone
	}
}

// ClientGone reports whether err only means that the client has hung up.
func ClientGone(c echo.Context, err error) bool {
	return errors.Is(err, context.Canceled) && c.Request().Context().Err() != nil
}

// statusClientGone is never sent. It marks, in logs and metrics, a request that its client gave up on.
const statusClientGone = 499

func (e *Error) send(c echo.Context, language *i18n.Language) error {
	header := c.Response().Header()
	header.Set(echo.HeaderCacheControl, "no-store")
	header.Del("Etag")
	seconds := int((e.RetryAfter + time.Second - 1) / time.Second)
	if seconds > 0 {
		header.Set(echo.HeaderRetryAfter, strconv.Itoa(seconds))
	}

	text := e.Text(language)
	contentType, body := echo.MIMEApplicationJSON, map[string]any{"error": text}
	if strings.Contains(c.Request().Header.Get(echo.HeaderAccept), problemJSON) {
		contentType, body = problemJSON, e.problem(text, seconds)
	}
	if e.Issues != nil {
		issues := make([]echo.Map, len(e.Issues))
		for i, issue := range e.Issues {
			issues[i] = echo.Map{"code": issue.Code, "path": issue.Path, "message": issue.Message(language)}
		}
		body["issues"] = issues
	}
	maps.Copy(body, e.Extra)
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	header.Set(echo.HeaderContentType, contentType)
	return c.Blob(e.Status, contentType, encoded)
}

// problem is the RFC 9457 form of e.
func (e *Error) problem(text string, retrySeconds int) map[string]any {
	body := map[string]any{"type": "about:blank", "title": http.StatusText(e.Status), "status": e.Status, "detail": text}
	if e.Status == http.StatusTooManyRequests {
		body["code"] = "RATE_LIMIT_EXCEEDED"
		body["meta"] = map[string]int{"retry_after_seconds": retrySeconds}
	}
	return body
}
