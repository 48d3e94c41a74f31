package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/alert"
	"spotwatch/internal/auth"
	"spotwatch/internal/spot"
)

// maxWatchBytes allows for the lines of a few routes.
const maxWatchBytes = 1 << 20

func (s *Server) readWatch(c echo.Context) (watch alert.Watch, err error) {
	if s.Alerts.PushKey() == nil {
		return watch, alert.ErrPushOff
	}
	request := alert.WatchRequest{Interests: alert.Interests{MinSeverity: spot.MinSeverity}}
	err = s.Spec.BindUpTo(c, maxWatchBytes, &request, func() (err error) {
		watch, err = request.Check(s.Config.Alerts, s.Config.Region.With(s.Spots.Categories()))
		return err
	})
	watch.Subscription.Language = s.language(c).Code
	return watch, err
}

func (s *Server) addWatch(c echo.Context) error {
	watch, err := s.readWatch(c)
	if err != nil {
		return err
	}
	// The token follows from the subscription's secret, so that every reply to a repeated request holds the one in force.
	token := s.deriveToken("watch", watch.Subscription.Endpoint, watch.Subscription.Keys.Auth)
	if err := s.Store.AddWatch(c.Request().Context(), &watch, auth.HashToken(token), s.Now()); err != nil {
		return err
	}
	rest.KeepPrivate(c)
	return c.JSON(http.StatusCreated, echo.Map{"watch": watch, "token": token})
}

func (s *Server) changeWatch(c echo.Context, id int64) error {
	watch, err := s.readWatch(c)
	if watch.ID = id; err == nil {
		err = s.Store.ChangeWatch(c.Request().Context(), &watch, auth.HashToken(rest.Bearer(c)), s.Now())
	}
	return sendWatch(c, watch, err)
}

func (s *Server) visitWatch(c echo.Context, id int64) error {
	watch, err := s.Store.VisitWatch(c.Request().Context(), id, auth.HashToken(rest.Bearer(c)), s.Now())
	return sendWatch(c, watch, err)
}

func sendWatch(c echo.Context, watch alert.Watch, err error) error {
	if err != nil {
		return err
	}
	rest.KeepPrivate(c)
	return c.JSON(http.StatusOK, echo.Map{"watch": watch})
}

func (s *Server) removeWatch(c echo.Context, id int64) error {
	return rest.Done(c, s.Store.RemoveWatch(c.Request().Context(), id, auth.HashToken(rest.Bearer(c))))
}
