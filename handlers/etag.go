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
const noCache = "no-cache"

// unchanged sets the ETag from a hash of the content, on which replicas agree, and reports whether the client has it.
// The tag is weak, since compression changes the bytes.
func unchanged(c echo.Context, hash uint64) bool {
	tag, header := `W/"`+strconv.FormatUint(hash, 36)+`"`, c.Response().Header()
	header.Set(echo.HeaderCacheControl, noCache)
	header.Set("Etag", tag)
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
	return sendWithLength(c, contentType, body)
}

func sendTaggedJSON(c echo.Context, reply any) error {
	body, err := json.Marshal(reply)
	if err != nil {
		return err
	}
	return sendTagged(c, echo.MIMEApplicationJSON, body)
}

// sendWithLength sets Content-Length, which spares the reply chunked encoding.
func sendWithLength(c echo.Context, contentType string, body []byte) error {
	c.Response().Header().Set(echo.HeaderContentLength, strconv.Itoa(len(body)))
	return c.Blob(http.StatusOK, contentType, body)
}
