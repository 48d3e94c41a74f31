package admin_test

import (
	"encoding/hex"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

// tablesWith names the tables that hold text in any column, in any case or as bytes.
func (d desk) tablesWith(text string) (found []string) {
	ctx, conn := d.t.Context(), d.SQL()
	rows, _ := conn.Query(ctx, `SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'`)
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(d.t, err)
	for _, table := range tables {
		var holds bool
		require.NoError(d.t, conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM `+table+` t WHERE t::text ILIKE ANY ($1))`,
			[]string{"%" + text + "%", "%" + hex.EncodeToString([]byte(text)) + "%"}).Scan(&holds))
		if holds {
			found = append(found, table)
		}
	}
	return found
}

func TestErasureLeavesTheTextInNoTable(t *testing.T) {
	t.Parallel()
	const name = "Wasswa"
	d := open(t)
	words := JSON{"title": name + " robs people", "description": name, "area": name, "source_url": "https://example.org/" + name}
	id := d.Visitor().With("Idempotency-Key", "a key").Report(words).ID
	bystander := d.report(nil)
	d.Visitor().Post(fmt.Sprintf("/api/spots/%d/flag", id), JSON{"reason": "names_person", "note": name}).Expect(http.StatusOK)
	d.admin.Post(spotPath(d.report(words), "/merge"), JSON{"into": id, "note": name}).Expect(http.StatusOK)
	d.revert(d.edit(id, JSON{"title": "Robberies", "note": name})).Expect(http.StatusOK)
	d.admin.Post("/api/admin/bulk", JSON{"ids": []int64{id, bystander}, "action": "approve", "note": name}).Expect(http.StatusOK)
	swept := d.admin.Post(spotPath(id, "/reject-source"), JSON{"note": name, "hold_hours": 0}).Expect(http.StatusOK)
	require.Len(t, d.listed("q="+name), 2)
	require.ElementsMatch(t, []string{"spots", "flags", "moderation_log_texts", "spot_words"}, d.tablesWith(name))

	d.erase(id).Expect(http.StatusNoContent)
	assert.Empty(t, d.tablesWith(name))
	assert.NotContains(t, d.Logs(), name)
	assert.Equal(t, []int64{bystander}, d.listed(""))
	history := d.admin.Get(fmt.Sprint("/api/admin/log?spot_id=", id))
	assert.Equal(t, []string{"erase", "reject", "approve", "revert", "edit", "absorb"}, column[string](history, "entries", "action"))
	assert.NotContains(t, column[bool](history, "entries", "revertible"), true)
	d.revert(swept).Expect(http.StatusNotFound)
}

func TestErasureTakesTheNoteOfASweepThatFollowedRejection(t *testing.T) {
	t.Parallel()
	d := open(t)
	id := d.report(nil)
	d.act(id, "reject")
	d.admin.Post(spotPath(id, "/reject-source"), JSON{"note": "Wasswa"}).Expect(http.StatusOK)
	require.NotEmpty(t, d.tablesWith("Wasswa"))
	d.erase(id).Expect(http.StatusNoContent)
	assert.Empty(t, d.tablesWith("Wasswa"))
}

func TestAnAuthorCannotWithdrawWhatWasMergedIntoTheirReport(t *testing.T) {
	t.Parallel()
	d := open(t)
	reported := d.Visitor().Report(nil)
	d.merge(d.Seed(spot.Spot{Seeded: true})[0], reported.ID).Expect(http.StatusOK)
	d.bearer(reported.Token).Do(http.MethodDelete, reported.Path(""), nil).Expect(http.StatusAccepted)
}

// outputsWith names the public outputs that have a word.
func outputsWith(server *apitest.Server, id int64, word string) (found []string) {
	replies := map[string]apitest.Reply{"route": server.Visitor().Post("/api/route/check", JSON{
		"line": []JSON{{"lat": 0.34, "lng": 32.5825}, {"lat": 0.35, "lng": 32.5825}},
	})}
	for _, path := range []string{
		"spots", "spots?near=0.3476,32.5825&radius=500", fmt.Sprint("spots/", id), "search?places=0&q=" + word, "stats", "changes",
		"tiles/0/0/0.geojson", "tiles/0/0/0.mvt", "feed.atom", "export.csv", "export.geojson",
	} {
		replies[path] = server.Visitor().Get("/api/" + path)
	}
	for name, reply := range replies {
		if strings.Contains(string(reply.Body), word) {
			found = append(found, name)
		}
	}
	return found
}

func TestAChangeReachesEveryPublicOutputOfEveryReplica(t *testing.T) {
	t.Parallel()
	const everyOutput = 12
	d := open(t)
	replica := d.Replica()
	id := d.report(JSON{"title": "Kalerwe", "area": "Kalerwe"})
	expect := func(word string, outputs int) {
		t.Helper()
		assert.Len(t, outputsWith(d.Server, id, word), outputs, "at once, where the change was made")
		// Only the replica's own follower may bring the change: /api/changes would prompt it.
		require.Eventually(t, func() bool {
			return strings.Contains(string(replica.Visitor().Get("/api/spots").Body), word) == (outputs > 0)
		}, time.Minute, 5*time.Millisecond)
		assert.Len(t, outputsWith(replica, id, word), outputs)
	}
	expect("Kalerwe", everyOutput)
	cursor := replica.Visitor().Get("/api/changes").Text("cursor")

	rejection := d.act(id, "reject")
	expect("Kalerwe", 0)
	assert.Equal(t, []any{float64(id)}, replica.Visitor().Get("/api/changes?cursor="+cursor).List("removed"))
	d.revert(rejection).Expect(http.StatusOK)
	expect("Kalerwe", everyOutput)
	d.edit(id, JSON{"title": "Nansana", "area": "Nansana"}).Expect(http.StatusOK)
	expect("Kalerwe", 0)
	expect("Nansana", everyOutput)
	d.erase(id).Expect(http.StatusNoContent)
	expect("Nansana", 0)
}

// follower keeps a copy of the map from /api/changes.
type follower struct {
	cursor string
	spots  map[int64]spot.Spot
}

func (f *follower) follow(server *apitest.Server) {
	var page struct {
		Spots   []spot.Spot
		Removed []int64
		Cursor  string
	}
	server.Visitor().Get(strings.TrimSuffix("/api/changes?cursor="+f.cursor, "?cursor=")).Expect(http.StatusOK).Decode(&page)
	f.cursor = page.Cursor
	for _, changed := range page.Spots {
		f.spots[changed.ID] = changed
	}
	for _, id := range page.Removed {
		delete(f.spots, id)
	}
}

func TestAFollowerEndsAtThePublicMapWhateverModeratorsDo(t *testing.T) {
	t.Parallel()
	d := open(t)
	replicas := []*apitest.Server{d.Server, d.Replica()}
	ids := make([]int64, 40)
	for i := range ids {
		ids[i] = d.report(nil)
	}

	done := make(chan struct{})
	go func() {
		defer close(done)
		together(4, func(worker int) apitest.Reply {
			d.meddle(replicas[worker%2], ids, rand.New(rand.NewPCG(5, uint64(worker))))
			return apitest.Reply{}
		})
	}()
	copied := follower{spots: map[int64]spot.Spot{}}
	for i, working := 0, true; working; i++ {
		copied.follow(replicas[i%2])
		select {
		case <-done:
			working = false
		case <-time.After(10 * time.Millisecond):
		}
	}

	var stored int
	require.NoError(t, d.SQL().QueryRow(t.Context(), `SELECT count(*) FROM spots WHERE moderation = 'approved'`).Scan(&stored))
	require.True(t, stored > 0 && stored < len(ids), "%d spots are left", stored)
	for _, replica := range replicas {
		replica.CatchUp()
		copied.follow(replica)
		var public struct{ Spots []spot.Spot }
		replica.Visitor().Get("/api/spots").Decode(&public)
		assert.Len(t, public.Spots, stored)
		assert.ElementsMatch(t, public.Spots, slices.Collect(maps.Values(copied.spots)))
	}
}

// meddle makes random changes. Many meet a spot that has gone, but none may fail on the server's side.
func (d desk) meddle(replica *apitest.Server, ids []int64, dice *rand.Rand) {
	d.admin = d.admin.On(replica)
	pick := func() int64 { return ids[dice.IntN(len(ids))] }
	action := func() spot.Action { return spot.Actions[dice.IntN(len(spot.Actions))] }
	moves := []func() apitest.Reply{
		func() apitest.Reply { return d.admin.Post(spotPath(pick(), "/moderate"), JSON{"action": "reject"}) },
		func() apitest.Reply { return d.admin.Post(spotPath(pick(), "/moderate"), JSON{"action": "approve"}) },
		func() apitest.Reply {
			return d.admin.Post("/api/admin/bulk", JSON{"ids": []int64{pick(), pick(), pick()}, "action": action()})
		},
		func() apitest.Reply {
			return d.admin.Post(fmt.Sprintf("/api/admin/log/%d/revert", 1+dice.IntN(100)), nil)
		},
		func() apitest.Reply { return d.edit(pick(), JSON{"severity": 1 + dice.IntN(5)}) },
		func() apitest.Reply { return replica.Visitor().Vote(pick(), 1-2*dice.IntN(2)) },
		func() apitest.Reply { return replica.Visitor().Flag(pick()) },
		func() apitest.Reply { return d.merge(pick(), pick()) },
		func() apitest.Reply { return d.erase(ids[dice.IntN(8)]) },
	}
	for range 40 {
		reply := moves[dice.IntN(len(moves))]()
		assert.Less(d.t, reply.Status, http.StatusInternalServerError, "%s", reply.Body)
	}
}
