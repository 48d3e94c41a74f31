package admin_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

func TestABulkActionHasAResultForEachSpotAndOneUndo(t *testing.T) {
	t.Parallel()
	d := open(t)
	plain, troubled, stale, revisited, erased := d.report(nil), d.troubled(), d.report(nil), d.report(nil), d.report(nil)
	bulk := d.admin.Post("/api/admin/bulk", JSON{
		"ids": []int64{plain, 999, troubled, stale, revisited, erased}, "action": "reject", "versions": JSON{fmt.Sprint(stale): 7},
	})
	assert.Equal(t, []int64{200, 404, 200, 409, 200, 200}, column[int64](bulk, "results", "status"))
	assert.Equal(t, []int64{stale}, column[int64](d.Visitor().Get("/api/spots"), "spots", "id"))
	assert.Equal(t, "bulk_reject", d.admin.Get("/api/admin/log").Text("entries.0.action"))

	d.act(revisited, "verify")
	d.erase(erased).Expect(http.StatusNoContent)
	assert.Equal(t, []int64{200, 200, 409, 404}, column[int64](d.revert(bulk), "results", "status"))
	d.expect(plain, JSON{"moderation": "approved"})
	d.expect(troubled, JSON{"queued_for": []any{"auto_hidden", "flagged", "disputed"}})
	d.expect(revisited, JSON{"moderator_verified": true})
	d.revert(bulk).Expect(http.StatusConflict)
}

// Two bulks could deadlock if either took a later spot before an earlier one.
func TestOverlappingBulksDoNotDeadlock(t *testing.T) {
	t.Parallel()
	d := open(t)
	ids := d.Seed(make([]spot.Spot, spot.MaxBulk)...)
	d.vote(ids[0], 1, 1) // its row now comes last in the table
	reversed := slices.Clone(ids)
	slices.Reverse(reversed)

	first := d.holdLock(`SELECT FROM spots WHERE id = $1 FOR UPDATE`, ids[0])
	statuses := make(chan map[int]int)
	go func() {
		statuses <- together(2, func(i int) apitest.Reply {
			return d.admin.Post("/api/admin/bulk", JSON{"ids": [][]int64{ids, reversed}[i], "action": "verify"})
		})
	}()
	for range 5 {
		d.awaitWaiter()
		_, err := d.SQL().Exec(t.Context(), `SELECT FROM spots WHERE id > $1 FOR UPDATE NOWAIT`, ids[0])
		assert.NoError(t, err, "a bulk that waits for the first spot holds a later one")
	}
	require.NoError(t, first.Commit(t.Context()))
	assert.Equal(t, map[int]int{http.StatusOK: 2}, <-statuses)
	d.expect(ids[0], JSON{"version": 3})
}

// holdLock runs a statement in a transaction that stays open.
func (d desk) holdLock(sql string, args ...any) pgx.Tx {
	tx, err := d.SQL().Begin(d.t.Context())
	require.NoError(d.t, err)
	_, err = tx.Exec(d.t.Context(), sql, args...)
	require.NoError(d.t, err)
	return tx
}

// awaitWaiter returns once some write is waiting for a lock.
func (d desk) awaitWaiter() {
	conn := d.SQL()
	require.Eventually(d.t, func() (waiting bool) {
		const sql = `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock')`
		return conn.QueryRow(d.t.Context(), sql).Scan(&waiting) == nil && waiting
	}, time.Minute, time.Millisecond)
}

func TestReportsThatArriveDuringARejectionAreRejectedOrHeld(t *testing.T) {
	t.Parallel()
	d := open(t, "RATE_LIMITS=report=off,report-day=off")
	vandal, replica := d.Visitor(), d.Replica()
	first, second := vandal.Report(nil).ID, vandal.Report(nil).ID

	busy := d.holdLock(`SELECT FROM spots WHERE id = $1 FOR UPDATE`, second)
	rejected := make(chan apitest.Reply)
	go func() { rejected <- d.admin.Post(spotPath(first, "/reject-source"), JSON{}) }()
	d.awaitWaiter()
	time.AfterFunc(100*time.Millisecond, func() { _ = busy.Commit(t.Context()) })
	together(10, func(int) apitest.Reply { return vandal.On(replica).Post("/api/spots", apitest.NewReport(nil)) })
	(<-rejected).Expect(http.StatusOK)

	d.CatchUp()
	assert.Empty(t, d.Visitor().Get("/api/spots").List("spots"))
}

func TestSomeoneWhoOnlyFlagsCanBeRejectedByTheirLabel(t *testing.T) {
	t.Parallel()
	d := open(t)
	id, flagger := d.report(nil), d.Visitor()
	d.flag(id, 2)
	flagger.Vote(id, -1).Expect(http.StatusOK)
	flagger.Flag(id).Expect(http.StatusOK)
	seen := d.admin.Get(spotPath(id, ""))
	assert.Equal(t, seen.Text("spot.flags.0.reporter"), seen.Text("spot.votes.0.reporter"))

	asked := JSON{"source": seen.Text("spot.flags.0.network"), "scope": "network", "version": 1}
	d.admin.Post(spotPath(id, "/reject-source"), asked).Expect(http.StatusConflict)
	asked["version"] = seen.Int("spot.version")
	done := d.admin.Post(spotPath(id, "/reject-source"), asked).Expect(http.StatusOK)
	assert.Equal(t, []int64{0, 1, 1}, []int64{done.Int("reports"), done.Int("votes"), done.Int("flags")})
	d.expect(id, JSON{"moderation": "approved", "denials": 0})
}

func TestABulkNoteGoesWithAnySpotThatItNamed(t *testing.T) {
	t.Parallel()
	d := open(t)
	changed, skipped := d.report(nil), d.report(nil)
	bulk := JSON{"ids": []int64{changed, skipped}, "action": "verify", "note": "Both name Okello", "versions": JSON{fmt.Sprint(skipped): 7}}
	d.admin.Post("/api/admin/bulk", bulk).Expect(http.StatusOK)
	assert.Contains(t, string(d.admin.Get("/api/admin/log").Body), "Okello")
	d.erase(skipped).Expect(http.StatusNoContent)
	d.admin.Post("/api/admin/bulk", bulk).Expect(http.StatusOK)
	assert.NotContains(t, string(d.admin.Get("/api/admin/log").Body), "Okello")
}

func TestRejectingAReporterUndoesTheirRecentWork(t *testing.T) {
	t.Parallel()
	d := open(t)
	vandal := d.Visitor()
	neighbour := vandal.With("User-Agent", "another")
	old := vandal.Report(nil).ID
	d.Advance(3 * time.Hour)
	first, second, innocent, victim := vandal.Report(nil).ID, vandal.Report(nil).ID, neighbour.Report(nil).ID, d.report(nil)
	vandal.Vote(victim, -1).Expect(http.StatusOK)
	vandal.Flag(victim).Expect(http.StatusOK)
	d.flag(victim, 2)
	harmed := JSON{"moderation": "pending", "denials": 1}

	sweep := func(dryRun bool) apitest.Reply {
		reply := d.admin.Post(spotPath(first, "/reject-source"), JSON{"scope": "reporter", "hours": 2, "hold_hours": 1, "dry_run": dryRun})
		assert.Equal(t, []int64{2, 1, 1}, []int64{reply.Int("reports"), reply.Int("votes"), reply.Int("flags")})
		return reply
	}
	assert.Nil(t, sweep(true).Value("log_id"))
	d.expect(victim, harmed)

	swept := sweep(false)
	assert.Equal(t, []int64{victim, innocent, old}, column[int64](d.Visitor().Get("/api/spots"), "spots", "id"))
	d.expect(victim, JSON{"denials": 0})
	assert.Len(t, d.read(victim)["flags"], 2)
	d.expect(vandal.Report(nil).ID, JSON{"queued_for": []any{"source_held"}})
	assert.False(t, neighbour.Report(nil).Pending)

	d.revert(swept).Expect(http.StatusOK)
	d.expect(second, JSON{"moderation": "approved", "confirmations": 1})
	d.expect(victim, harmed)
	assert.False(t, vandal.Report(nil).Pending)
}

func TestRejectingANetworkHoldsItForAWhile(t *testing.T) {
	t.Parallel()
	d := open(t)
	network := d.Visitor()
	phone := func(n int) apitest.Client { return network.With("User-Agent", fmt.Sprint("phone ", n)) }
	first, _, other := phone(1).Report(nil).ID, phone(2).Report(nil), d.report(nil)
	for n := range 3 {
		phone(n).Vote(other, 1).Expect(http.StatusOK)
	}
	d.admin.Post(spotPath(first, "/reject-source"), JSON{"scope": "network"}).Expect(http.StatusOK)
	assert.Equal(t, []int64{1}, column[int64](d.Visitor().Get("/api/spots"), "spots", "confirmations"))
	assert.True(t, phone(3).Report(nil).Pending)
	d.Advance(24 * time.Hour)
	assert.False(t, phone(3).Report(nil).Pending)

	imported := d.Seed(spot.Spot{Seeded: true})[0]
	d.admin.Post(spotPath(imported, "/reject-source"), JSON{}).Expect(http.StatusConflict)
}
