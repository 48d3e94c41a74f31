package handlers_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/apitest"
	"spotwatch/internal/demo"
	"spotwatch/internal/live"
	"spotwatch/internal/spot"
	"spotwatch/internal/streets"
)

func hotspotsOf(s *apitest.Server, query string) []live.Hotspot {
	var reply struct{ Hotspots []live.Hotspot }
	s.Visitor().Get("/api/hotspots" + query).Expect(http.StatusOK).Decode(&reply)
	return reply.Hotspots
}

// importedAt is count imported rows at one point.
func importedAt(p geo.Point, count int, date string, r spot.Report) []spot.Spot {
	r.Lat, r.Lng, r.IncidentDate = p.Lat, p.Lng, &date
	return slices.Repeat([]spot.Spot{{Report: r, Seeded: true}}, count)
}

func TestHotspotsWeighByAgeUnlessAskedForDates(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	assert.JSONEq(t, `{"hotspots": []}`, string(s.Visitor().Get("/api/hotspots").Body))
	old, recent, steady := geo.Point{Lat: 0.3, Lng: 32.5}, geo.Point{Lat: 0.31, Lng: 32.5}, geo.Point{Lat: 0.32, Lng: 32.5}
	yearAgo := s.Now().Add(-365 * 24 * time.Hour).Format(time.DateOnly)
	s.Seed(slices.Concat(
		importedAt(old, 9, "2015-01-10", spot.Report{Severity: 2, Category: "robbery", Area: "Katwe"}),
		importedAt(old, 1, "2015-12-10", spot.Report{Severity: 5, Category: "murder"}),
		importedAt(recent, 6, yearAgo, spot.Report{Severity: 2, Title: "Dark lane"}),
		importedAt(steady, 1, "2015-02-01", spot.Report{Severity: 1}),
		[]spot.Spot{{Report: spot.Report{Lat: recent.Lat, Lng: recent.Lng, Severity: 3}, Tally: spot.Tally{Denials: 5}}},
	)...)

	now := hotspotsOf(s, "")
	require.Len(t, now, 1, "the spots of 2015 have faded")
	assert.Equal(t, "Dark lane", now[0].Name)
	assert.Equal(t, 6, now[0].Count, "a mild disputed spot does not count")
	assert.InDelta(t, 6, now[0].Weight, 0.05, "one half-life has passed")

	then := hotspotsOf(s, "?incident_to=2015-12-31")
	require.Len(t, then, 2)
	assert.Equal(t, live.Hotspot{
		Point: old, Name: "Katwe", Area: "Katwe", Count: 10, Weight: 23, MaxSeverity: 5,
		Categories: []spot.Category{"robbery", "murder"}, Trend: live.Falling,
	}, then[0])
	assert.Equal(t, live.Steady, then[1].Trend)

	ever := hotspotsOf(s, "?date_from=2015-01-01&limit=2")
	require.Len(t, ever, 2)
	assert.Equal(t, []any{12.0, live.Rising}, []any{ever[1].Weight, ever[1].Trend})
	assert.Equal(t, 1, hotspotsOf(s, "?incident_from=2015-01-01&category=murder")[0].Count)
	assert.Empty(t, hotspotsOf(s, "?bbox=33,1,34,2"))
	assert.Equal(t, []string{"since", "limit"}, faultyFields(s.Visitor().Get("/api/hotspots?limit=201&since=x")))
}

func TestHotspotsAreTheSameOnEveryReplicaAndNamedByRoad(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	s.LoadRoads(streets.Town(1, streets.Kampala).WritePBF)
	spots := demo.Spots(3, 600, spot.Uganda(), s.Now())
	for i := range spots {
		p := streets.Kampala.Offset(float64(i%23*i%900), float64(i%17*i%900))
		spots[i].Lat, spots[i].Lng = p.Lat, p.Lng
	}
	s.Seed(spots...)

	const query = "?date_from=2000-01-01"
	all := hotspotsOf(s, query+"&limit=200")
	assert.Equal(t, all, hotspotsOf(s.Replica(), query+"&limit=200"))
	assert.Equal(t, all[:5], hotspotsOf(s, query+"&limit=5"))

	counted := 0
	for _, h := range all {
		counted += h.Count
	}
	assert.Len(t, listed(s.Visitor(), "?active=1"), counted, "each spot is in one")

	roads, _ := streets.Town(1, streets.Kampala).Features()
	assert.True(t, slices.ContainsFunc(roads, func(road streets.Road) bool { return road.Name == all[0].Name }), all[0].Name)
}
