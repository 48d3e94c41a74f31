// Package admin is the moderators' API: /api/auth and /api/admin.
package admin

import (
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/handlers/throttle"
	"spotwatch/internal/alert/deliver"
	"spotwatch/internal/auth"
	"spotwatch/internal/changes"
	"spotwatch/internal/config"
	"spotwatch/internal/live"
	"spotwatch/internal/roads"
	"spotwatch/internal/visitor"
	"spotwatch/ratelimit"
)

// Deps is everything that the handlers call.
type Deps struct {
	Config   config.Config
	Spec     *rest.Spec
	Store    *db.Store
	Alerts   *deliver.Service
	Auth     *auth.Service
	Browsers auth.Browsers
	Spots    *live.Map
	Changes  *changes.Follower
	Throttle *throttle.Throttle
	Limiter  *ratelimit.Limiter
	Visitors *visitor.Identifier
	Roads    *roads.Watcher
	Now      func() time.Time
}

type server struct {
	Deps
	floodLookup sync.Mutex
}

// Register adds the routes to e.
func Register(e *echo.Echo, d Deps) {
	s := &server{Deps: d}
	guard := func(checks ...echo.MiddlewareFunc) []echo.MiddlewareFunc {
		return append([]echo.MiddlewareFunc{keepPrivate, s.refuseForeignCookie, s.Throttle.RefundFailedWrites}, checks...)
	}
	var (
		attempt   = s.Throttle.Limit(ratelimit.Login)
		owner     = guard(attempt, s.requireSession)
		moderator = guard(s.limitSession)
		admin     = guard(s.limitSession, requireAdmin)
	)

	e.POST("/api/auth/login", s.signIn, guard()...) // charges its own limit, which depends on the address
	e.POST("/api/auth/setup", s.withBody(s.setUp), guard(attempt)...)
	e.POST("/api/auth/logout", s.signOut, moderator...)
	e.GET("/api/auth/me", me, moderator...)
	e.POST("/api/auth/password", s.withBody(s.changePassword), owner...)
	e.POST("/api/auth/totp", s.withBody(s.beginTOTP), owner...)
	e.POST("/api/auth/totp/confirm", s.withBody(s.confirmTOTP), owner...)
	e.POST("/api/auth/totp/recovery-codes", s.withBody(s.renewRecoveryCodes), owner...)
	e.POST("/api/auth/totp/disable", s.withBody(s.disableTOTP), owner...)

	e.GET("/api/admin/overview", s.overview, moderator...)
	e.GET("/api/admin/spots", s.listQueue, moderator...)
	e.GET("/api/admin/spots/:id", rest.WithID(s.getItem), moderator...)
	e.PATCH("/api/admin/spots/:id", rest.WithID(s.edit), moderator...)
	e.DELETE("/api/admin/spots/:id", rest.WithID(s.erase), moderator...)
	e.POST("/api/admin/spots/:id/moderate", rest.WithID(s.moderate), moderator...)
	e.POST("/api/admin/spots/:id/merge", rest.WithID(s.merge), moderator...)
	e.POST("/api/admin/spots/:id/reject-source", rest.WithID(s.rejectSource), moderator...)
	e.POST("/api/admin/bulk", s.bulk, moderator...)
	e.GET("/api/admin/surges", s.surges, moderator...)
	e.POST("/api/admin/surges/:id/reject", rest.WithID(s.rejectSurge), moderator...)
	e.POST("/api/admin/surges/:id/dismiss", rest.WithID(s.dismissSurge), moderator...)
	e.PUT("/api/admin/push", s.subscribe, moderator...)
	e.DELETE("/api/admin/push", s.unsubscribe, moderator...)
	e.GET("/api/admin/log", s.log, moderator...)
	e.POST("/api/admin/log/:id/revert", rest.WithID(s.revert), moderator...)
	e.GET("/api/admin/throttled", s.refusals, moderator...)

	e.GET("/api/admin/settings", s.settings, admin...)
	e.PUT("/api/admin/settings", s.changeSettings, admin...)
	e.GET("/api/admin/categories", s.categories, admin...)
	e.PUT("/api/admin/categories", s.replaceCategories, admin...)
	e.GET("/api/admin/webhooks", s.webhooks, admin...)
	e.POST("/api/admin/webhooks", s.addWebhook, admin...)
	e.PATCH("/api/admin/webhooks/:id", rest.WithID(s.enableWebhook), admin...)
	e.DELETE("/api/admin/webhooks/:id", rest.WithID(s.removeWebhook), admin...)
	e.POST("/api/admin/webhooks/:id/test", rest.WithID(s.testWebhook), admin...)
	e.GET("/api/admin/team", s.team, admin...)
	e.POST("/api/admin/team", s.addAccount, admin...)
	e.PATCH("/api/admin/team/:id", rest.WithID(s.changeAccount), admin...)
	e.DELETE("/api/admin/team/:id", rest.WithID(s.removeAccount), admin...)
}
