package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
)

var errNoToken = &rest.Error{Status: http.StatusUnauthorized, Message: "Send the report's withdraw_token as Authorization: Bearer <token>."}

func (s *Server) withdraw(c echo.Context) error {
	id, err := rest.ID(c)
	if err != nil {
		return err
	}
	token := rest.Bearer(c)
	if token == "" {
		c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
		return errNoToken
	}
	erased, err := s.Store.Withdraw(id, hashToken(token), s.Now())
	if err != nil {
		return err
	}
	if !erased {
		return c.JSON(http.StatusAccepted, echo.Map{"message": "Others rely on this report, so a moderator will decide whether to remove it."})
	}
	s.Changes.Refresh(c.Request().Context())
	return c.NoContent(http.StatusNoContent)
}
