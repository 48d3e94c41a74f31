package handlers_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

func TestTrends(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	assert.JSONEq(t, `{"series": []}`, string(s.Visitor().Get("/api/trends").Body))
	s.Seed(
		spot.Spot{Report: spot.Report{Category: "robbery", IncidentDate: new("2015-12-31")}, Seeded: true},
		spot.Spot{Report: spot.Report{Category: "murder", IncidentDate: new("2015-12-01")}, Seeded: true},
		spot.Spot{Report: spot.Report{Category: "robbery"}, CreatedAt: time.Date(2016, 1, 31, 22, 0, 0, 0, time.UTC)}, // February in Kampala
	)
	assert.JSONEq(t, `{"series": [
		{"period": "2015-12", "count": 2, "by_category": {"murder": 1, "robbery": 1}},
		{"period": "2016-01", "count": 0, "by_category": {}},
		{"period": "2016-02", "count": 1, "by_category": {"robbery": 1}}]}`, string(s.Visitor().Get("/api/trends?by=month").Body))

	weeks := s.Visitor().Get("/api/trends?by=week&category=robbery").Expect(http.StatusOK)
	assert.Equal(t, "2015-W53", weeks.Text("series.0.period"))
	assert.Len(t, weeks.List("series"), 6)
	assert.EqualValues(t, 1, s.Visitor().Get("/api/trends?by=weekday&date_from=2016-02-01").Int("series.0.count"))
	assert.Empty(t, s.Visitor().Get("/api/trends?incident_from=2016-02-01").List("series"))
	assert.Equal(t, []string{"category", "by"}, faultyFields(s.Visitor().Get("/api/trends?by=day&category=nonsense")))
}

func TestSinceDatesAnImportedSpotByItsIncident(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	daysAgo := func(days int) spot.Report {
		return spot.Report{IncidentDate: new(s.Now().AddDate(0, 0, -days).Format(time.DateOnly))}
	}
	ids := s.Seed(
		spot.Spot{Report: daysAgo(400), Seeded: true}, spot.Spot{Report: daysAgo(3), Seeded: true},
		spot.Spot{Seeded: true}, spot.Spot{Report: daysAgo(400)},
	)
	assert.ElementsMatch(t, ids[1:], idsOf(listed(s.Visitor(), "?since=7")))
	assert.EqualValues(t, 3, s.Visitor().Get("/api/stats?since=7").Int("totals.total"))
	assert.EqualValues(t, 3, s.Visitor().Get("/api/tiles/0/0/0.geojson?since=7").Int("features.0.properties.count"))
}
