package handlers

import (
	"net/http"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/live"
)

const (
	// longestPage is also the longest list that is built whole. Any longer one is a download.
	longestPage = 1000
	// defaultPage is for a cursor that comes without a limit.
	defaultPage = 100
	chunkBytes  = 64 << 10
)

var listBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (s *Server) listSpots(c echo.Context) error {
	query := rest.NewQuery(c)
	selection := s.readSelection(query, true)
	selection.Limit = query.Int("limit", 1, longestPage, 0)
	selection.After, _ = rest.Param(query, "cursor", func(text string) (*live.Cursor, error) { return live.ParseCursor(text, selection.Near) })
	if err := query.Err(); err != nil {
		return err
	}
	if selection.After != nil && selection.Limit == 0 {
		selection.Limit = defaultPage
	}

	page, ending := s.Spots.List(selection), `]}`
	if page.Next != nil {
		ending = `],"next_cursor":"` + page.Next.Encode(selection.Near) + `"}`
	} else if selection.Limit > 0 {
		ending = `],"next_cursor":null}`
	}
	if unchanged(c, page.Hash+xxhash.Sum64String(ending)) {
		return c.NoContent(http.StatusNotModified)
	}
	if page.Len > longestPage {
		if err := s.downloads.enter(); err != nil {
			return err
		}
		defer s.downloads.leave()
	}
	return sendList(c, page, ending)
}

// sendList sends a page in one piece, and a longer list a chunk at a time.
func sendList(c echo.Context, page live.Page, ending string) error {
	buffer := listBuffers.Get().(*[]byte)
	defer listBuffers.Put(buffer)
	c.Response().Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)

	body, out, sent := (*buffer)[:0], newPatientWriter(c), 0
	body = append(body, `{"spots":[`...)
	for entry := range page.All() {
		body = entry.AppendJSON(separate(body, sent))
		if sent++; page.Len > longestPage && len(body) >= chunkBytes {
			if _, err := out.Write(body); err != nil {
				return err
			}
			body = body[:0]
		}
	}
	body = append(body, ending...)
	*buffer = body
	if page.Len <= longestPage {
		return sendWhole(c, echo.MIMEApplicationJSON, body)
	}
	_, err := out.Write(body)
	return err
}
