package rest

import (
	"errors"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/internal/alert"
	"spotwatch/internal/auth"
	"spotwatch/internal/changes"
	"spotwatch/internal/spot"
	"spotwatch/ratelimit"
)

var errInternal = &Error{Status: http.StatusInternalServerError, Message: "Something went wrong on our side. Please try again."}

var unavailable = Error{Status: http.StatusServiceUnavailable, Message: "The database is not answering. Please try again shortly.", RetryAfter: 5 * time.Second}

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
	{db.ErrUnavailable, unavailable},
	{ratelimit.ErrUnavailable, unavailable},

	{auth.ErrSignIn, Error{Status: http.StatusUnauthorized, Message: "The e-mail address, password or code is wrong."}},
	{auth.ErrNoSession, Error{Status: http.StatusUnauthorized, Message: "You are not signed in, or your session has ended."}},
	{auth.ErrWrongPassword, Error{Status: http.StatusForbidden, Message: "That is not your current password."}},
	{auth.ErrWrongCode, Error{Status: http.StatusForbidden, Message: "That code is wrong, or has been used already."}},
	{auth.ErrSetupClosed, Error{Status: http.StatusForbidden, Message: "This set-up link is wrong, used or expired. While there is no admin, each start of the server prints a new one."}},
	{auth.ErrOwnSecrets, Error{Status: http.StatusForbidden, Message: "Change your own password or two-step sign-in under Your account, which asks for the current password."}},
	{auth.ErrNoAccount, Error{Status: http.StatusNotFound, Message: "There is no such account."}},
	{auth.ErrEmailTaken, Error{Status: http.StatusConflict, Message: "An account with that e-mail address exists already."}},
	{auth.ErrLastAdmin, Error{Status: http.StatusConflict, Message: "The last admin must stay. Make someone else an admin first."}},
	{auth.ErrTOTPOn, Error{Status: http.StatusConflict, Message: "Two-step sign-in is on already. Turn it off first."}},
	{auth.ErrTOTPOff, Error{Status: http.StatusConflict, Message: "Two-step sign-in is off, so there are no recovery codes."}},
	{auth.ErrStale, Error{Status: http.StatusConflict, Message: "This account has changed since you read it. Look at it again before you act."}},
	{auth.ErrBusy, Error{Status: http.StatusServiceUnavailable, Message: "Many people are signing in. Please try again shortly.", RetryAfter: 5 * time.Second}},
	{spot.ErrStale, Error{Status: http.StatusConflict, Message: "This spot has changed since you read it. Look at it again before you act."}},
	{spot.ErrMerged, Error{Status: http.StatusConflict, Message: "That spot has been merged into another."}},
	{spot.ErrMergeHidden, Error{Status: http.StatusConflict, Message: "The spot to keep is not on the map. Approve it first, or merge the other way."}},
	{spot.ErrNoSource, Error{Status: http.StatusConflict, Message: "This spot has no known source: it was imported, or is over 90 days old."}},
	{spot.ErrNoSurge, Error{Status: http.StatusNotFound, Message: "There is no such surge."}},
	{alert.ErrPushOff, Error{Status: http.StatusServiceUnavailable, Message: "Push alerts are not set up on this server. Its operator can set PUSH_CONTACT."}},
	{alert.ErrNoWatch, Error{Status: http.StatusNotFound, Message: "That watch has ended, or that is not its token."}},
	{alert.ErrNoWebhook, Error{Status: http.StatusNotFound, Message: "There is no such webhook."}},
	{spot.ErrNoEntry, Error{Status: http.StatusNotFound, Message: "There is no such log entry."}},
	{spot.ErrIrreversible, Error{Status: http.StatusConflict, Message: "That kind of change cannot be reverted."}},
	{spot.ErrReverted, Error{Status: http.StatusConflict, Message: "That change has been reverted already."}},
	{spot.ErrSuperseded, Error{Status: http.StatusConflict, Message: "A later change to this spot stands in the way. Revert that one first."}},
	{spot.ErrOvertaken, Error{Status: http.StatusConflict, Message: "Something that cannot be reverted has happened to this spot since. Act on the spot as it is now instead."}},
	{spot.ErrStaleSettings, Error{Status: http.StatusConflict, Message: "Another admin has changed this since you read it. Look at it again before you save."}},
}

// Translate returns the reply that err gets. Callers must not change it.
func Translate(err error) *Error {
	if reply, ok := errors.AsType[*Error](err); ok {
		return reply
	}
	if invalid, ok := errors.AsType[auth.InvalidError](err); ok {
		err = Invalid(invalid.Field, invalid.Complaint)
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
