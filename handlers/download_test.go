package handlers_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
)

// warningsList is the square of a few kilometres that the page loads for its warnings.
const warningsList = "/api/spots?bbox=32.4928,0.2928,32.5572,0.3572"

// seedLongSpots stores spots at one place. Each takes over 2 kB, so a few thousand are more than sockets hold.
// JSON needs six bytes for a control character, which costs the search index nothing.
func seedLongSpots(t *testing.T, s *apitest.Server, count int) {
	runSQL(t, s, fmt.Sprintf(`
		INSERT INTO spots (title, description, lat, lng, category, severity, weigh_again)
		SELECT 'Spot ' || i, repeat(chr(1), 400), 0.3, 32.5, 'other', 1, false FROM generate_series(1, %d) AS i`, count))
	s.CatchUp()
}

// openReply reads only the headers, through a small window, so that a long reply stays open until the test ends.
func openReply(t *testing.T, request *http.Request) *http.Response {
	t.Helper()
	transport := &http.Transport{DisableCompression: true, DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err == nil {
			err = conn.(*net.TCPConn).SetReadBuffer(4 << 10)
		}
		return conn, err
	}}
	reply, err := transport.RoundTrip(request)
	require.NoError(t, err)
	t.Cleanup(func() { reply.Body.Close() })
	return reply
}

//nolint:bodyclose // openReply closes them
func TestSlowDownloadsCrowdOutNobody(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	seedLongSpots(t, s, 4000)
	download := func(client apitest.Client) int {
		return openReply(t, client.Request(http.MethodGet, "/api/spots", nil)).StatusCode
	}

	carrier := s.Visitor()
	phone := func(i int) apitest.Client { return carrier.With("User-Agent", fmt.Sprint(i)) }
	for i := range 8 {
		require.Equal(t, http.StatusOK, download(phone(i/2)))
		if i == 1 {
			phone(0).Get("/api/export.csv").Expect(http.StatusTooManyRequests)
		}
	}
	phone(9).Get("/api/spots").Expect(http.StatusTooManyRequests)
	for range 24 {
		require.Equal(t, http.StatusOK, download(s.Visitor()))
	}
	s.Visitor().Get("/api/spots").Expect(http.StatusServiceUnavailable)

	line := apitest.JSON{"line": []apitest.JSON{{"lat": 0.29, "lng": 32.5}, {"lat": 0.31, "lng": 32.5}}}
	assert.Equal(t, http.StatusOK, openReply(t, phone(0).Request(http.MethodPost, "/api/route/check", line)).StatusCode)
	assert.Equal(t, http.StatusOK, openReply(t, phone(0).Request(http.MethodGet, warningsList, nil)).StatusCode)
	phone(0).Get("/api/spots?limit=5").Expect(http.StatusOK)
}

//nolint:bodyclose // openReply closes them
func TestLongRepliesAreChargedBySize(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, "RATE_LIMITS=download=5/366days,nearby=2/366days")
	start := s.Visitor().Get("/api/changes").Text("cursor")
	seedLongSpots(t, s, 2001)
	phone := s.Visitor()
	get := func(client apitest.Client, path string) *http.Response {
		reply := openReply(t, client.Request(http.MethodGet, path, nil))
		require.NoError(t, reply.Body.Close())
		return reply
	}

	first := get(phone, "/api/spots")
	assert.Equal(t, "1", first.Header.Get("RateLimit-Remaining"), "two of five are spent, so one more such list fits")
	assert.Equal(t, http.StatusOK, get(phone.On(s.Replica()), "/api/export.csv").StatusCode)
	for _, path := range []string{"/api/spots?near=0.3,32.5", "/api/export.geojson", "/api/events?cursor=" + start} {
		assert.Equal(t, "5", phone.Get(path).Expect(http.StatusTooManyRequests).Header.Get("RateLimit-Limit"), path)
	}

	phone.With("If-None-Match", first.Header.Get("ETag")).Get("/api/spots").Expect(http.StatusNotModified)
	head := openReply(t, phone.Request(http.MethodHead, "/api/spots", nil))
	assert.Equal(t, http.StatusOK, head.StatusCode)
	assert.Equal(t, first.Header.Get("ETag"), head.Header.Get("ETag"))
	for _, path := range []string{"/api/spots?limit=1000", "/api/events", warningsList} {
		assert.Equal(t, http.StatusOK, get(phone, path).StatusCode, path)
	}
	phone.Get(warningsList).Expect(http.StatusTooManyRequests)
}

func TestALongLineCountsAsSeveralRouteChecks(t *testing.T) {
	t.Parallel()
	phone := apitest.Start(t, "RATE_LIMITS=route=8/366days").Visitor()
	check := func(toLng float64) apitest.Reply {
		return phone.Post("/api/route/check", apitest.JSON{"line": []apitest.JSON{{"lat": 0, "lng": 30}, {"lat": 0, "lng": toLng}}})
	}
	assert.Equal(t, "7", check(30.5).Expect(http.StatusOK).Header.Get("RateLimit-Remaining"))
	check(32).Expect(http.StatusOK)
	assert.Equal(t, "3", check(30.5).Expect(http.StatusOK).Header.Get("RateLimit-Remaining"), "222 km count as three")
	assert.Equal(t, "0", check(35).Expect(http.StatusOK).Header.Get("RateLimit-Remaining"))
	check(30.5).Expect(http.StatusTooManyRequests)
}
