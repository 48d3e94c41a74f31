package handlers_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

type stream struct {
	t      *testing.T
	status int
	lines  *bufio.Reader
	close  func() error
	lastID string
}

func openStream(t *testing.T, client apitest.Client, query string) *stream {
	t.Helper()
	reply, err := (&http.Client{Timeout: time.Minute}).Do(client.Request(http.MethodGet, "/api/events"+query, nil))
	require.NoError(t, err)
	t.Cleanup(func() { reply.Body.Close() })
	return &stream{t: t, status: reply.StatusCode, lines: bufio.NewReader(reply.Body), close: reply.Body.Close}
}

func (s *stream) next() (page changesPage) {
	s.t.Helper()
	for {
		line, err := s.lines.ReadString('\n')
		require.NoError(s.t, err)
		switch field, value, _ := strings.Cut(strings.TrimSpace(line), ": "); field {
		case "id":
			s.lastID = value
		case "data":
			require.NoError(s.t, json.Unmarshal([]byte(value), &page))
			require.Equal(s.t, s.lastID, page.Cursor)
			return page
		}
	}
}

func TestEventsFollowWritesAndResumeOnAnotherReplica(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	other := s.Replica()
	s.Visitor().Report(nil)
	events := openStream(t, s.Visitor(), "")

	reported := other.Visitor().Report(apitest.JSON{"description": "Two lines\n\ndata: of text"})
	assert.Equal(t, []spot.Spot{reported.Spot}, events.next().Spots, "a stream starts from now")
	require.NoError(t, events.close())

	s.Visitor().With("Authorization", "Bearer "+reported.Token).Do(http.MethodDelete, reported.Path(""), nil).Expect(http.StatusNoContent)
	resumed := openStream(t, other.Visitor().With("Last-Event-ID", events.lastID), "")
	assert.Equal(t, []int64{reported.ID}, resumed.next().Removed)
}

func TestStreamsAreCappedByVisitorAndNetwork(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	network := s.Visitor()
	phone := func(i int) apitest.Client { return network.With("User-Agent", fmt.Sprint(i)) }
	var last *stream
	for i := range 500 {
		last = openStream(t, phone(i/4), "")
		require.Equal(t, http.StatusOK, last.status)
		if i == 3 {
			refused := phone(0).Get("/api/events").Expect(http.StatusTooManyRequests)
			require.Equal(t, refused.Header.Get("Retry-After"), refused.Header.Get("RateLimit-Reset"))
			require.Zero(t, headerInt(t, refused, "RateLimit-Remaining"))
		}
	}
	phone(999).Get("/api/events").Expect(http.StatusTooManyRequests)
	require.NoError(t, last.close())
	waitFor(t, "a place frees", func() bool { return openStream(t, phone(998), "").status == http.StatusOK })
}

func TestAStalledStreamHoldsUpNobody(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	start := s.Visitor().Get("/api/changes").Text("cursor")
	seedLongSpots(t, s, 4000)

	stalled := openStream(t, s.Visitor(), "?cursor="+start) // far more than the sockets hold, and never read
	listener := openStream(t, s.Visitor(), "")
	assert.Equal(t, s.Visitor().Report(nil).ID, listener.next().Spots[0].ID)
	require.NoError(t, stalled.close())
}

func TestShutdownEndsStreamsCleanly(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	events := openStream(t, s.Visitor(), "")
	s.Stop()
	rest, err := io.ReadAll(events.lines)
	require.NoError(t, err)
	assert.Contains(t, string(rest), "id: ", "even a quiet stream says where to resume")
}
