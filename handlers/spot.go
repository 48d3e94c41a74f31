package handlers

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/internal/spot"
)

type spotReply[T any] struct {
	Spot T `json:"spot"`
}

// ownSpot is a spot as its author sees it.
type ownSpot struct {
	spot.Spot
	Moderation spot.Moderation `json:"moderation"`
}

func (s *Server) getSpot(c echo.Context) error {
	id, err := rest.ID(c)
	if err != nil {
		return err
	}
	token, entry := rest.Bearer(c), s.Spots.Get(id)
	if token == "" && entry != nil {
		c.Response().Header().Set(echo.HeaderCacheControl, "no-cache")
		return c.JSONBlob(http.StatusOK, append(entry.AppendJSON([]byte(`{"spot":`)), '}'))
	}

	rest.KeepPrivate(c)
	switch record, owned, err := s.Store.Spot(c.Request().Context(), id, hashToken(token)); {
	case token == "" && errors.Is(err, db.ErrUnavailable):
		return spot.ErrNotFound // memory knows that much; only merged_into needed the database
	case err != nil:
		return err
	case owned:
		return c.JSON(http.StatusOK, spotReply[ownSpot]{ownSpot{record.Spot, record.Moderation}})
	case record.Public():
		return c.JSON(http.StatusOK, spotReply[spot.Spot]{record.Spot})
	case record.MergedInto != nil:
		return spot.MergedError{Into: *record.MergedInto}
	default:
		return spot.ErrNotFound
	}
}
