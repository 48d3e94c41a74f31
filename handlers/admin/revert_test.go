package admin_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db"
)

// purge runs the purges as they would run now, on the server's clock.
func (d desk) purge() {
	store, err := db.Open(d.t.Context(), d.DatabaseURL)
	require.NoError(d.t, err)
	defer store.Close()
	require.NoError(d.t, store.PurgeReports(d.t.Context(), d.Now()))
}

func TestAMergeKeepsTheGraverReadingAndCanBeReverted(t *testing.T) {
	t.Parallel()
	d := open(t)
	grave, mild, both := d.report(JSON{"severity": 5}), d.report(JSON{"severity": 2}), d.Visitor()
	d.act(grave, "verify")
	d.vote(mild, -1, 4)
	both.Vote(grave, 1).Expect(http.StatusOK)
	both.Vote(mild, -1).Expect(http.StatusOK)
	d.flag(grave, 1)
	before := map[int64]JSON{grave: d.read(grave), mild: d.read(mild)}

	d.admin.Post(spotPath(grave, "/merge"), JSON{"into": mild, "into_version": 7}).Expect(http.StatusConflict)
	merged := d.admin.Post(spotPath(grave, "/merge"), JSON{"into": mild, "into_version": 1}).Expect(http.StatusOK)
	d.expect(mild, JSON{"severity": 5, "moderator_verified": true, "active": true, "confirmations": 2, "denials": 5})
	assert.Equal(t, true, d.admin.Get("/api/admin/log").Value("entries.0.revertible"))

	edited := d.edit(mild, JSON{"severity": 4})
	d.revert(merged).Expect(http.StatusConflict)
	d.revert(edited).Expect(http.StatusOK)
	d.revert(merged).Expect(http.StatusOK)
	d.revert(merged).Expect(http.StatusConflict)
	for id, want := range before {
		delete(want, "version")
		d.expect(id, want)
	}
}

func TestAMergedReportersVoteIsForgottenWithTheirReport(t *testing.T) {
	t.Parallel()
	d := open(t)
	author := d.Visitor()
	duplicate, middle, kept := author.Report(nil), d.report(nil), d.report(nil)
	label := d.read(duplicate.ID)["reporter"].(string)
	d.merge(duplicate.ID, middle).Expect(http.StatusOK)
	d.merge(middle, kept).Expect(http.StatusOK)
	before := d.read(kept)
	delete(before, "votes")

	author.With("Authorization", "Bearer "+duplicate.Token).Do(http.MethodDelete, duplicate.Path(""), nil).Expect(http.StatusNoContent)
	var left int
	require.NoError(t, d.SQL().QueryRow(t.Context(), `SELECT count(*) FROM votes WHERE encode(voter_hash, 'hex') = $1`, label).Scan(&left))
	assert.Zero(t, left)
	d.expect(kept, before)
}

func TestARevertedRestoreIsKeptForAFullTerm(t *testing.T) {
	t.Parallel()
	d := open(t)
	id := d.report(nil)
	d.act(id, "reject")
	restored := d.act(id, "approve")
	d.Advance(100 * 24 * time.Hour)
	d.admin = d.signIn(adminEmail)
	d.revert(restored).Expect(http.StatusOK)
	d.purge()
	d.expect(id, JSON{"moderation": "rejected"})
}

func TestTheLogSaysWhenARevertCanNeverWork(t *testing.T) {
	t.Parallel()
	d := open(t)
	id := d.report(nil)
	approved := d.act(id, "approve")
	d.flag(id, 3)
	assert.NotContains(t, d.revert(approved).Expect(http.StatusConflict).Text("error"), "Revert that one first")
	assert.Equal(t, []bool{false, false}, column[bool](d.admin.Get(fmt.Sprint("/api/admin/log?spot_id=", id)), "entries", "revertible"))
}

func TestKeepDoesNotCloseAFlagThatTheModeratorHasNotSeen(t *testing.T) {
	t.Parallel()
	d := open(t)
	id, flagger := d.report(nil), d.Visitor()
	flagger.Flag(id).Expect(http.StatusOK)
	seen := d.read(id)["version"]
	d.flag(id, 1)
	d.admin.Post(spotPath(id, "/moderate"), JSON{"action": "approve", "version": seen}).Expect(http.StatusConflict)

	kept := d.act(id, "approve")
	flagger.Flag(id).Expect(http.StatusOK)
	flagger.Flag(id).Expect(http.StatusConflict)
	d.revert(kept).Expect(http.StatusOK)
	assert.Len(t, d.read(id)["flags"], 2, "one for each person")
}

func TestAStaleSettingsPageChangesNothing(t *testing.T) {
	t.Parallel()
	d := open(t)
	var seen JSON
	d.admin.Get("/api/admin/settings").Decode(&seen)
	d.configure(JSON{"requireApproval": true, "seen": seen})
	d.admin.Do(http.MethodPut, "/api/admin/settings", JSON{"requireApproval": false, "seen": seen}).Expect(http.StatusConflict)
	assert.Equal(t, true, d.admin.Get("/api/admin/settings").Value("requireApproval"))
}
