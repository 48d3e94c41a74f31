package handlers

import (
	"bufio"
	"io"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/changes"
)

func (s *Server) changes(c echo.Context) error {
	query := rest.NewQuery(c)
	cursor, _ := rest.Param(query, "cursor", changes.ParseCursor)
	if err := query.Err(); err != nil {
		return err
	}
	page, err := s.Changes.After(c.Request().Context(), cursor)
	if err != nil {
		return err
	}
	header := c.Response().Header()
	header.Set(echo.HeaderCacheControl, "no-store")
	header.Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
	c.Response().WriteHeader(http.StatusOK)
	return writeChanges(longReply(c), "", page, "")
}

// writeChanges writes page as one line of JSON between before and after. It holds little of it at a time,
// since thousands of streams may be sent the same large page at once.
func writeChanges(w io.Writer, before string, page changes.Page, after string) error {
	out := bufio.NewWriterSize(w, min(1+len(page.Spots), 32)<<10)
	_, _ = out.WriteString(before + `{"spots":[`)
	var scratch []byte
	for i, entry := range page.Spots {
		scratch = entry.AppendJSON(separate(scratch[:0], i))
		_, _ = out.Write(scratch)
	}
	_, _ = out.WriteString(`],"removed":[`)
	for i, id := range page.Removed {
		scratch = strconv.AppendInt(separate(scratch[:0], i), id, 10)
		_, _ = out.Write(scratch)
	}
	_, _ = out.WriteString(`],"cursor":"` + page.Cursor.String() + `","more":` + strconv.FormatBool(page.More) + `}` + after)
	return out.Flush() // it reports any earlier failure too
}

// separate adds the comma that goes before every item of a JSON array but the first.
func separate(dst []byte, index int) []byte {
	if index == 0 {
		return dst
	}
	return append(dst, ',')
}
