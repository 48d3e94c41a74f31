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
	results, language := make([]result, len(outcomes)), rest.Language(c, s.Config.Languages)
	for i, outcome := range outcomes {
		results[i] = result{ID: outcome.SpotID, OK: true, Status: http.StatusOK}
		if outcome.Err != nil {
			reply := rest.Translate(outcome.Err)
			results[i] = result{ID: outcome.SpotID, Status: reply.Status, Error: reply.Text(language)}
		}
	}
	s.Changes.Refresh(c.Request().Context())
	return c.JSON(http.StatusOK, echo.Map{"results": results, "log_id": logID(entryID)})
}

func (s *server) bulk(c echo.Context) error {
	var bulk spot.Bulk
	if err := s.Spec.Bind(c, &bulk, func() error { return bulk.Check(s.Config.Region) }); err != nil {
		return err
	}
	entryID, outcomes, err := s.Store.ModerateMany(c.Request().Context(), bulk, s.audit(c))
	if err != nil {
		return err
	}
	return s.sendOutcomes(c, entryID, outcomes)
}

func (s *server) rejectSource(c echo.Context, id int64) error {
	asked := spot.DefaultSourceRejection()
	if err := s.Spec.Bind(c, &asked, func() error { return asked.Check(s.Config.Region) }); err != nil {
		return err
	}
	result, err := s.Store.RejectSource(c.Request().Context(), id, asked, s.audit(c))
	if err != nil {
		return err
	}
	return s.sendSourcesResult(c, result, asked.DryRun)
}

func (s *server) sendSourcesResult(c echo.Context, result db.SourcesResult, dryRun bool) error {
	s.Changes.Refresh(c.Request().Context())
	return c.JSON(http.StatusOK, struct {
		db.SourcesResult
		DryRun bool   `json:"dry_run"`
		LogID  *int64 `json:"log_id"`
	}{result, dryRun, logID(result.EntryID)})
}
