package admin

import (
	"math"
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/auth"
)

func (s *server) team(c echo.Context) error {
	team, err := s.Store.Team(c.Request().Context())
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"users": team})
}

func (s *server) addAccount(c echo.Context) error {
	body := struct {
		Email    string    `json:"email"`
		Password string    `json:"password"`
		Role     auth.Role `json:"role"`
	}{Role: auth.Moderator}
	if err := s.Spec.Bind(c, &body, nil); err != nil {
		return err
	}
	added, err := s.Auth.Add(c.Request().Context(), body.Email, body.Password, body.Role, user(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, echo.Map{"user": added})
}

func (s *server) changeAccount(c echo.Context, id int64) error {
	var update auth.Update
	if err := s.Spec.Bind(c, &update, nil); err != nil {
		return err
	}
	changed, err := s.Auth.Update(c.Request().Context(), id, update, user(c))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"user": changed})
}

func (s *server) removeAccount(c echo.Context, id int64) error {
	q := rest.NewQuery(c)
	version := q.Int("version", 1, math.MaxInt32, 0)
	if err := q.Err(); err != nil {
		return err
	}
	return rest.Done(c, s.Store.RemoveAccount(c.Request().Context(), id, version, s.audit(c)))
}
