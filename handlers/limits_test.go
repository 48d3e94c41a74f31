package handlers_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
)

func headerInt(t *testing.T, reply apitest.Reply, name string) int {
	t.Helper()
	n, err := strconv.Atoi(reply.Header.Get(name))
	require.NoError(t, err, name)
	return n
}

func TestTheSixthReportIsRefused(t *testing.T) {
	s := apitest.Start(t)
	replicas, phone := []*apitest.Server{s, s.Replica()}, s.Visitor()
	replies := allAtOnce(50, func(i int) apitest.Reply { return phone.On(replicas[i%2]).Post("/api/spots", apitest.NewReport(nil)) })
	require.Len(t, replies[http.StatusCreated], 5)
	require.Len(t, replies[http.StatusTooManyRequests], 45)
	assert.Equal(t, 5, countRows(t, s, "spots"))

	refused := replies[http.StatusTooManyRequests][0]
	assert.JSONEq(t, `{"error": "You have reported a lot of spots recently. Please try again in an hour."}`, string(refused.Body))
	for name, want := range map[string]string{
		"Cache-Control": "no-store", "RateLimit-Limit": "5", "RateLimit-Remaining": "0", "RateLimit-Policy": "5;w=3600",
		"RateLimit-Reset": refused.Header.Get("Retry-After"),
	} {
		assert.Equal(t, want, refused.Header.Get(name), name)
	}

	problem := phone.With("Accept", "application/problem+json").Post("/api/spots", apitest.NewReport(nil))
	assert.Equal(t, "application/problem+json", problem.Header.Get("Content-Type"))
	assert.Equal(t, "RATE_LIMIT_EXCEEDED", problem.Text("code"))
	assert.EqualValues(t, headerInt(t, problem, "Retry-After"), problem.Int("meta.retry_after_seconds"))

	s.Stop()
	phone.On(s.Replica()).Post("/api/spots", apitest.NewReport(nil)).Expect(http.StatusTooManyRequests)
}

func TestEachRemainingValueAppearsOnce(t *testing.T) {
	s := apitest.Start(t, "RATE_LIMITS=read=120/366days")
	replicas, phone := []*apitest.Server{s, s.Replica(), s.Replica()}, s.Visitor()
	seen, refused := map[int]bool{}, 0
	// The clients come in waves. All together, in the servers' own process, they can starve a limiter until it takes
	// Postgres to be down. The limit falls inside a wave.
	for range 12 {
		replies := allAtOnce(25, func(i int) apitest.Reply { return phone.On(replicas[i%3]).Get("/api/stats") })
		for _, reply := range replies[http.StatusOK] {
			seen[headerInt(t, reply, "RateLimit-Remaining")] = true
		}
		refused += len(replies[http.StatusTooManyRequests])
	}
	assert.Len(t, seen, 120)
	assert.Equal(t, 180, refused)
}

func TestWaitingRetryAfterIsEnough(t *testing.T) {
	t.Parallel()
	phone := apitest.Start(t, "RATE_LIMITS=read=1/2sec").Visitor()
	var refused apitest.Reply
	waitFor(t, "a refusal", func() bool {
		refused = phone.Get("/api/stats")
		return refused.Status == http.StatusTooManyRequests
	})
	time.Sleep(time.Duration(headerInt(t, refused, "Retry-After")) * time.Second)
	phone.Get("/api/stats").Expect(http.StatusOK)
}

func TestTheLegacyResetIsNeverBeforeRetryAfter(t *testing.T) {
	phone := apitest.Start(t, "RATE_LIMITS=read=1/366days", "RATE_LIMIT_HEADERS=x-ratelimit").Visitor()
	phone.Get("/api/stats").Expect(http.StatusOK)
	asked := time.Now()
	refused := phone.Get("/api/stats").Expect(http.StatusTooManyRequests)
	assert.Greater(t, headerInt(t, refused, "X-RateLimit-Reset"), int(asked.Unix())+headerInt(t, refused, "Retry-After"))
}

func TestWhoCountsAsOneVisitor(t *testing.T) {
	s := apitest.Start(t, "RATE_LIMITS=read=1/day")
	for _, c := range []struct {
		first, second string
		want          int
	}{
		{"2001:db8:1:1::1", "2001:db8:1:1::2", http.StatusTooManyRequests},
		{"2001:db8:2:1::1", "2001:db8:2:2::1", http.StatusOK},
		{"192.0.2.1", "::ffff:192.0.2.1", http.StatusTooManyRequests},
		{"::ffff:192.0.2.2", "::ffff:192.0.2.3", http.StatusOK},
		{"192.0.2.4:5001", "192.0.2.4:5002", http.StatusTooManyRequests},
		{"192.0.2.5:5001", "", http.StatusOK},
		{"198.51.100.1, 192.0.2.6", "198.51.100.2, 192.0.2.6", http.StatusTooManyRequests},
	} {
		s.From(c.first).Get("/api/stats").Expect(http.StatusOK)
		assert.Equal(t, c.want, s.From(c.second).Get("/api/stats").Status, "%s, then %s", c.first, c.second)
	}

	direct := apitest.Start(t, "RATE_LIMITS=read=1/day", "TRUSTED_PROXIES=")
	direct.Visitor().Get("/api/stats").Expect(http.StatusOK)
	direct.Visitor().With("X-Real-IP", "192.0.2.7").With("CF-Connecting-IP", "192.0.2.8").Get("/api/stats").Expect(http.StatusTooManyRequests)
}

func TestDisguisesGainNothingBeyondTheNetworkLimit(t *testing.T) {
	s := apitest.Start(t)
	replies := allAtOnce(60, func(i int) apitest.Reply {
		return s.From(fmt.Sprintf("2001:db8:0:%x::1", i)).With("User-Agent", fmt.Sprint(i)).With("X-Device-Id", fmt.Sprintf("%020d", i)).
			Post("/api/spots", apitest.NewReport(nil))
	})
	assert.Len(t, replies[http.StatusCreated], 30)
	assert.Equal(t, "30;w=3600", replies[http.StatusTooManyRequests][0].Header.Get("RateLimit-Policy"))
}

func TestInvalidRequestsSpendBudgetAndFailedWritesDoNot(t *testing.T) {
	s := apitest.Start(t)
	phone := s.Visitor()
	assert.Equal(t, 4, headerInt(t, phone.Post("/api/spots", "{").Expect(http.StatusBadRequest), "RateLimit-Remaining"))

	runSQL(t, s, `ALTER TABLE spots ADD CONSTRAINT broken CHECK (false)`)
	for _, key := range []string{"", "", "", "a", "b", "c"} {
		require.Equal(t, http.StatusInternalServerError, reportUnchecked(t, phone.With("Idempotency-Key", key), nil).Status)
	}
	runSQL(t, s, `ALTER TABLE spots DROP CONSTRAINT broken`)
	assert.Equal(t, 3, headerInt(t, phone.Post("/api/spots", apitest.NewReport(nil)).Expect(http.StatusCreated), "RateLimit-Remaining"))
}

func TestAClientThatLeavesDuringItsCheckGetsNoWorkDone(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	holder, err := s.SQL().Begin(t.Context())
	require.NoError(t, err)
	_, err = holder.Exec(t.Context(), `LOCK rate_limits`) // so that the check lasts
	require.NoError(t, err)

	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, s.Visitor().Request(http.MethodPost, "/api/spots", apitest.NewReport(nil)).Write(conn))
	require.NoError(t, conn.(*net.TCPConn).CloseWrite())
	reply, err := io.ReadAll(conn)
	require.NoError(t, err)
	assert.Empty(t, string(reply), "nor is it told of a success")

	require.NoError(t, holder.Rollback(t.Context()))
	assert.Zero(t, countRows(t, s, "spots"))
	assert.NotContains(t, s.Logs(), "request failed")
}

func TestLimitSettings(t *testing.T) {
	s := apitest.Start(t, "RATE_LIMITS=read=50/2sec,tiles=off,tiles-net=off", "RATE_LIMIT_HEADERS=x-ratelimit", "RATE_LIMIT_STORE=memory")
	reply := s.Visitor().Get("/api/limits").Expect(http.StatusOK)
	assert.Empty(t, reply.Header.Get("RateLimit-Limit"))
	assert.Equal(t, 50, headerInt(t, reply, "X-RateLimit-Limit"))
	assert.Equal(t, 49, headerInt(t, reply, "X-RateLimit-Remaining"))
	assert.InDelta(t, time.Now().Unix(), headerInt(t, reply, "X-RateLimit-Reset"), 60)
	assert.Contains(t, string(reply.Body), `"limit":50,"name":"read","per":"visitor","window_seconds":2`)
	assert.NotContains(t, string(reply.Body), `"tiles"`)
	assert.Empty(t, s.Visitor().Get("/api/tiles/0/0/0.mvt").Expect(http.StatusOK).Header.Get("X-RateLimit-Limit"))
	assert.Equal(t, "50/2sec", s.Visitor().Get("/openapi.json").Text("x-rate-limit-policies.read"))
	assert.Zero(t, countRows(t, s, "rate_limits"))
}
