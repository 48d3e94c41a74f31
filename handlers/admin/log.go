package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/internal/i18n"
	"spotwatch/internal/spot"
)

func (s *server) log(c echo.Context) error {
	q, filtered := rest.NewQuery(c), false
	readFilter := func(name string) int64 {
		id, given := rest.Param(q, name, rest.ParseID)
		if given && filtered {
			q.Issues.Add(spot.CodeInvalidValue, name, i18n.M("api.issue.oneFilter"))
		}
		filtered = filtered || given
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
	entries, next := cutPage(found, page.Size, func(last db.ListedEntry) any { return last.ID })
	return c.JSON(http.StatusOK, echo.Map{"entries": entries, "next_cursor": next})
}

func (s *server) revert(c echo.Context, id int64) error {
	entryID, outcomes, err := s.Store.Revert(c.Request().Context(), id, s.audit(c))
	if err != nil {
		return err
	}
	return s.sendOutcomes(c, entryID, outcomes)
}
