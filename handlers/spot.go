package handlers

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/internal/auth"
	"spotwatch/internal/spot"
)

// ownSpot is a spot as its author sees it.
type ownSpot struct {
	spot.Spot
	Moderation          spot.Moderation `json:"moderation"`
	WithdrawalRequested bool            `json:"withdrawal_requested"`
	Withdrawable        bool            `json:"withdrawable"`
	MergedInto          *int64          `json:"merged_into"`
}

func (s *Server) getSpot(c echo.Context, id int64) error {
	token, entry := rest.Bearer(c), s.Spots.Get(id)
	if token == "" && entry != nil {
		c.Response().Header().Set(echo.HeaderCacheControl, "no-cache")
		return c.JSONBlob(http.StatusOK, append(entry.AppendJSON([]byte(`{"spot":`)), '}'))
	}

	rest.KeepPrivate(c)
	switch record, hasDuplicates, err := s.Store.Spot(c.Request().Context(), id); {
	case token == "" && errors.Is(err, db.ErrUnavailable):
		return spot.ErrNotFound // memory knows that much; only merged_into needed the database
	case err != nil:
		return err
	case record.OwnedBy(auth.HashToken(token)):
		own := ownSpot{record.Redacted(), record.Moderation, record.WithdrawalRequested, record.Withdrawable(hasDuplicates), record.MergedInto}
		return c.JSON(http.StatusOK, echo.Map{"spot": own})
	case record.Public():
		return c.JSON(http.StatusOK, echo.Map{"spot": record.Redacted()})
	case record.MergedInto != nil:
		return spot.MergedError{Into: *record.MergedInto}
	default:
		return spot.ErrNotFound
	}
}
