package handlers_test

import (
	"encoding/json"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// unlimitedReads is for tests that poll.
const unlimitedReads = "RATE_LIMITS=read=off,read-net=off"

// listed returns the spots of GET /api/spots with a query.
func listed(client apitest.Client, query string) []spot.Spot {
	var reply struct{ Spots []spot.Spot }
	client.Get("/api/spots" + query).Expect(http.StatusOK).Decode(&reply)
	return reply.Spots
}

func idsOf(spots []spot.Spot) []int64 {
	ids := []int64{}
	for _, s := range spots {
		ids = append(ids, s.ID)
	}
	return ids
}

func spotIn(reply apitest.Reply) spot.Spot {
	var body struct{ Spot spot.Spot }
	reply.Expect(http.StatusOK).Decode(&body)
	return body.Spot
}

// faultyFields lists the first step of each issue's path in a 400.
func faultyFields(reply apitest.Reply) (fields []string) {
	var body struct{ Issues spot.Issues }
	reply.Expect(http.StatusBadRequest).Decode(&body)
	for _, issue := range body.Issues {
		fields = append(fields, issue.Path[0])
	}
	return fields
}

func countRows(t *testing.T, s *apitest.Server, from string) (rows int) {
	t.Helper()
	conn := s.SQL()
	defer conn.Close(t.Context())
	require.NoError(t, conn.QueryRow(t.Context(), `SELECT count(*) FROM `+from).Scan(&rows))
	return rows
}

func runSQL(t *testing.T, s *apitest.Server, statements string) {
	t.Helper()
	_, err := s.SQL().Exec(t.Context(), statements)
	require.NoError(t, err)
}

// reportUnchecked is for a report that may get a 500, which the spec does not allow.
func reportUnchecked(t *testing.T, client apitest.Client, changes apitest.JSON) apitest.Reply {
	t.Helper()
	response, err := http.DefaultClient.Do(client.Request(http.MethodPost, "/api/spots", apitest.NewReport(changes)))
	if !assert.NoError(t, err) {
		return apitest.Reply{}
	}
	assert.NoError(t, response.Body.Close())
	return apitest.Reply{Status: response.StatusCode}
}

// allAtOnce sends n requests in parallel, and returns the replies by status.
func allAtOnce(n int, send func(i int) apitest.Reply) map[int][]apitest.Reply {
	var (
		replies = make([]apitest.Reply, n)
		group   sync.WaitGroup
	)
	for i := range n {
		group.Go(func() { replies[i] = send(i) })
	}
	group.Wait()
	byStatus := map[int][]apitest.Reply{}
	for _, reply := range replies {
		byStatus[reply.Status] = append(byStatus[reply.Status], reply)
	}
	return byStatus
}

// waitFor polls on the test's own goroutine, so condition may use assertions that stop it.
func waitFor(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting: %s", what)
	}
}

func encoded(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}
