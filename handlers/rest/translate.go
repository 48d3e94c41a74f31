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
	"spotwatch/internal/i18n"
	"spotwatch/internal/spot"
	"spotwatch/ratelimit"
)

var errInternal = &Error{Status: http.StatusInternalServerError, Message: i18n.M("api.error.internal")}

var unavailable = Error{Status: http.StatusServiceUnavailable, Message: i18n.M("api.error.unavailable"), RetryAfter: 5 * time.Second}

// replies is how each error of the other packages is answered.
var replies = []struct {
	cause error
	reply Error
}{
	{echo.ErrNotFound, Error{Status: http.StatusNotFound, Message: i18n.M("api.error.noEndpoint")}},
	{echo.ErrMethodNotAllowed, Error{Status: http.StatusMethodNotAllowed, Message: i18n.M("api.error.wrongMethod")}},
	{spot.ErrNotFound, Error{Status: http.StatusNotFound, Message: i18n.M("api.spot.notFound")}},
	{spot.ErrSameVote, Error{Status: http.StatusConflict, Message: i18n.M("api.spot.sameVote")}},
	{spot.ErrAlreadyFlagged, Error{Status: http.StatusConflict, Message: i18n.M("api.spot.alreadyFlagged")}},
	{spot.ErrNotAuthor, Error{Status: http.StatusForbidden, Message: i18n.M("api.report.wrongToken")}},
	{db.ErrKeyReused, Error{Status: http.StatusUnprocessableEntity, Message: i18n.M("api.report.keyReused")}},
	{db.ErrReportErased, Error{Status: http.StatusGone, Message: i18n.M("api.report.erased")}},
	{changes.ErrExpired, Error{Status: http.StatusGone, Message: i18n.M("api.error.cursorExpired")}},
	{changes.ErrBehind, Error{Status: http.StatusServiceUnavailable, Message: i18n.M("api.error.cursorAhead"), RetryAfter: 2 * time.Second}},
	{db.ErrUnavailable, unavailable},
	{ratelimit.ErrUnavailable, unavailable},

	{auth.ErrSignIn, Error{Status: http.StatusUnauthorized, Message: i18n.M("api.account.wrongSignIn")}},
	{auth.ErrNoSession, Error{Status: http.StatusUnauthorized, Message: i18n.M("api.account.noSession")}},
	{auth.ErrWrongPassword, Error{Status: http.StatusForbidden, Message: i18n.M("api.account.wrongPassword")}},
	{auth.ErrWrongCode, Error{Status: http.StatusForbidden, Message: i18n.M("api.account.wrongCode")}},
	{auth.ErrSetupClosed, Error{Status: http.StatusForbidden, Message: i18n.M("api.account.setupClosed")}},
	{auth.ErrOwnSecrets, Error{Status: http.StatusForbidden, Message: i18n.M("api.account.ownSecrets")}},
	{auth.ErrNoAccount, Error{Status: http.StatusNotFound, Message: i18n.M("api.account.notFound")}},
	{auth.ErrEmailTaken, Error{Status: http.StatusConflict, Message: i18n.M("api.account.emailTaken")}},
	{auth.ErrLastAdmin, Error{Status: http.StatusConflict, Message: i18n.M("api.account.lastAdmin")}},
	{auth.ErrTOTPOn, Error{Status: http.StatusConflict, Message: i18n.M("api.account.totpOn")}},
	{auth.ErrTOTPOff, Error{Status: http.StatusConflict, Message: i18n.M("api.account.totpOff")}},
	{auth.ErrStale, Error{Status: http.StatusConflict, Message: i18n.M("api.account.changed")}},
	{auth.ErrBusy, Error{Status: http.StatusServiceUnavailable, Message: i18n.M("api.account.busy"), RetryAfter: 5 * time.Second}},
	{spot.ErrStale, Error{Status: http.StatusConflict, Message: i18n.M("api.moderation.changed")}},
	{spot.ErrMerged, Error{Status: http.StatusConflict, Message: i18n.M("api.moderation.merged")}},
	{spot.ErrMergeHidden, Error{Status: http.StatusConflict, Message: i18n.M("api.moderation.mergeHidden")}},
	{spot.ErrNoSource, Error{Status: http.StatusConflict, Message: i18n.M("api.moderation.noSource")}},
	{spot.ErrNoSurge, Error{Status: http.StatusNotFound, Message: i18n.M("api.moderation.noSurge")}},
	{alert.ErrPushOff, Error{Status: http.StatusServiceUnavailable, Message: i18n.M("api.alerts.pushOff")}},
	{alert.ErrNoWatch, Error{Status: http.StatusNotFound, Message: i18n.M("api.alerts.noWatch")}},
	{alert.ErrNoWebhook, Error{Status: http.StatusNotFound, Message: i18n.M("api.alerts.noWebhook")}},
	{spot.ErrNoEntry, Error{Status: http.StatusNotFound, Message: i18n.M("api.moderation.noEntry")}},
	{spot.ErrIrreversible, Error{Status: http.StatusConflict, Message: i18n.M("api.moderation.irreversible")}},
	{spot.ErrReverted, Error{Status: http.StatusConflict, Message: i18n.M("api.moderation.reverted")}},
	{spot.ErrSuperseded, Error{Status: http.StatusConflict, Message: i18n.M("api.moderation.superseded")}},
	{spot.ErrOvertaken, Error{Status: http.StatusConflict, Message: i18n.M("api.moderation.overtaken")}},
	{spot.ErrStaleSettings, Error{Status: http.StatusConflict, Message: i18n.M("api.moderation.settingsChanged")}},
}

// Translate returns the reply that err gets. Callers must not change it.
func Translate(err error) *Error {
	if reply, ok := errors.AsType[*Error](err); ok {
		return reply
	}
	if invalid, ok := errors.AsType[auth.InvalidError](err); ok {
		err = Invalid(invalid.Field, invalid.Problem)
	}
	if issues, ok := errors.AsType[spot.Issues](err); ok {
		return &Error{Status: http.StatusBadRequest, Issues: issues}
	}
	if merged, ok := errors.AsType[spot.MergedError](err); ok {
		return &Error{Status: http.StatusNotFound, Message: i18n.M("api.spot.mergedAway"), Extra: map[string]any{"merged_into": merged.Into}}
	}
	for i := range replies {
		if errors.Is(err, replies[i].cause) {
			return &replies[i].reply
		}
	}
	return errInternal
}
