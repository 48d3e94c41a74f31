// Package handlers is the HTTP interface. A handler parses, calls and answers; the rules live elsewhere.
package handlers

import (
	"log/slog"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/admin"
	"spotwatch/handlers/rest"
	"spotwatch/handlers/throttle"
	"spotwatch/internal/alert/deliver"
	"spotwatch/internal/changes"
	"spotwatch/internal/config"
	"spotwatch/internal/i18n"
	"spotwatch/internal/live"
	"spotwatch/internal/metrics"
	"spotwatch/internal/place"
	"spotwatch/internal/roads"
	"spotwatch/internal/route"
	"spotwatch/internal/spot"
	"spotwatch/internal/visitor"
)

// Server is everything that the handlers call. Fill in every field, then call [Server.Handler].
type Server struct {
	Config   config.Config
	Spec     *rest.Spec
	Store    *db.Store
	Alerts   *deliver.Service
	Spots    *live.Map
	Changes  *changes.Follower
	Throttle *throttle.Throttle
	Visitors *visitor.Identifier
	Keys     *visitor.Keys
	Retries  *visitor.Hasher
	Places   *place.Finder
	Roads    *roads.Watcher
	Routes   *route.Planner
	Admin    admin.Deps
	Metrics  *metrics.Metrics
	Log      *slog.Logger
	Now      func() time.Time
	Basemap  http.Handler // the demo's map tiles, or nil
	// Stopping is closed when the server starts to shut down.
	Stopping <-chan struct{}

	gates      gates
	servedSpec servedSpec
}

func (s *Server) language(c echo.Context) *i18n.Language { return rest.Language(c, s.Config.Languages) }

func (s *Server) author(c echo.Context) spot.Author {
	person, network := s.Visitors.Author(s.Visitors.Client(c.Request()))
	return spot.Author{Person: person, Network: network}
}
