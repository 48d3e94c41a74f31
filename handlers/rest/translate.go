package rest

import (
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/internal/changes"
	"spotwatch/internal/spot"
)

var errInternal = &Error{Status: http.StatusInternalServerError, Message: "Something went wrong on our side. Please try again."}

// replies is how each error of the other packages is answered.
var replies = []struct {
	cause error
	reply Error
}{
	{echo.ErrNotFound, Error{Status: http.StatusNotFound, Message: "There is no such endpoint. The API is described at /docs."}},
	{echo.ErrMethodNotAllowed, Error{Status: http.StatusMethodNotAllowed, Message: "This endpoint does not take that method."}},
	{spot.ErrNotFound, Error{Status: http.StatusNotFound, Message: "That spot is not on the map."}},
	{spot.ErrSameVote, Error{Status: http.StatusConflict, Message: "You have already voted that way on this spot."}},
	{spot.ErrAlreadyFlagged, Error{Status: http.StatusConflict, Message: "You have already flagged this spot."}},
	{spot.ErrNotAuthor, Error{Status: http.StatusForbidden, Message: "That is not this spot's withdrawal token."}},
	{db.ErrKeyReused, Error{Status: http.StatusUnprocessableEntity, Message: "This Idempotency-Key was used for a different report. Use a new key for each report."}},
	{db.ErrReportErased, Error{Status: http.StatusGone, Message: "This report was received earlier, and has since been removed."}},
	{changes.ErrExpired, Error{Status: http.StatusGone, Message: "That cursor has expired. Drop your copy of the map and start again without one."}},
	{changes.ErrBehind, Error{Status: http.StatusServiceUnavailable, Message: "This server has not caught up with that cursor. Please try again shortly.", RetryAfter: 2 * time.Second}},
	{db.ErrUnavailable, Error{Status: http.StatusServiceUnavailable, Message: "The database is not answering. Please try again shortly.", RetryAfter: 5 * time.Second}},
}

// Translate returns the reply that err gets. Callers must not change it.
func Translate(err error) *Error {
	if reply, ok := errors.AsType[*Error](err); ok {
		return reply
	}
	if issues, ok := errors.AsType[spot.Issues](err); ok {
		return &Error{Status: http.StatusBadRequest, Message: issues.Error(), Extra: map[string]any{"issues": issues}}
	}
	if merged, ok := errors.AsType[spot.MergedError](err); ok {
		return &Error{Status: http.StatusNotFound, Message: "That spot was merged into another.", Extra: map[string]any{"merged_into": merged.Into}}
	}
	for i := range replies {
		if errors.Is(err, replies[i].cause) {
			return &replies[i].reply
		}
	}
	return errInternal
}
