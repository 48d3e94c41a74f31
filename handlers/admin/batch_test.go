package admin_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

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

func TestOverlappingBulksDoNotDeadlock(t *testing.T) {
	t.Parallel()
	d := open(t)
	ids := d.Seed(make([]spot.Spot, spot.MaxBulk)...)
	reversed := slices.Clone(ids)
	slices.Reverse(reversed)
	statuses := together(2, func(i int) apitest.Reply {
		return d.admin.Post("/api/admin/bulk", JSON{"ids": [][]int64{ids, reversed}[i], "action": "verify"})
	})
	assert.Equal(t, map[int]int{http.StatusOK: 2}, statuses)
	d.expect(ids[0], JSON{"version": 3})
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
