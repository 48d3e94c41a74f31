package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/internal/spot"
)

func (s *server) settings(c echo.Context) error {
	policy, err := s.Store.Policy(c.Request().Context())
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, policy)
}

func (s *server) changeSettings(c echo.Context) error {
	var body struct {
		RequireApproval   *bool `json:"requireApproval"`
		AutoHideThreshold *int  `json:"autoHideThreshold"`
	}
	change := func(policy *spot.Policy) {
		if body.RequireApproval != nil {
			policy.RequireApproval = *body.RequireApproval
		}
		if body.AutoHideThreshold != nil {
			policy.AutoHideThreshold = *body.AutoHideThreshold
		}
	}
	err := s.Spec.Bind(c, &body, func() error {
		var trial spot.Policy
		change(&trial)
		return trial.Check()
	})
	if err != nil {
		return err
	}
	policy, err := s.Store.ChangePolicy(c.Request().Context(), s.signature(c), change)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, policy)
}
