package handlers

import (
	"math"
	"net/http"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/labstack/echo/v4"

	"spotwatch/geo"
	"spotwatch/handlers/rest"
	"spotwatch/internal/live"
	"spotwatch/ratelimit"
)

const (
	// defaultPage is for a cursor that comes without a limit.
	defaultPage = 100
	chunkBytes  = 64 << 10
	// nearbyMeters is the diagonal of the largest area that counts as a traveller's surroundings.
	nearbyMeters = 16_000
)

var listBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (s *Server) listSpots(c echo.Context) error {
	query := rest.NewQuery(c)
	selection := s.readSelection(query, true)
	selection.Limit = query.Int("limit", 1, maxPage, 0)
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
	if c.Request().Method == http.MethodHead {
		return c.JSONBlob(http.StatusOK, nil)
	}
	if page.Len > maxPage {
		gate, rule := &s.gates.downloads, ratelimit.Download
		if isNearby(selection) {
			gate, rule = &s.gates.nearbyLists, ratelimit.Nearby
		}
		finish, err := s.startDownload(c, gate, rule, page.Len)
		if err != nil {
			return err
		}
		defer finish()
	}
	return sendList(c, page, ending)
}

// isNearby reports whether a list covers so small an area that a traveller's warnings may depend on it.
func isNearby(q live.Query) bool {
	box := q.Bounds()
	width := (box.East - box.West) * math.Cos(box.Center().Lat*math.Pi/180)
	return math.Hypot(width, box.North-box.South)*geo.MetersPerDegree <= nearbyMeters
}

// sendList sends a page in one piece, and a longer list a chunk at a time.
func sendList(c echo.Context, page live.Page, ending string) error {
	buffer := listBuffers.Get().(*[]byte)
	defer listBuffers.Put(buffer)
	c.Response().Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)

	body, out, sent := (*buffer)[:0], longReply(c), 0
	body = append(body, `{"spots":[`...)
	for entry := range page.All() {
		body = entry.AppendJSON(separate(body, sent))
		if sent++; page.Len > maxPage && len(body) >= chunkBytes {
			if _, err := out.Write(body); err != nil {
				return err
			}
			body = body[:0]
		}
	}
	body = append(body, ending...)
	*buffer = body
	if page.Len <= maxPage {
		return sendWithLength(c, echo.MIMEApplicationJSON, body)
	}
	_, err := out.Write(body)
	return err
}
