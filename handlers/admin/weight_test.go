package admin_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

const year = 365 * day

// public returns a spot as anyone sees it.
func (d desk) public(id int64) *spot.Spot {
	d.t.Helper()
	var reply struct{ Spot spot.Spot }
	d.CatchUp()
	d.Visitor().Get(fmt.Sprint("/api/spots/", id)).Expect(http.StatusOK).Decode(&reply)
	return &reply.Spot
}

// expectSupport checks what is left of a spot's support now.
func (d desk) expectSupport(id int64, want float64) {
	d.t.Helper()
	s := d.public(id)
	assert.InDelta(d.t, want, s.Weight(spot.DefaultCategories(), d.Now())/float64(s.Severity), 0.001)
}

// pass moves the clock, and signs in again since the session may have ended.
func (d *desk) pass(duration time.Duration) {
	d.Advance(duration)
	d.admin = d.signIn(adminEmail)
}

func TestSupportGrowsWithNetworksAndHalvesWithTime(t *testing.T) {
	t.Parallel()
	d := open(t)
	author, voter := d.Visitor(), d.Visitor()
	id := author.Report(nil).ID
	author.With("User-Agent", "a neighbour").Vote(id, 1).Expect(http.StatusOK)
	d.expectSupport(id, 0.4)
	voter.Vote(id, 1).Expect(http.StatusOK)
	d.expectSupport(id, 0.8)
	d.vote(id, 1, 3)
	d.pass(29 * day)
	voter.Vote(id, 1).Expect(http.StatusConflict)
	d.pass(year - 29*day)
	d.expectSupport(id, 0.5)

	confirmations := d.public(id).Confirmations
	voter.Vote(id, 1).Expect(http.StatusOK)
	voter.Vote(id, 1).Expect(http.StatusConflict)
	d.expectSupport(id, 0.9)
	assert.Equal(t, confirmations, d.public(id).Confirmations)

	verified := d.act(id, "verify")
	d.expectSupport(id, 1)
	d.revert(verified).Expect(http.StatusOK)
	before := d.public(id)
	d.pass(100 * day)
	d.purge()
	assert.Equal(t, before, d.public(id), "a purge changes nothing")

	d.pass(5 * year)
	d.expectSupport(id, 0)
	d.vote(id, 1, 1)
	d.expectSupport(id, 0.4)
}

func TestDenialsCountOnlyOnceASpotIsDisputed(t *testing.T) {
	t.Parallel()
	d := open(t)
	mild, grave := d.report(JSON{"severity": 3}), d.report(JSON{"severity": 4})
	fadesAt := d.public(grave).FadesAt
	for id, disputed := range map[int64]float64{mild: 0, grave: 0.2} {
		d.vote(id, -1, 3)
		d.expectSupport(id, 0.4)
		d.vote(id, -1, 1)
		d.expectSupport(id, disputed)
	}
	assert.Equal(t, fadesAt, d.public(grave).FadesAt)
}

func TestAResolvedSpotComesBackOnlyThroughAModerator(t *testing.T) {
	t.Parallel()
	d := open(t)
	id := d.report(nil)
	d.revert(d.act(id, "resolve")).Expect(http.StatusOK)
	d.expectSupport(id, 0.4)

	d.act(id, "resolve")
	d.vote(id, 1, 1)
	d.expectSupport(id, 0)
	assert.NotNil(t, d.public(id).ResolvedAt)
	assert.Empty(t, d.Visitor().Get("/api/spots?active=1").List("spots"))
	assert.Equal(t, []int64{id}, d.listed("queue=flagged"))
	d.act(id, "approve")
	d.expectSupport(id, 0.8)
}

func TestTheNewAndStaleQueues(t *testing.T) {
	t.Parallel()
	d := open(t)
	mild, grave, renewed, left := d.report(nil), d.report(JSON{"severity": 4}), d.report(JSON{"severity": 5}), d.report(JSON{"severity": 5})
	d.Seed(spot.Spot{Seeded: true})
	expect := func(queue string, ids ...int64) {
		t.Helper()
		assert.ElementsMatch(t, ids, d.listed("queue="+queue))
		for _, id := range ids {
			assert.Contains(t, d.read(id)["queues"], queue)
		}
	}
	d.act(grave, "approve")
	d.revert(d.act(mild, "approve")).Expect(http.StatusOK)
	expect("new", mild, renewed, left)
	expect("stale")

	d.pass(2*year + day)
	expect("stale", grave, renewed, left)
	d.act(renewed, "verify")
	d.act(left, "dismiss_flags")
	expect("stale", grave)
	d.pass(year)
	expect("stale")
}

func TestASpotThatIsChangedBehindTheServersBackIsWeighedAgain(t *testing.T) {
	t.Parallel()
	d := open(t)
	id := d.report(nil)
	_, err := d.SQL().Exec(t.Context(), `UPDATE spots SET moderator_verified = true`)
	assert.NoError(t, err)
	assert.NoError(t, d.App.Reweigh(t.Context()))
	d.expectSupport(id, 1)
}

func TestBusyCarriersThatAgreeCountInFull(t *testing.T) {
	t.Parallel()
	d := open(t)
	carriers, id := []apitest.Client{d.Visitor(), d.Visitor(), d.Visitor()}, int64(0)
	for _, carrier := range carriers {
		for range 5 {
			id = carrier.Report(nil).ID
		}
	}
	d.expectSupport(id, 0.025)
	carriers[0].Vote(id, 1).Expect(http.StatusOK)
	carriers[1].Vote(id, 1).Expect(http.StatusOK)
	d.expectSupport(id, 1)
}

func TestAForgottenReportStillSupportsItsSpot(t *testing.T) {
	t.Parallel()
	d := open(t)
	author := d.Visitor()
	id, neighbour := author.Report(nil).ID, author.With("User-Agent", "a neighbour")
	neighbour.Vote(id, 1).Expect(http.StatusOK)
	d.pass(year)
	d.purge()
	neighbour.Vote(id, -1).Expect(http.StatusOK)
	d.expectSupport(id, 0.2)
}

func TestAMergeThatLeavesADangerOffRoutesIsQueued(t *testing.T) {
	t.Parallel()
	d := open(t)
	live, denied := d.report(nil), d.report(nil)
	d.vote(denied, -1, 6)
	d.merge(live, denied).Expect(http.StatusOK)
	d.expect(denied, JSON{"active": false, "queued_for": []any{"disputed"}})
}
