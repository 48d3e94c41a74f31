package admin

import (
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/alert"
	"spotwatch/internal/i18n"
)

func (s *server) subscribe(c echo.Context) error {
	var body struct {
		Subscription alert.Subscription `json:"subscription"`
	}
	err := s.Spec.Bind(c, &body, func() error {
		if s.Alerts.PushKey() == nil {
			return alert.ErrPushOff
		}
		return body.Subscription.Check(s.Config.Alerts).Err()
	})
	if body.Subscription.Language = rest.Language(c, s.Config.Languages).Code; err == nil {
		err = s.Store.SubscribeModerator(c.Request().Context(), user(c).ID, body.Subscription)
	}
	return rest.Done(c, err)
}

func (s *server) unsubscribe(c echo.Context) error {
	endpoint := rest.NewQuery(c).Text("endpoint")
	if endpoint == "" || !utf8.ValidString(endpoint) || strings.ContainsRune(endpoint, 0) {
		return rest.Invalid("endpoint", i18n.M("api.issue.link"))
	}
	return rest.Done(c, s.Store.UnsubscribeModerator(c.Request().Context(), user(c).ID, endpoint))
}
