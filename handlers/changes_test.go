package handlers_test

import (
	"maps"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

type changesPage struct {
	Spots   []spot.Spot
	Removed []int64
	Cursor  string
	More    bool
}

// mirror is a client's copy of the map.
type mirror struct {
	spots  map[int64]spot.Spot
	cursor string
}

func newMirror() *mirror { return &mirror{spots: map[int64]spot.Spot{}} }

func (m *mirror) apply(page changesPage) {
	for _, s := range page.Spots {
		m.spots[s.ID] = s
	}
	for _, id := range page.Removed {
		delete(m.spots, id)
	}
	m.cursor = page.Cursor
}

// step fetches one page, and reports whether there are more. A 503 means to try again.
func (m *mirror) step(s *apitest.Server) (more bool) {
	reply := s.Visitor().Get("/api/changes?cursor=" + m.cursor)
	if reply.Status == http.StatusServiceUnavailable {
		return true
	}
	var page changesPage
	reply.Expect(http.StatusOK).Decode(&page)
	m.apply(page)
	return page.More
}

// requireExact compares the copy, once it has caught up, with the list and with the database.
func (m *mirror) requireExact(t *testing.T, s *apitest.Server) {
	t.Helper()
	s.CatchUp()
	waitFor(t, "the last page", func() bool { return !m.step(s) })
	public := listed(s.Visitor(), "")
	require.ElementsMatch(t, public, slices.Collect(maps.Values(m.spots)))
	require.Len(t, public, countRows(t, s, `spots WHERE moderation = 'approved'`))
	confirmations := 0
	for _, one := range public {
		confirmations += one.Confirmations
	}
	require.Equal(t, countRows(t, s, `spots, generate_series(1, confirmations) WHERE moderation = 'approved'`), confirmations)
}

// churn reports, votes, flags spots off the map and withdraws them, in parallel, until stopped. Requests may fail.
func churn(t *testing.T, replicas []*apitest.Server) (rounds *atomic.Int64, stop func()) {
	var (
		done    atomic.Bool
		writers sync.WaitGroup
	)
	rounds = new(atomic.Int64)
	for seed := range 4 {
		writers.Go(func() {
			random := rand.New(rand.NewPCG(uint64(seed), 1))
			anyone := func() apitest.Client { return replicas[random.IntN(len(replicas))].Visitor() }
			for !done.Load() {
				reply := anyone().Post("/api/spots", apitest.NewReport(nil))
				if reply.Status != http.StatusCreated {
					time.Sleep(10 * time.Millisecond)
					continue
				}
				var reported apitest.Reported
				reply.Decode(&reported)
				anyone().Vote(1+random.Int64N(reported.ID), 1-2*random.IntN(2))
				switch random.IntN(3) {
				case 0:
					for range 3 {
						anyone().Flag(reported.ID)
					}
				case 1:
					anyone().With("Authorization", "Bearer "+reported.Token).Do(http.MethodDelete, reported.Path(""), nil)
				}
				rounds.Add(1)
			}
		})
	}
	stop = func() {
		done.Store(true)
		writers.Wait()
	}
	t.Cleanup(stop)
	return rounds, stop
}

func TestFollowingChangesEndsAtThePublicMap(t *testing.T) {
	t.Parallel()
	cluster := dbtest.NewCluster(t)
	s := apitest.Start(t, "DATABASE_URL="+cluster.URL)
	replicas, client := []*apitest.Server{s, s.Replica()}, newMirror()
	rounds, stop := churn(t, replicas)
	follow := func() {
		until, turn := rounds.Load()+25, 0
		waitFor(t, "writers get on", func() bool {
			turn++
			client.step(replicas[turn%2])
			return rounds.Load() >= until
		})
	}

	late, err := s.SQL().Begin(t.Context())
	require.NoError(t, err)
	var lateID int64
	require.NoError(t, late.QueryRow(t.Context(),
		`INSERT INTO spots (title, lat, lng, category, severity, moderator_verified) VALUES ('Late', 0.3, 32.5, 'other', 1, true) RETURNING id`).Scan(&lateID))
	follow()
	require.NoError(t, late.Commit(t.Context()))
	follow()
	require.Equal(t, 2, countRows(t, s, `(SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE query = 'LISTEN spot_changes') AS listeners`))
	follow()
	cluster.Restart()
	follow()
	stop()

	for _, replica := range replicas {
		client.requireExact(t, replica)
	}
	assert.Contains(t, client.spots, lateID)
	newMirror().requireExact(t, s.Replica())
}

func TestChangesComeInPagesOfAThousand(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	s.Seed(make([]spot.Spot, 1001)...)
	client := newMirror()
	assert.True(t, client.step(s))
	assert.Len(t, client.spots, 1000)
	assert.False(t, client.step(s))
	assert.Len(t, client.spots, 1001)
}

func TestChangesSayNothingOfWhatWasNeverPublic(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	id, client := s.Seed(spot.Spot{})[0], newMirror()
	client.step(s)
	s.Visitor().Report(apitest.JSON{"website": "held for review"})
	s.Visitor().Flag(id).Expect(http.StatusOK)
	s.CatchUp()

	reply := s.Visitor().Get("/api/changes?cursor=" + client.cursor)
	assert.Empty(t, reply.List("spots"))
	assert.Empty(t, reply.List("removed"))
}

func TestACursorLastsNinetyDays(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	s.Seed(spot.Spot{})
	idle, regular := newMirror(), newMirror()
	idle.step(s)
	regular.step(s)

	s.Advance(89 * 24 * time.Hour)
	regular.requireExact(t, s)
	s.Advance(2 * 24 * time.Hour)
	regular.requireExact(t, s)
	s.Visitor().Get("/api/changes?cursor=" + idle.cursor).Expect(http.StatusGone)
	s.Visitor().Get("/api/events?cursor=" + idle.cursor).Expect(http.StatusGone)
	assert.Equal(t, []string{"cursor"}, faultyFields(s.Visitor().Get("/api/changes?cursor=nonsense")))
}

func TestCursorsFromALostHistoryExpire(t *testing.T) {
	t.Parallel()
	cluster := dbtest.NewCluster(t)
	s := apitest.Start(t, "DATABASE_URL="+cluster.URL)
	var folder string
	runSQL(t, s, `CREATE TABLE folder (path text); COPY folder FROM PROGRAM 'pwd -P'`) // Postgres works in its data folder
	require.NoError(t, s.SQL().QueryRow(t.Context(), `SELECT path FROM folder`).Scan(&folder))
	whileStopped := func(script string) {
		cluster.Kill()
		output, err := exec.Command("sh", "-ec", script, "sh", folder, folder+".copy").CombinedOutput()
		require.NoError(t, err, string(output))
		cluster.Start()
	}
	syncAfter := func(newSpots int) *mirror {
		s.CatchUp()
		s.Seed(make([]spot.Spot, newSpots)...)
		client := newMirror()
		client.requireExact(t, s)
		return client
	}

	beforeCopy := syncAfter(2)
	whileStopped(`cp -a "$1" "$2"`)
	lost := syncAfter(1)
	whileStopped(`true`)
	lostLater := syncAfter(1)
	whileStopped(`rm -r "$1"; mv "$2" "$1"`)
	// The new history overtakes the lost one before the running replica can see that the log has gone back.
	runSQL(t, s, `
		INSERT INTO spots (title, lat, lng, category, severity) SELECT 'New', 0.3, 32.5, 'other', 1 FROM generate_series(1, 9);
		SELECT publish_changes(100)`)
	s.CatchUp()

	for _, replica := range []*apitest.Server{s, s.Replica()} {
		replica.Visitor().Get("/api/changes?cursor=" + lost.cursor).Expect(http.StatusGone)
		replica.Visitor().Get("/api/changes?cursor=" + lostLater.cursor).Expect(http.StatusGone)
		assert.Len(t, replica.Visitor().Get("/api/changes?cursor="+beforeCopy.cursor).List("spots"), 9, "a restart loses no cursor")
	}
	beforeCopy.requireExact(t, s)
}

func TestACursorPastTheEndOfItsEpochExpires(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t)
	client := newMirror()
	s.Seed(spot.Spot{}, spot.Spot{})
	client.requireExact(t, s)

	// This is what a standby that missed the last change holds once it is promoted.
	runSQL(t, s, `
		DELETE FROM spots WHERE id = 2; DELETE FROM changes WHERE spot_id = 2; DELETE FROM change_outbox;
		UPDATE change_head SET seq = (SELECT seq FROM changes), server_started_at = 'epoch';
		INSERT INTO spots (title, lat, lng, category, severity) SELECT 'New', 0.3, 32.5, 'other', 1 FROM generate_series(1, 3);
		SELECT publish_changes(100)`)
	s.CatchUp()
	s.Visitor().Get("/api/changes?cursor=" + client.cursor).Expect(http.StatusGone)
	newMirror().requireExact(t, s)
}
