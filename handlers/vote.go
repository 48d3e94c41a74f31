package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/spot"
)

func (s *Server) vote(c echo.Context, id int64) error {
	var body struct {
		Value float64 `json:"value"` // JSON does not tell 1 from 1.0
	}
	if err := s.Spec.Bind(c, &body, nil); err != nil {
		return err
	}
	vote, err := spot.CheckVote(body.Value)
	if err != nil {
		return err
	}
	updated, counted, err := s.Store.CastVote(id, s.author(c), vote, s.Now())
	if err != nil {
		return err
	}
	s.Changes.Refresh(c.Request().Context())
	return c.JSON(http.StatusOK, echo.Map{"spot": updated.Redacted(), "counted": counted})
}

func (s *Server) me(c echo.Context) error {
	ctx := c.Request().Context()
	votes, err := s.Store.VotesOf(ctx, s.author(c).Person)
	if err != nil {
		return err
	}
	settings, err := s.Store.Settings(ctx)
	if err != nil {
		return err
	}
	rest.KeepPrivate(c)
	return c.JSON(http.StatusOK, echo.Map{"votes": votes, "requireApproval": settings.RequireApproval})
}
