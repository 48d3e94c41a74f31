package admin_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"spotwatch/internal/apitest"
)

// troubled returns a spot that is disputed, and hidden by flags.
func (d desk) troubled() int64 {
	id := d.report(nil)
	d.vote(id, -1, 4)
	d.flag(id, 3)
	return id
}

func TestEachActionAndItsRevert(t *testing.T) {
	t.Parallel()
	d := open(t)
	id, none, stillHidden := d.troubled(), []any{}, []any{"auto_hidden", "flagged"}
	before := d.read(id)
	delete(before, "version")
	for action, want := range map[string]JSON{
		"approve":       {"moderation": "approved", "moderator_verified": false, "queued_for": none},
		"dismiss_flags": {"moderation": "approved", "moderator_verified": false, "queued_for": none},
		"verify":        {"moderation": "approved", "moderator_verified": true, "queued_for": none},
		"reject":        {"moderation": "rejected", "queued_for": none},
		"unverify":      {"moderation": "pending", "queued_for": stillHidden},
		"clear_denials": {"moderation": "pending", "queued_for": stillHidden, "denials": 0, "status": "unverified"},
	} {
		t.Log(action)
		change := d.act(id, action)
		d.expect(id, want)
		d.revert(change).Expect(http.StatusOK)
		d.expect(id, before)
		d.revert(change).Expect(http.StatusConflict)
	}

	for _, action := range []string{"unverify", "reject"} {
		d.act(id, "verify")
		assert.Equal(t, false, d.act(id, action).Value("spot.moderator_verified"))
	}
}

func TestOfTwoModeratorsOnOneVersionTheSecondIsTold(t *testing.T) {
	t.Parallel()
	d := open(t)
	id, other := d.report(nil), d.report(nil)
	d.vote(id, 1, 2)
	colleagues := []apitest.Client{d.admin, d.admin.On(d.Replica())}
	statuses := together(6, func(i int) apitest.Reply {
		return colleagues[i%2].Post(spotPath(id, "/moderate"), JSON{"action": "verify", "version": 1})
	})
	assert.Equal(t, map[int]int{http.StatusOK: 1, http.StatusConflict: 5}, statuses)

	d.edit(id, JSON{"title": "Too late", "version": 1}).Expect(http.StatusConflict)
	d.admin.Post(spotPath(id, "/merge"), JSON{"into": other, "version": 1}).Expect(http.StatusConflict)
	d.admin.Do(http.MethodDelete, spotPath(id, "?version=1"), nil).Expect(http.StatusConflict)
	assert.Len(t, d.admin.Get(fmt.Sprint("/api/admin/log?spot_id=", id)).List("entries"), 1)
}

func TestAnEditChangesOnlyWhatItNames(t *testing.T) {
	t.Parallel()
	d := open(t)
	id := d.report(JSON{"area": "Bwaise", "incident_date": "2020-01-31"})
	d.edit(id, JSON{"description": "Call 0700 000000", "incident_date": nil, "note": "Tidied"}).Expect(http.StatusOK)
	d.expect(id, JSON{"description": "Call [removed]", "incident_date": nil, "area": "Bwaise", "version": 2})

	log := d.admin.Get("/api/admin/log")
	assert.Equal(t, JSON{"description": "", "incident_date": "2020-01-31", "version": 1.0}, log.Value("entries.0.before"))
	assert.Equal(t, JSON{"description": "Call [removed]", "incident_date": nil, "version": 2.0}, log.Value("entries.0.after"))
	assert.Equal(t, "Tidied", log.Text("entries.0.note"))
}

func TestARevertOverridesNothingLater(t *testing.T) {
	t.Parallel()
	d := open(t)
	id := d.report(JSON{"title": "First"})
	second, verified := d.edit(id, JSON{"title": "Second"}), d.act(id, "verify")
	third := d.edit(id, JSON{"title": "Third"})
	d.edit(id, JSON{"severity": 5}).Expect(http.StatusOK)
	d.vote(id, 1, 2)
	rejected := d.act(id, "reject")

	d.revert(second).Expect(http.StatusConflict)
	d.revert(verified).Expect(http.StatusConflict)
	for _, change := range []apitest.Reply{third, second, rejected} {
		d.revert(change).Expect(http.StatusOK)
	}
	d.expect(id, JSON{"title": "First", "severity": 5, "confirmations": 3, "moderation": "approved", "moderator_verified": true})
	d.revert(d.revert(verified).Expect(http.StatusOK)).Expect(http.StatusConflict)
}

func TestAMergeCountsEachVoterOnce(t *testing.T) {
	t.Parallel()
	d := open(t)
	oldest, duplicate, kept := d.report(nil), d.report(nil), d.report(nil)
	both, mover := d.Visitor(), d.Visitor()
	both.Vote(duplicate, 1).Expect(http.StatusOK)
	both.Vote(kept, 1).Expect(http.StatusOK)
	mover.Vote(duplicate, -1).Expect(http.StatusOK)
	d.flag(duplicate, 1)

	d.merge(oldest, duplicate).Expect(http.StatusOK)
	d.merge(duplicate, kept).Expect(http.StatusOK)
	d.expect(kept, JSON{"confirmations": 4, "denials": 1, "status": "confirmed"})
	mover.Vote(kept, -1).Expect(http.StatusConflict)
	assert.Empty(t, d.listed("queue=flagged"))
	for _, id := range []int64{oldest, duplicate} {
		assert.Equal(t, kept, d.Visitor().Get(fmt.Sprint("/api/spots/", id)).Expect(http.StatusNotFound).Int("merged_into"))
	}

	d.merge(kept, duplicate).Expect(http.StatusConflict)
	d.merge(kept, 999).Expect(http.StatusNotFound)
	d.merge(kept, d.report(JSON{"website": "held"})).Expect(http.StatusConflict)
	d.admin.Post(spotPath(duplicate, "/moderate"), JSON{"action": "approve"}).Expect(http.StatusConflict)
}

func TestRevertingAnEditDoesNotReopenASettledDispute(t *testing.T) {
	t.Parallel()
	d := open(t)
	id := d.report(nil)
	d.vote(id, -1, 4)
	edit := d.edit(id, JSON{"title": "Reworded"})
	d.act(id, "clear_denials")
	d.revert(edit).Expect(http.StatusOK)
	d.expect(id, JSON{"queued_for": []any{}})
}
