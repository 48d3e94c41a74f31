package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/internal/alert"
)

func (s *server) webhooks(c echo.Context) error {
	hooks, err := s.Store.Webhooks(c.Request().Context())
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"webhooks": hooks})
}

func (s *server) addWebhook(c echo.Context) error {
	var hook alert.Webhook
	ctx := c.Request().Context()
	if err := s.Spec.Bind(c, &hook, func() error { return hook.Check(ctx, s.Config.Alerts, s.Spots.Categories()) }); err != nil {
		return err
	}
	hook.Secret, hook.Language, hook.Enabled, hook.CreatedAt = alert.NewSecret(), rest.Language(c, s.Config.Languages).Code, true, s.Now()
	if err := s.Store.AddWebhook(ctx, &hook, s.audit(c)); err != nil {
		return err
	}
	return c.JSON(http.StatusCreated, echo.Map{"webhook": db.ListedWebhook{Webhook: hook, Deliveries: []alert.Delivery{}}})
}

func (s *server) enableWebhook(c echo.Context, id int64) error {
	var body struct {
		Enabled bool `json:"enabled"`
	}
	if err := s.Spec.Bind(c, &body, nil); err != nil {
		return err
	}
	return rest.Done(c, s.Store.EnableWebhook(c.Request().Context(), id, body.Enabled, s.audit(c)))
}

func (s *server) removeWebhook(c echo.Context, id int64) error {
	return rest.Done(c, s.Store.RemoveWebhook(c.Request().Context(), id, s.audit(c)))
}

func (s *server) testWebhook(c echo.Context, id int64) error {
	delivery, err := s.Alerts.TestWebhook(c.Request().Context(), id)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"delivery": delivery})
}
