package handlers

import (
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/labstack/echo/v4"
)

// noCache has every cache ask again, since a hidden spot must not linger anywhere.
var noCache = []string{"no-cache"}

// unchanged tags a reply by a hash of its content, on which replicas agree, and reports whether the client has it.
// The tag is weak, since compression changes the bytes.
func unchanged(c echo.Context, hash uint64) bool {
	tag, header := `W/"`+strconv.FormatUint(hash, 36)+`"`, c.Response().Header()
	header[echo.HeaderCacheControl], header["Etag"] = noCache, []string{tag}
	for _, held := range c.Request().Header["If-None-Match"] {
		if held == "*" || strings.Contains(held, tag[len("W/"):]) {
			return true
		}
	}
	return false
}

// sendTagged sends body, or 304 to a client that has it.
func sendTagged(c echo.Context, contentType string, body []byte) error {
	if unchanged(c, xxhash.Sum64(body)) {
		return c.NoContent(http.StatusNotModified)
	}
	return sendWhole(c, contentType, body)
}

func sendTaggedJSON(c echo.Context, reply any) error {
	body, err := json.Marshal(reply)
	if err != nil {
		return err
	}
	return sendTagged(c, echo.MIMEApplicationJSON, body)
}

// sendWhole states the length, which lets the reply leave in fewer writes.
func sendWhole(c echo.Context, contentType string, body []byte) error {
	c.Response().Header()[echo.HeaderContentLength] = []string{strconv.Itoa(len(body))}
	return c.Blob(http.StatusOK, contentType, body)
}
