package rest

import "github.com/labstack/echo/v4"

// KeepPrivate marks a reply that tells something of its caller.
func KeepPrivate(c echo.Context) {
	c.Response().Header().Set(echo.HeaderCacheControl, "private, no-store")
}
