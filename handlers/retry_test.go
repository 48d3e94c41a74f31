package handlers_test

import (
	"crypto/rand"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db"
	"spotwatch/internal/apitest"
	"spotwatch/internal/salt"
)

const aUUID = "7b1d2c9e-4f3a-4e58-9a60-d1c5b8e2f047"

func withdraw(s *apitest.Server, r apitest.Reported, token string) apitest.Reply {
	return s.Visitor().With("Authorization", "Bearer "+token).Do(http.MethodDelete, r.Path(""), nil)
}

func TestARetryMakesNoSecondSpot(t *testing.T) {
	s := apitest.Start(t)
	replicas := []*apitest.Server{s, s.Replica()}
	phone := s.Visitor().With("Idempotency-Key", aUUID)

	created := allAtOnce(12, func(i int) apitest.Reply { return phone.On(replicas[i%2]).Post("/api/spots", apitest.NewReport(nil)) })[http.StatusCreated]
	require.Len(t, created, 12)
	moved := s.Visitor().With("Idempotency-Key", aUUID).Post("/api/spots", apitest.NewReport(nil)).Expect(http.StatusCreated)
	assert.Equal(t, "120", moved.Header.Get("RateLimit-Limit"), "a retry is a read")
	for _, reply := range created {
		assert.Equal(t, moved.Int("spot.id"), reply.Int("spot.id"))
		assert.Equal(t, moved.Text("withdraw_token"), reply.Text("withdraw_token"))
	}
	assert.Equal(t, 1, countRows(t, s, "spots"))

	next := phone.With("Idempotency-Key", "second").Post("/api/spots", apitest.NewReport(nil)).Expect(http.StatusCreated)
	assert.Equal(t, "3", next.Header.Get("RateLimit-Remaining"))
	phone.Post("/api/spots", apitest.NewReport(apitest.JSON{"severity": 5})).Expect(http.StatusUnprocessableEntity)

	s.Advance(31 * 24 * time.Hour)
	assert.NotEqual(t, moved.Int("spot.id"), phone.Report(nil).ID, "a key lasts 30 days")
}

func TestAKeyThatCanBeGuessedGivesAStrangerNothing(t *testing.T) {
	s := apitest.Start(t)
	for _, key := range []string{
		"1", "report-2026-03-31T10:15:00.123Z-number-17", "00000000-0000-4000-8000-000000000001", "1767225600123456789",
		"0123456789abcdef0123456789abcdef", "MyLittleReportingAppNo42",
	} {
		author := s.Visitor().With("Idempotency-Key", key)
		reported := author.Report(nil)
		stranger := s.Visitor().With("Idempotency-Key", key).Report(nil)
		assert.NotEqual(t, reported.ID, stranger.ID, key)
		withdraw(s, reported, stranger.Token).Expect(http.StatusForbidden)
		s.Visitor().With("Idempotency-Key", key).Report(apitest.JSON{"title": "Someone else's report"})
		assert.Equal(t, reported.Token, author.Report(nil).Token, key)
	}

	device := func() apitest.Client { return s.Visitor().With("Idempotency-Key", "2").With("X-Device-Id", aUUID) }
	assert.Equal(t, device().Report(nil).Token, device().Report(nil).Token, "a device keeps its keys when it moves")
}

func TestRetriesOutlastTheSalt(t *testing.T) {
	s := apitest.Start(t)
	phones := []apitest.Client{
		s.Visitor().With("Idempotency-Key", aUUID),
		s.Visitor().With("Idempotency-Key", "1").With("X-Device-Id", rand.Text()),
		s.Visitor().With("Idempotency-Key", "2"),
	}
	regretful := s.Visitor().With("Idempotency-Key", "3")
	regretted := regretful.Report(nil)
	withdraw(s, regretted, regretted.Token).Expect(http.StatusNoContent)
	var reports []apitest.Reported
	for _, phone := range phones {
		reports = append(reports, phone.Report(nil))
	}
	s.Visitor().Vote(reports[0].ID, 1).Expect(http.StatusOK)
	before := listed(s.Visitor(), "")

	store, err := db.Open(t.Context(), s.DatabaseURL)
	require.NoError(t, err)
	defer store.Close()
	next := salt.New()
	require.NoError(t, store.RotateSalt(t.Context(), salt.Fingerprint(next)))
	rotated := s.Replica("HASH_SALT=" + next)

	for i, token := range []string{reports[0].Token, reports[1].Token, ""} {
		retried := phones[i].On(rotated).Report(nil)
		assert.Equal(t, reports[i].ID, retried.ID)
		assert.Equal(t, token, retried.Token)
	}
	regretful.On(rotated).Post("/api/spots", apitest.NewReport(nil)).Expect(http.StatusGone)
	assert.Equal(t, before, listed(rotated.Visitor(), ""))
	assert.Zero(t, countRows(t, s, "votes"))
}

func TestADiscardedReportIsOnlyLookedUp(t *testing.T) {
	s := apitest.Start(t, "RATE_LIMITS=report=1/hour")
	phone, report, discarded := s.Visitor(), apitest.NewReport(nil), apitest.NewReport(apitest.JSON{"discarded": true})
	arrived, lost := phone.With("Idempotency-Key", rand.Text()), phone.With("Idempotency-Key", rand.Text())

	token := arrived.Post("/api/spots", report).Expect(http.StatusCreated).Text("withdraw_token")
	assert.Equal(t, token, arrived.Post("/api/spots", discarded).Expect(http.StatusCreated).Text("withdraw_token"))

	for range 2 {
		lost.Post("/api/spots", discarded).Expect(http.StatusGone)
	}
	lost.Post("/api/spots", report).Expect(http.StatusGone) // the first try, arriving late
	s.Visitor().Post("/api/spots", discarded).Expect(http.StatusGone)
	assert.Equal(t, 1, countRows(t, s, "spots"))
}
