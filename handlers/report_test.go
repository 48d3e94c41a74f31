package handlers_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"spotwatch/geo"
	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

func TestAReportIsPublicAtOnceAndIsItsAuthorsFirstVote(t *testing.T) {
	s := apitest.Start(t)
	author := s.Visitor()
	reported := author.Report(apitest.JSON{"description": "Two men on a boda", "area": "Kalerwe", "incident_date": "2026-03-04", "source_url": ""})

	assert.False(t, reported.Pending)
	assert.Equal(t, spot.Tally{Confirmations: 1}, reported.Tally)
	assert.Equal(t, spot.Unverified, reported.Status)
	assert.Nil(t, reported.SourceURL)
	assert.Equal(t, []spot.Spot{reported.Spot}, listed(s.Visitor(), ""))
	assert.Equal(t, reported.Spot, spotIn(s.Visitor().Get(reported.Path(""))))
	author.Vote(reported.ID, 1).Expect(http.StatusConflict)

	other := s.Replica(unlimitedReads)
	second := author.Report(nil)
	waitFor(t, "another replica shows it", func() bool { return s.Visitor().On(other).Get(second.Path("")).Status == http.StatusOK })
}

func TestBadReportsNameEveryFaultAndStoreNothing(t *testing.T) {
	s := apitest.Start(t)
	for name, c := range map[string]struct {
		changes apitest.JSON
		faulty  []string
	}{
		"missing fields":     {apitest.JSON{"title": nil, "lat": nil, "severity": nil}, []string{"title", "lat", "severity"}},
		"wrong types":        {apitest.JSON{"title": 7, "lng": "32.5", "area": []int{1}, "category": "theft"}, []string{"title", "lng", "area", "category"}},
		"too short and long": {apitest.JSON{"title": " a ", "description": strings.Repeat("é", 601), "area": strings.Repeat("a", 81)}, []string{"title", "description", "area"}},
		"only a NUL":         {apitest.JSON{"title": "\x00\x00\x00"}, []string{"title"}},
		"nothing to see":     {apitest.JSON{"title": "\u200b \u200b\u2060"}, []string{"title"}},
		"outside the region": {apitest.JSON{"lat": 51.5, "lng": -0.1}, []string{"lat"}},
		"severity":           {apitest.JSON{"severity": 2.5, "time_of_day": "dusk"}, []string{"severity", "time_of_day"}},
		"huge numbers":       {apitest.JSON{"severity": 1e300, "lat": 1e300}, []string{"severity", "lat"}},
		"no such day":        {apitest.JSON{"incident_date": "2026-02-30"}, []string{"incident_date"}},
		"the future":         {apitest.JSON{"incident_date": "2999-01-01"}, []string{"incident_date"}},
		"a script as a link": {apitest.JSON{"source_url": "javascript:alert(1)"}, []string{"source_url"}},
	} {
		assert.ElementsMatch(t, c.faulty, faultyFields(s.Visitor().Post("/api/spots", apitest.NewReport(c.changes))), name)
	}
	for _, body := range []string{"", "null", "[]", "{", `{"lat": 1e999}`, `{"title": "a"} trailing`, "\xff\xfe", strings.Repeat("[", 30_000)} {
		assert.NotEmpty(t, s.Visitor().Post("/api/spots", body).Expect(http.StatusBadRequest).Text("error"))
	}
	swapped := s.Visitor().Post("/api/spots", apitest.NewReport(apitest.JSON{"lat": 32.58, "lng": 0.31}))
	assert.Contains(t, swapped.Expect(http.StatusBadRequest).Text("issues.0.message"), "swapped")
	s.Visitor().Post("/api/spots", apitest.NewReport(apitest.JSON{"description": strings.Repeat("a", 64<<10)})).Expect(http.StatusRequestEntityTooLarge)
	assert.Zero(t, countRows(t, s, "spots"))
}

func TestAwkwardReportsAreAccepted(t *testing.T) {
	s := apitest.Start(t)
	assert.Zero(t, s.Visitor().Report(apitest.JSON{"lat": 0, "lng": 32.04}).Lat, "the equator crosses Uganda")
	assert.Equal(t, "Dark road", s.Visitor().Report(apitest.JSON{"title": "Dark\x00 road"}).Title)
	emoji := strings.Repeat("🚨", 80)
	assert.Equal(t, emoji, spotIn(s.Visitor().Get(s.Visitor().Report(apitest.JSON{"title": emoji}).Path(""))).Title)
	s.Visitor().With("Content-Type", "text/plain").Report(apitest.JSON{"unknown": "field"})

	contacts := s.Visitor().Report(apitest.JSON{"title": "Ring 0700 000000", "description": "or +256 (700) 000-000, on 04/03/2026", "area": "a@example.org"})
	assert.Equal(t, []string{"Ring [removed]", "or [removed], on 04/03/2026", "[removed]"}, []string{contacts.Title, contacts.Description, contacts.Area})
	assert.Zero(t, countRows(t, s, `spots WHERE spots::text LIKE '%000-000%'`))
}

func TestTodayIsTheRegionsToday(t *testing.T) {
	s := apitest.Start(t)
	s.Advance(time.Until(time.Date(2031, 5, 9, 21, 30, 0, 0, time.UTC))) // 00:30 in Kampala
	s.Visitor().Report(apitest.JSON{"incident_date": "2031-05-10"})
	s.Visitor().Post("/api/spots", apitest.NewReport(apitest.JSON{"incident_date": "2031-05-11"})).Expect(http.StatusBadRequest)
}

func TestBotsAreHeldNotDropped(t *testing.T) {
	s := apitest.Start(t)
	ago := func(age time.Duration) int64 { return s.Now().Add(-age).UnixMilli() }

	honeypot := s.Visitor().Report(apitest.JSON{"website": "https://example.org"})
	assert.True(t, honeypot.Pending)
	assert.Empty(t, honeypot.Message)
	for _, age := range []time.Duration{-time.Minute, 25 * time.Hour} {
		mistimed := s.Visitor().Report(apitest.JSON{"rendered_at": ago(age)})
		assert.True(t, mistimed.Pending)
		assert.NotEmpty(t, mistimed.Message)
	}
	person := s.Visitor().Report(apitest.JSON{"rendered_at": ago(time.Minute), "website": ""})

	assert.Equal(t, []int64{person.ID}, idsOf(listed(s.Visitor(), "")))
	assert.Equal(t, 3, strings.Count(s.Logs(), "bot_detected"))
	s.Visitor().Get(honeypot.Path("")).Expect(http.StatusNotFound)
	s.Visitor().Vote(honeypot.ID, 1).Expect(http.StatusNotFound)
	s.Visitor().Flag(honeypot.ID).Expect(http.StatusNotFound)
	own := s.Visitor().With("Authorization", "Bearer "+honeypot.Token).Get(honeypot.Path(""))
	assert.Equal(t, "pending", own.Expect(http.StatusOK).Text("spot.moderation"))
}

func TestSimilarSpotsAreOfOneCategoryWithin100Meters(t *testing.T) {
	s := apitest.Start(t)
	near := s.Visitor().Report(apitest.JSON{"lat": 0.3484})
	s.Visitor().Report(apitest.JSON{"lat": 0.3486})
	s.Visitor().Report(apitest.JSON{"category": "murder"})
	s.Visitor().Report(apitest.JSON{"website": "held"})
	assert.Equal(t, []spot.Summary{near.Summary()}, s.Visitor().Report(nil).Similar)
}

func TestOnlyASuccessIsRemembered(t *testing.T) {
	s := apitest.Start(t, "RATE_LIMITS=report=2/hour")
	phone := s.Visitor().With("Idempotency-Key", "key")
	phone.Post("/api/spots", apitest.NewReport(apitest.JSON{"title": ""})).Expect(http.StatusBadRequest)
	reported := phone.Report(nil)
	phone.With("Idempotency-Key", "over the limit").Post("/api/spots", apitest.NewReport(nil)).Expect(http.StatusTooManyRequests)
	assert.Equal(t, reported.ID, phone.Report(nil).ID, "a retry passes although the report limit is full")
	assert.NotEqual(t, reported.ID, s.Visitor().With("Idempotency-Key", "over the limit").Report(nil).ID)

	phone.With("Authorization", "Bearer "+reported.Token).Do(http.MethodDelete, reported.Path(""), nil).Expect(http.StatusNoContent)
	phone.Post("/api/spots", apitest.NewReport(nil)).Expect(http.StatusGone)
}

func TestAFloodDoesNotMixUpRetriesAndNewReports(t *testing.T) {
	s := apitest.Start(t, "RATE_LIMITS=read=5/day")
	reporter, reader := s.Visitor().With("Idempotency-Key", "first"), s.Visitor().With("Idempotency-Key", "second")
	reported := reporter.Report(nil)
	allAtOnce(60, func(i int) apitest.Reply {
		return reporter.With("Idempotency-Key", fmt.Sprint(i)).Post("/api/spots", apitest.NewReport(nil))
	})
	assert.Equal(t, reported.ID, reporter.Report(nil).ID)

	allAtOnce(60, func(int) apitest.Reply { return reader.Get("/api/stats") })
	reader.Report(nil)
	reader.Post("/api/spots", apitest.NewReport(nil)).Expect(http.StatusTooManyRequests)
	assert.Equal(t, 6, countRows(t, s, "spots"))
}

func TestWithdrawal(t *testing.T) {
	s := apitest.Start(t)
	alone, confirmed := s.Visitor().Report(nil), s.Visitor().Report(nil)
	s.Visitor().Vote(alone.ID, -1).Expect(http.StatusOK)
	s.Visitor().Vote(confirmed.ID, 1).Expect(http.StatusOK)

	s.Visitor().Do(http.MethodDelete, alone.Path(""), nil).Expect(http.StatusUnauthorized)
	withdraw(s, alone, confirmed.Token).Expect(http.StatusForbidden)
	withdraw(s, alone, alone.Token).Expect(http.StatusNoContent)
	withdraw(s, alone, alone.Token).Expect(http.StatusNotFound)
	withdraw(s, confirmed, confirmed.Token).Expect(http.StatusAccepted)

	assert.Equal(t, []int64{confirmed.ID}, idsOf(listed(s.Visitor(), "")))
	assert.Equal(t, 1, countRows(t, s, "spots"))
	assert.Equal(t, 1, countRows(t, s, "spots WHERE flagged"))
}

func TestFlagsDoNotLetAnAuthorEraseWhatOthersConfirmed(t *testing.T) {
	s := apitest.Start(t)
	reported := s.Visitor().Report(nil)
	s.Visitor().Vote(reported.ID, 1).Expect(http.StatusOK)
	for range 3 {
		s.Visitor().Flag(reported.ID).Expect(http.StatusOK)
	}
	s.Visitor().With("Authorization", "Bearer "+reported.Token).Do(http.MethodDelete, reported.Path(""), nil).Expect(http.StatusAccepted)
	assert.Equal(t, 1, countRows(t, s, "spots WHERE moderation = 'pending' AND withdrawal_requested"))
}

func TestAConfirmationFromTheAuthorsOwnNetworkDoesNotStopAWithdrawal(t *testing.T) {
	s := apitest.Start(t)
	author := s.Visitor()
	reported := author.Report(nil)
	author.With("User-Agent", "a neighbour").Vote(reported.ID, 1).Expect(http.StatusOK)
	assert.Equal(t, true, author.With("Authorization", "Bearer "+reported.Token).Get(reported.Path("")).Value("spot.withdrawable"))
	withdraw(s, reported, reported.Token).Expect(http.StatusNoContent)
}

func TestAReportDoesNotSayExactlyWhereOrWhenItWasSent(t *testing.T) {
	s := apitest.Start(t)
	exact := s.Visitor().Report(apitest.JSON{"lat": 0.34761234, "lng": 32.58259876})
	assert.Equal(t, geo.Point{Lat: 0.34761, Lng: 32.5826}, exact.Point())
	for _, public := range []time.Time{exact.CreatedAt, *exact.LastConfirmedAt} {
		assert.Equal(t, public.Truncate(time.Minute), public)
	}

	phone := s.Visitor().With("Idempotency-Key", aUUID)
	rough := phone.Report(apitest.JSON{"lat": 0.34761234, "lng": 32.58259876, "rough": true})
	assert.True(t, rough.Rough)
	assert.InDelta(t, 36, geo.Distance(exact.Point(), rough.Point()), 35)
	nearby := phone.Report(apitest.JSON{"lat": rough.Lat + 0.0003, "lng": rough.Lng - 0.0003, "rough": true})
	assert.Equal(t, rough.ID, nearby.ID, "not even the retry's hash holds the exact point")
}
