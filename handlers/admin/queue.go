package admin

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/internal/spot"
)

const (
	// longestCount keeps the overview's cost from growing with a flood.
	longestCount   = 1000
	longestSearch  = 100
	mostDuplicates = 3
)

type caseJSON struct {
	spot.Spot
	Moderation spot.Moderation `json:"moderation"`
	Version    int             `json:"version"`
	QueuedFor  []string        `json:"queued_for"`
	Flags      []spot.OpenFlag `json:"flags"`
	Similar    []spot.Summary  `json:"similar"`
	Reporter   *string         `json:"reporter"`
	Network    *string         `json:"network"`
	MergedInto *int64          `json:"merged_into"`
}

func (s *server) showCase(c spot.Case) caseJSON {
	return caseJSON{
		Spot: c.Spot, Moderation: c.Moderation, Version: c.Version, QueuedFor: c.QueuedFor(), Flags: c.Flags,
		Similar: s.Spots.Similar(&c.Spot, mostDuplicates), Reporter: c.Reporter, Network: c.Network, MergedInto: c.MergedInto,
	}
}

func (s *server) overview(c echo.Context) error {
	lengths, err := s.Store.QueueLengths(c.Request().Context(), longestCount)
	if err != nil {
		return err
	}
	warnings := []string{}
	if warning := s.Visitors.ProxyWarning(); warning != "" {
		warnings = append(warnings, warning)
	}
	return c.JSON(http.StatusOK, echo.Map{"queues": lengths, "warnings": warnings})
}

func (s *server) listCases(c echo.Context) error {
	q := rest.NewQuery(c)
	filter, page := db.CaseFilter{Queue: cmp.Or(rest.Choice(q, "queue", spot.Queues), spot.QueueAll)}, readPage(q)
	filter.Words, _ = rest.Param(q, "q", parseSearch)
	filter.Reporter, _ = rest.Param(q, "reporter", parseLabel)
	filter.Network, _ = rest.Param(q, "network", parseLabel)
	if err := q.Err(); err != nil {
		return err
	}
	cases, err := s.Store.Cases(c.Request().Context(), filter, page)
	if err != nil {
		return err
	}
	spots, next := cutPage(cases, page.Size, s.showCase, func(last spot.Case) string { return strconv.FormatInt(last.ID, 10) })
	return c.JSON(http.StatusOK, echo.Map{"spots": spots, "next_cursor": next})
}

func parseSearch(text string) (string, error) {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) || utf8.RuneCountInString(text) > longestSearch {
		return "", fmt.Errorf("must be text of at most %d characters", longestSearch)
	}
	return strings.TrimSpace(text), nil
}

func parseLabel(text string) ([]byte, error) {
	hash, err := hex.DecodeString(text)
	if err != nil {
		return nil, errors.New("must be a label from a spot in this list")
	}
	return hash, nil
}

func (s *server) getCase(c echo.Context) error {
	id, err := rest.ID(c)
	if err != nil {
		return err
	}
	found, err := s.Store.Case(c.Request().Context(), id)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, echo.Map{"spot": s.showCase(found)})
}
