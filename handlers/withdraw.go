package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/auth"
	"spotwatch/internal/i18n"
)

var errNoToken = &rest.Error{Status: http.StatusUnauthorized, Message: i18n.M("api.report.needsToken")}

func (s *Server) withdraw(c echo.Context, id int64) error {
	token := rest.Bearer(c)
	if token == "" {
		c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
		return errNoToken
	}
	erased, err := s.Store.Withdraw(id, auth.HashToken(token), s.Now())
	if err != nil {
		return err
	}
	if !erased {
		return c.JSON(http.StatusAccepted, echo.Map{"message": s.language(c).Text(i18n.M("api.report.withdrawalRequested"))})
	}
	s.Changes.Refresh(c.Request().Context())
	return c.NoContent(http.StatusNoContent)
}
