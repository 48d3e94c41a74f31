package apitest

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/spot"
)

// NewReport is a valid report in Kampala, with changes. A nil value leaves its field out.
func NewReport(changes JSON) JSON {
	report := JSON{
		"title": "Phone snatching at the junction", "lat": 0.3476, "lng": 32.5825,
		"category": "robbery", "severity": 3, "time_of_day": "night",
	}
	maps.Copy(report, changes)
	maps.DeleteFunc(report, func(_ string, value any) bool { return value == nil })
	return report
}

// Reported is the reply to a report.
type Reported struct {
	spot.Spot `json:"spot"`
	Pending   bool           `json:"pending"`
	Similar   []spot.Summary `json:"similar"`
	Token     string         `json:"withdraw_token"`
	Message   string         `json:"message"`
}

// Path is the spot's own, with anything that follows, as in Path("/vote").
func (r Reported) Path(suffix string) string { return fmt.Sprintf("/api/spots/%d%s", r.ID, suffix) }

// Report sends NewReport(changes) and requires a 201.
func (c Client) Report(changes JSON) (reported Reported) {
	c.server.t.Helper()
	c.Post("/api/spots", NewReport(changes)).Expect(http.StatusCreated).Decode(&reported)
	return reported
}

// Vote sends a vote on a spot.
func (c Client) Vote(id int64, value int) Reply {
	return c.Post(fmt.Sprintf("/api/spots/%d/vote", id), JSON{"value": value})
}

// Flag sends a flag on a spot.
func (c Client) Flag(id int64) Reply {
	return c.Post(fmt.Sprintf("/api/spots/%d/flag", id), JSON{"reason": "inaccurate"})
}

// Seed stores public spots, gives them new ids in order, and waits until s shows them.
// It fills in a missing title, category, severity, time of day or creation time. Unless it is seeded, a spot is fully
// supported as of now.
func (s *Server) Seed(spots ...spot.Spot) []int64 {
	s.t.Helper()
	var batch pgx.Batch
	ids := make([]int64, len(spots))
	for i, x := range spots {
		var history []spot.PastEvidence
		if !x.Seeded {
			history = []spot.PastEvidence{{Evidence: spot.Evidence{At: s.Now().UTC().Truncate(time.Minute), Full: 1, Share: 1}, ConfirmedAt: x.LastConfirmedAt}}
		}
		batch.Queue(`
			INSERT INTO spots (title, description, lat, lng, area, category, severity, time_of_day, incident_date, source_url,
				created_at, last_confirmed_at, confirmations, denials, carried_confirmations, carried_denials, moderator_verified, seeded, history)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $13, $14, $15, $16, $17) RETURNING id`,
			cmp.Or(x.Title, "A seeded spot"), x.Description, x.Lat, x.Lng, x.Area, cmp.Or(x.Category, "other"),
			cmp.Or(x.Severity, 3), cmp.Or(x.TimeOfDay, spot.AnyTime), x.IncidentDate, x.SourceURL,
			cmp.Or(x.CreatedAt, s.Now()), x.LastConfirmedAt, x.Confirmations, x.Denials, x.ModeratorVerified, x.Seeded, history,
		).QueryRow(func(row pgx.Row) error { return row.Scan(&ids[i]) })
	}
	conn := s.SQL()
	defer conn.Close(s.t.Context())
	require.NoError(s.t, conn.SendBatch(s.t.Context(), &batch).Close())
	// If the test has restarted Postgres, the server may first meet connections that died with it.
	require.EventuallyWithT(s.t, func(t *assert.CollectT) { assert.NoError(t, s.App.Reweigh(s.t.Context())) }, time.Minute, time.Millisecond)
	s.CatchUp()
	return ids
}

// CatchUp waits until s shows everything that has been committed, by whatever means.
func (s *Server) CatchUp() {
	s.t.Helper()
	require.Eventually(s.t, func() bool { return s.App.Refresh(s.t.Context()) }, time.Minute, time.Millisecond)
}
