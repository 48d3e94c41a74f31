package handlers_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
	"spotwatch/internal/demo"
	"spotwatch/internal/spot"
)

// seedFour stores spots that differ in everything that can be filtered by, 111 m apart from south to north.
func seedFour(s *apitest.Server) (a, b, c, d int64) {
	at := func(step float64, r spot.Report) spot.Report {
		r.Lat, r.Lng = 0.3+step/1000, 32.5
		return r
	}
	ids := s.Seed(
		spot.Spot{Report: at(0, spot.Report{Severity: 2, Category: "robbery", TimeOfDay: spot.Night, Area: "Kalerwe", IncidentDate: new("2026-01-10")})},
		spot.Spot{Report: at(1, spot.Report{Severity: 5, Category: "murder", TimeOfDay: spot.Day, Area: "Kalerwe"}), Tally: spot.Tally{Confirmations: 3}, Seeded: true},
		spot.Spot{Report: at(2, spot.Report{Severity: 2, Category: "robbery", IncidentDate: new("2026-02-10")}), CreatedAt: s.Now().AddDate(0, 0, -10), ModeratorVerified: true},
		spot.Spot{Report: at(3, spot.Report{Severity: 1, Category: "other", Area: "Bwaise"}), Tally: spot.Tally{Denials: 3}},
	)
	return ids[0], ids[1], ids[2], ids[3]
}

func TestListFilters(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	assert.JSONEq(t, `{"spots": []}`, string(s.Visitor().Get("/api/spots").Body))
	a, b, c, d := seedFour(s)
	for query, want := range map[string][]int64{
		"":                              {b, c, a, d},
		"?category=robbery":             {c, a},
		"?since=7":                      {b, a, d},
		"?category=nonsense&since=-3":   {b, c, a, d},
		"?since=99999999999999999999":   {b, c, a, d},
		"?status=disputed":              {d},
		"?time_of_day=day":              {b},
		"?when=night":                   {c, a, d},
		"?when=day&active=1":            {b, c},
		"?active=0":                     {b, c, a, d},
		"?verified=1":                   {c},
		"?status=unverified&verified=0": {a},
		"?trusted=1":                    {b, c},
		"?incident_from=2026-02-10":     {c},
		"?incident_to=2026-02-09":       {a},
		"?bbox=32.4,0.3005,32.6,0.302":  {b, c},
		"?near=0.3021,32.5":             {c, d, b, a},
		"?near=0.3,32.5&radius=150":     {a, b},
		"?limit=1&category=robbery":     {c},
	} {
		assert.Equal(t, want, idsOf(listed(s.Visitor(), query)), query)
	}
}

func TestNewParametersAreStrict(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	for query, name := range map[string]string{
		"status=fine": "status", "time_of_day=dusk": "time_of_day", "incident_from=04/03/2026": "incident_from",
		"incident_from=2026-02-02&incident_to=2026-02-01": "incident_to", "bbox=1,2,3": "bbox", "bbox=33,0,32,1": "bbox",
		"bbox=NaN,0,1,1": "bbox", "near=91,0": "near", "near=0,32&radius=-1": "radius", "near=0,32&radius=NaN": "radius",
		"when=any": "when", "active=yes": "active", "verified=2": "verified", "trusted=true": "trusted",
		"date_from=2026-02-02&date_to=2026-02-01": "date_to",
		"radius=5": "radius", "limit=0": "limit", "limit=1001": "limit", "cursor=%00": "cursor", "status=%zz": "status",
	} {
		assert.Equal(t, []string{name}, faultyFields(s.Visitor().Get("/api/spots?"+query)), query)
	}
	for _, path := range []string{"/api/export.csv", "/api/export.geojson", "/api/feed.atom", "/api/tiles/0/0/0.mvt", "/api/stats"} {
		assert.Equal(t, []string{"category", "since"}, faultyFields(s.Visitor().Get(path+"?category=nonsense&since=x")), path)
	}
}

func TestPagingUnderWritesNeitherRepeatsNorSkips(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	replicas := []*apitest.Server{s, s.Replica()}
	steady := s.Seed(demo.Spots(1, 120, spot.Uganda(), s.Now())...)
	replicas[1].CatchUp()
	for _, order := range []string{"", "&near=0.32,32.58"} {
		var seen []int64
		for page, cursor := 0, ""; ; page++ {
			var reply struct {
				Spots []spot.Spot
				Next  *string `json:"next_cursor"`
			}
			s.Visitor().On(replicas[page%2]).Get("/api/spots?limit=17" + order + cursor).Expect(http.StatusOK).Decode(&reply)
			if seen = append(seen, idsOf(reply.Spots)...); reply.Next == nil {
				break
			}
			cursor = "&cursor=" + *reply.Next
			s.Visitor().Vote(steady[page*7], 1).Expect(http.StatusOK)
			if added := s.Visitor().Report(apitest.JSON{"severity": 1 + page%5}); page%2 == 0 {
				s.Visitor().With("Authorization", "Bearer "+added.Token).Do(http.MethodDelete, added.Path(""), nil).Expect(http.StatusNoContent)
			}
		}
		assert.ElementsMatch(t, steady, slices.DeleteFunc(seen, func(id int64) bool { return !slices.Contains(steady, id) }))
	}
}

func TestAnUnchangedReplyIsNotSentAgain(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	a, b, _, _ := seedFour(s)
	other := s.Replica()
	for _, path := range []string{"/api/spots", "/api/spots?category=robbery&limit=5", "/api/tiles/18/154737/130853.geojson", "/api/feed.atom"} {
		tag := s.Visitor().Get(path).Expect(http.StatusOK).Header.Get("ETag")
		again := s.Visitor().With("If-None-Match", `"old", `+tag).Get(path).Expect(http.StatusNotModified)
		assert.Empty(t, again.Body)
		assert.Equal(t, "no-cache", again.Header.Get("Cache-Control"))
		assert.NotEmpty(t, again.Header.Get("RateLimit-Remaining"))
	}

	const robberies = "/api/spots?category=robbery"
	holder := s.Visitor().With("If-None-Match", s.Visitor().Get(robberies).Header.Get("ETag"))
	holder.On(other).Get(robberies).Expect(http.StatusNotModified)
	s.Visitor().Vote(b, 1).Expect(http.StatusOK)
	holder.Get(robberies).Expect(http.StatusNotModified)
	s.Visitor().Vote(a, 1).Expect(http.StatusOK)
	holder.Get(robberies).Expect(http.StatusOK)
}

func TestFadedSpotsLeaveEveryReplicasActiveViewWithNoWrite(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	other := s.Replica()
	for i := range 6 {
		s.Visitor().Report(apitest.JSON{"lng": 32.5 + float64(i)/100})
	}
	s.Advance(2 * 365 * 24 * time.Hour)
	fresh := s.Visitor().Report(nil)
	other.CatchUp()
	const list, tile = "/api/spots?active=1", "/api/tiles/0/0/0.geojson?active=1"
	tags := map[string]string{list: "", tile: "", "/api/spots": ""}
	for path := range tags {
		tags[path] = s.Visitor().Get(path).Header.Get("ETag")
		other.Visitor().With("If-None-Match", tags[path]).Get(path).Expect(http.StatusNotModified)
	}
	assert.EqualValues(t, 7, s.Visitor().Get(tile).Int("features.0.properties.count"))

	s.Advance(2 * 365 * 24 * time.Hour)
	for _, replica := range []*apitest.Server{s, other} {
		get := func(path string) apitest.Reply { return replica.Visitor().With("If-None-Match", tags[path]).Get(path) }
		assert.Len(t, get(list).Expect(http.StatusOK).List("spots"), 1)
		pin := get(tile).Expect(http.StatusOK)
		assert.Equal(t, fresh.ID, pin.Int("features.0.properties.id"))
		assert.Equal(t, fresh.Support, pin.Value("features.0.properties.support"))
		get("/api/spots").Expect(http.StatusNotModified)
	}
}

func TestALongListIsStreamedAndCompressed(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	s.Seed(demo.Spots(2, 1200, spot.Uganda(), s.Now())...)
	whole := listed(s.Visitor(), "")
	require.Len(t, whole, 1200)

	for encoding, open := range map[string]func(io.Reader) (io.Reader, error){
		"gzip": func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) },
		"zstd": func(r io.Reader) (io.Reader, error) { return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) },
	} {
		for query, want := range map[string][]spot.Spot{"": whole, "?limit=100": whole[:100]} {
			reply := s.Visitor().With("Accept-Encoding", encoding).Get("/api/spots" + query).Expect(http.StatusOK)
			require.Equal(t, encoding, reply.Header.Get("Content-Encoding"))
			assert.Contains(t, reply.Header.Get("Vary"), "Accept-Encoding")
			plain, err := open(bytes.NewReader(reply.Body))
			require.NoError(t, err)
			var got struct{ Spots []spot.Spot }
			require.NoError(t, json.NewDecoder(plain).Decode(&got))
			assert.Equal(t, want, got.Spots)
			assert.Less(t, len(reply.Body), len(encoded(t, want))/3)
		}
	}
}

func TestStats(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	assert.JSONEq(t, `{"totals": {"total": 0, "confirmed": 0, "unverified": 0, "this_week": 0}, "byCategory": [], "byArea": []}`,
		string(s.Visitor().Get("/api/stats").Body))
	seedFour(s)
	stats := `{
		"totals": {"total": 4, "confirmed": 2, "unverified": 1, "this_week": %d},
		"byCategory": [{"category": "robbery", "count": 2}, {"category": "murder", "count": 1}],
		"byArea": [{"area": "Kalerwe", "count": 2, "max_severity": 5}]}`
	assert.JSONEq(t, fmt.Sprintf(stats, 2), string(s.Visitor().Get("/api/stats").Body))
	assert.JSONEq(t, `{
		"totals": {"total": 2, "confirmed": 1, "unverified": 1, "this_week": 1},
		"byCategory": [{"category": "robbery", "count": 2}],
		"byArea": [{"area": "Kalerwe", "count": 1, "max_severity": 2}]}`, string(s.Visitor().Get("/api/stats?category=robbery").Body))
	s.Advance(7*24*time.Hour + time.Second)
	assert.JSONEq(t, fmt.Sprintf(stats, 0), string(s.Visitor().Get("/api/stats").Body))
}
