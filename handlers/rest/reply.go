package rest

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

// KeepPrivate marks a reply that tells something of its caller.
func KeepPrivate(c echo.Context) {
	c.Response().Header().Set(echo.HeaderCacheControl, "private, no-store")
}

// Done answers a change that has nothing to show, unless it failed.
func Done(c echo.Context, err error) error {
	if err != nil {
		return err
	}
	return c.NoContent(http.StatusNoContent)
}
