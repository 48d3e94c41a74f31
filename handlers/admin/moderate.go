package admin

import (
	"math"
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/internal/spot"
)

func (s *server) sendResult(c echo.Context, result db.ModerationResult, err error) error {
	if err != nil {
		return err
	}
	s.Changes.Refresh(c.Request().Context())
	return c.JSON(http.StatusOK, echo.Map{"spot": s.queueItem(&result.Record), "log_id": result.EntryID})
}

func (s *server) moderate(c echo.Context, id int64) error {
	var body struct {
		spot.Decision
		Version *int `json:"version"`
	}
	if err := s.Spec.Bind(c, &body, func() error { return body.Check(s.Config.Region) }); err != nil {
		return err
	}
	result, err := s.Store.Moderate(id, body.Version, body.Decision, s.audit(c))
	return s.sendResult(c, result, err)
}

func (s *server) edit(c echo.Context, id int64) error {
	var edit spot.Edit
	if err := s.Spec.Bind(c, &edit, func() error { return edit.Check(s.Config.Region) }); err != nil {
		return err
	}
	result, err := s.Store.Edit(id, edit, s.Config.Region, s.audit(c))
	return s.sendResult(c, result, err)
}

func (s *server) merge(c echo.Context, id int64) error {
	var merge spot.Merge
	if err := s.Spec.Bind(c, &merge, func() error { return merge.Check(id, s.Config.Region) }); err != nil {
		return err
	}
	result, err := s.Store.Merge(c.Request().Context(), id, merge, s.audit(c))
	return s.sendResult(c, result, err)
}

func (s *server) erase(c echo.Context, id int64) error {
	q := rest.NewQuery(c)
	var version *int
	if seen := q.Int("version", 1, math.MaxInt32, 0); seen != 0 {
		version = &seen
	}
	if err := q.Err(); err != nil {
		return err
	}
	if err := s.Store.Erase(id, version, s.audit(c)); err != nil {
		return err
	}
	s.Changes.Refresh(c.Request().Context())
	return c.NoContent(http.StatusNoContent)
}
