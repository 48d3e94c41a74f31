package admin

import (
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/internal/i18n"
	"spotwatch/internal/spot"
)

var errNotID = i18n.M("api.issue.positive")

func (s *server) log(c echo.Context) error {
	q, filtered := rest.NewQuery(c), false
	readFilter := func(name string) int64 {
		id := readID(q, name, errNotID)
		if id != 0 && filtered {
			q.Issues.Add(spot.CodeInvalidValue, name, i18n.M("api.issue.oneFilter"))
		}
		filtered = filtered || id != 0
		return id
	}
	filter := db.LogFilter{SpotID: readFilter("spot_id"), BatchID: readFilter("batch_id"), ModeratorID: readFilter("moderator_id")}
	page := readPage(q)
	if err := q.Err(); err != nil {
		return err
	}
	found, err := s.Store.Log(c.Request().Context(), filter, page)
	if err != nil {
		return err
	}
	entries, next := cutPage(found, page.Size, func(e db.ListedEntry) db.ListedEntry { return e }, func(last db.ListedEntry) string { return strconv.FormatInt(last.ID, 10) })
	return c.JSON(http.StatusOK, echo.Map{"entries": entries, "next_cursor": next})
}

func (s *server) revert(c echo.Context) error {
	id, err := rest.ID(c)
	if err != nil {
		return err
	}
	entryID, outcomes, err := s.Store.Revert(c.Request().Context(), id, s.audit(c))
	if err != nil {
		return err
	}
	return s.sendOutcomes(c, entryID, outcomes)
}
