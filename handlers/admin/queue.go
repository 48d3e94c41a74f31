package admin

import (
	"cmp"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/internal/i18n"
	"spotwatch/internal/spot"
)

const (
	// maxCount keeps the overview's cost from growing with a flood.
	maxCount  = 1000
	maxSearch = 100
)

func (s *server) overview(c echo.Context) error {
	lengths, err := s.Store.QueueLengths(c.Request().Context(), maxCount, s.Now())
	if err != nil {
		return err
	}
	surges, err := s.Store.OpenSurges(c.Request().Context())
	if err != nil {
		return err
	}
	warnings, language := []string{}, rest.Language(c, s.Config.Languages)
	if warning, ok := s.Visitors.ProxyWarning(); ok {
		warnings = append(warnings, language.Text(warning))
	}
	if note, ok := s.Config.OSM.NoRoadsNote(); ok && s.Roads.Current() == nil {
		warnings = append(warnings, language.Text(note))
	}
	return c.JSON(http.StatusOK, echo.Map{"queues": lengths, "surges": surges, "warnings": warnings})
}

func (s *server) listQueue(c echo.Context) error {
	q := rest.NewQuery(c)
	filter, page := db.QueueFilter{Queue: cmp.Or(rest.Choice(q, "queue", spot.Queues), spot.QueueAll)}, readPage(q)
	filter.Words, _ = rest.Param(q, "q", parseSearch)
	filter.Source, _ = rest.Param(q, "source", parseSearch)
	filter.Reporter, _ = rest.Param(q, "reporter", spot.ParseLabel)
	filter.Network, _ = rest.Param(q, "network", spot.ParseLabel)
	if err := q.Err(); err != nil {
		return err
	}
	records, err := s.Store.Queue(c.Request().Context(), filter, page, s.Now())
	if err != nil {
		return err
	}
	records, next := cutPage(records, page.Size, func(last *spot.Record) any { return last.ID })
	spots := make([]queueItem, len(records))
	for i, r := range records {
		spots[i] = s.queueItem(r)
	}
	return c.JSON(http.StatusOK, echo.Map{"spots": spots, "next_cursor": next})
}

func parseSearch(text string) (string, error) {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) || utf8.RuneCountInString(text) > maxSearch {
		return "", i18n.M("api.issue.searchText", "max", maxSearch)
	}
	return strings.TrimSpace(text), nil
}

func (s *server) getItem(c echo.Context, id int64) error {
	found, _, err := s.Store.Spot(c.Request().Context(), id)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"spot": s.queueItem(&found)})
}
