package admin

import (
	"math"
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/internal/spot"
)

// bindFor reads the id in the path, then the body.
func (s *server) bindFor(c echo.Context, body any, check func() error) (int64, error) {
	id, err := rest.ID(c)
	if err != nil {
		return 0, err
	}
	return id, s.Spec.Bind(c, body, check)
}

func (s *server) sendRuling(c echo.Context, ruling db.Ruling) error {
	s.Changes.Refresh(c.Request().Context())
	return c.JSON(http.StatusOK, echo.Map{"spot": s.showCase(ruling.Case), "log_id": ruling.EntryID})
}

func (s *server) moderate(c echo.Context) error {
	var body struct {
		spot.Decision
		Version *int `json:"version"`
	}
	id, err := s.bindFor(c, &body, func() (err error) {
		body.Decision, err = body.Check(s.Config.Region)
		return err
	})
	if err != nil {
		return err
	}
	ruling, err := s.Store.Moderate(c.Request().Context(), id, body.Version, body.Decision, s.signature(c))
	if err != nil {
		return err
	}
	return s.sendRuling(c, ruling)
}

func (s *server) edit(c echo.Context) error {
	var edit spot.Edit
	id, err := s.bindFor(c, &edit, func() error { return edit.Check(s.Config.Region) })
	if err != nil {
		return err
	}
	sig := s.signature(c)
	ruling, err := s.Store.Edit(c.Request().Context(), id, edit.Version, edit.Note, sig, func(old spot.Report) (spot.Report, error) {
		return edit.Over(old).Check(s.Config.Region, sig.At)
	})
	if err != nil {
		return err
	}
	return s.sendRuling(c, ruling)
}

func (s *server) merge(c echo.Context) error {
	var body struct {
		Into    int64  `json:"into"`
		Version *int   `json:"version"`
		Note    string `json:"note"`
	}
	id, err := s.bindFor(c, &body, func() error {
		var issues spot.Issues
		body.Note = issues.Note(body.Note, s.Config.Region)
		return issues.Err()
	})
	if err != nil {
		return err
	}
	if body.Into < 1 || body.Into == id {
		return rest.Invalid("into", "must be the id of another spot")
	}
	ruling, err := s.Store.Merge(c.Request().Context(), id, body.Into, body.Version, body.Note, s.signature(c))
	if err != nil {
		return err
	}
	return s.sendRuling(c, ruling)
}

func (s *server) erase(c echo.Context) error {
	id, err := rest.ID(c)
	if err != nil {
		return err
	}
	q := rest.NewQuery(c)
	var version *int
	if seen := q.Int("version", 1, math.MaxInt32, 0); seen != 0 {
		version = &seen
	}
	if err := q.Err(); err != nil {
		return err
	}
	ctx := c.Request().Context()
	if err := s.Store.Erase(ctx, id, version, s.signature(c)); err != nil {
		return err
	}
	s.Changes.Refresh(ctx)
	return c.NoContent(http.StatusNoContent)
}
