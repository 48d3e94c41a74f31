package admin

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"spotwatch/db"
	"spotwatch/handlers/rest"
	"spotwatch/internal/spot"
)

// result is what a request for one spot alone would have been told.
type result struct {
	ID     int64  `json:"id"`
	OK     bool   `json:"ok"`
	Status int    `json:"status"`
	Error  string `json:"error,omitempty"`
}

// logID is null in a reply that changed nothing.
func logID(entryID int64) *int64 {
	if entryID == 0 {
		return nil
	}
	return &entryID
}

func (s *server) sendOutcomes(c echo.Context, entryID int64, outcomes []db.Outcome) error {
	results := make([]result, len(outcomes))
	for i, outcome := range outcomes {
		results[i] = result{ID: outcome.SpotID, OK: true, Status: http.StatusOK}
		if outcome.Err != nil {
			reply := rest.Translate(outcome.Err)
			results[i] = result{ID: outcome.SpotID, Status: reply.Status, Error: reply.Message}
		}
	}
	s.Changes.Refresh(c.Request().Context())
	return c.JSON(http.StatusOK, echo.Map{"results": results, "log_id": logID(entryID)})
}

func (s *server) bulk(c echo.Context) error {
	var bulk spot.Bulk
	err := s.Spec.Bind(c, &bulk, func() (err error) {
		bulk, err = bulk.Check(s.Config.Region)
		return err
	})
	if err != nil {
		return err
	}
	entryID, outcomes, err := s.Store.ModerateMany(c.Request().Context(), bulk, s.signature(c))
	if err != nil {
		return err
	}
	return s.sendOutcomes(c, entryID, outcomes)
}

func (s *server) sweep(c echo.Context) error {
	sweep := spot.DefaultSweep()
	id, err := s.bindFor(c, &sweep, func() (err error) {
		sweep, err = sweep.Check(s.Config.Region)
		return err
	})
	if err != nil {
		return err
	}
	ctx := c.Request().Context()
	entryID, swept, err := s.Store.Sweep(ctx, id, sweep, s.signature(c))
	if err != nil {
		return err
	}
	s.Changes.Refresh(ctx)
	return c.JSON(http.StatusOK, struct {
		spot.Swept
		DryRun bool   `json:"dry_run"`
		LogID  *int64 `json:"log_id"`
	}{swept, sweep.DryRun, logID(entryID)})
}
