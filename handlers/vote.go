package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/spot"
)

func (s *Server) vote(c echo.Context) error {
	id, err := rest.ID(c)
	if err != nil {
		return err
	}
	var body struct {
		Value float64 `json:"value"` // JSON does not tell 1 from 1.0
	}
	if err := s.Spec.Bind(c, &body, nil); err != nil {
		return err
	}
	if body.Value != float64(spot.Confirm) && body.Value != float64(spot.Deny) {
		return rest.Invalid("value", "must be 1 to confirm or -1 to deny")
	}
	updated, err := s.Store.CastVote(id, s.author(c), spot.Vote(body.Value), s.Now())
	if err != nil {
		return err
	}
	s.Changes.Refresh(c.Request().Context())
	return c.JSON(http.StatusOK, spotReply[spot.Spot]{updated})
}

func (s *Server) me(c echo.Context) error {
	ctx := c.Request().Context()
	votes, err := s.Store.VotesOf(ctx, s.author(c).Person)
	if err != nil {
		return err
	}
	policy, err := s.Store.Policy(ctx)
	if err != nil {
		return err
	}
	rest.KeepPrivate(c)
	return c.JSON(http.StatusOK, echo.Map{"votes": votes, "requireApproval": policy.RequireApproval})
}
