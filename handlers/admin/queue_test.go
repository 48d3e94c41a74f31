package admin_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

// walk follows a list's cursors to its end.
func walk[T any](c apitest.Client, path, list, member string) (values []T) {
	for cursor := any(""); cursor != nil; {
		page := c.Get(strings.TrimSuffix(fmt.Sprint(path, "&cursor=", cursor), "&cursor="))
		values, cursor = append(values, column[T](page, list, member)...), page.Value("next_cursor")
	}
	return values
}

func TestQueuesSayWhyEachSpotWaits(t *testing.T) {
	t.Parallel()
	d := open(t)
	quiet, bot, hidden, flagged, disputed := d.report(nil), d.report(JSON{"website": "x"}), d.report(nil), d.report(nil), d.report(nil)
	d.flag(hidden, 3)
	d.Visitor().Post(fmt.Sprintf("/api/spots/%d/flag", flagged), JSON{"reason": "resolved", "note": "Lit now"}).Expect(http.StatusOK)
	d.vote(disputed, -1, 4)
	regretted := d.Visitor().Report(nil)
	d.vote(regretted.ID, 1, 1)
	d.bearer(regretted.Token).Do(http.MethodDelete, regretted.Path(""), nil).Expect(http.StatusAccepted)

	assert.Equal(t, []int64{hidden, bot}, d.listed("queue=pending"))
	assert.Equal(t, []int64{regretted.ID, flagged, hidden}, d.listed("queue=flagged"))
	assert.Equal(t, []int64{disputed}, d.listed("queue=disputed"))
	assert.Len(t, d.listed("queue=all"), 6)
	assert.Equal(t, JSON{"pending": 2.0, "flagged": 3.0, "disputed": 1.0, "new": 4.0, "stale": 0.0}, d.admin.Get("/api/admin/overview").Value("queues"))
	for id, reasons := range map[int64][]any{
		quiet: {}, bot: {"bot_detected"}, hidden: {"auto_hidden", "flagged"}, flagged: {"flagged"},
		disputed: {"disputed"}, regretted.ID: {"withdrawal_requested"},
	} {
		d.expect(id, JSON{"queued_for": reasons})
	}
	assert.Equal(t, "Lit now", d.admin.Get(spotPath(flagged, "")).Text("spot.flags.0.note"))
	assert.Equal(t, []string{"auto_hidden"}, column[string](d.admin.Get(fmt.Sprint("/api/admin/log?spot_id=", hidden)), "entries", "action"))
}

func TestLabelsFilterAndDuplicatesAreShown(t *testing.T) {
	t.Parallel()
	d := open(t)
	phone := d.Visitor()
	first, second := phone.Report(nil).ID, phone.Report(JSON{"lat": 0.3480}).ID
	neighbour := phone.With("User-Agent", "another").Report(JSON{"lat": 0.36}).ID
	d.report(JSON{"category": "other"})

	labels := d.read(first)
	assert.Equal(t, []int64{second, first}, d.listed(fmt.Sprint("reporter=", labels["reporter"])))
	assert.Equal(t, []int64{neighbour, second, first}, d.listed(fmt.Sprint("network=", labels["network"])))
	assert.Equal(t, []int64{neighbour, second, first}, walk[int64](d.admin, fmt.Sprint("/api/admin/spots?limit=1&q=phone&network=", labels["network"]), "spots", "id"))
	assert.Equal(t, []int64{neighbour}, d.listed(fmt.Sprint("reporter=", d.read(neighbour)["reporter"], "&network=", labels["network"])))
	assert.Empty(t, d.listed(fmt.Sprint("queue=pending&network=", labels["network"])))
	assert.Equal(t, []int64{second}, column[int64](d.admin.Get(spotPath(first, "")), "spot.similar", "id"))
}

func TestSearchFindsSpotsInAnyState(t *testing.T) {
	t.Parallel()
	d := open(t)
	market := d.report(JSON{"title": "Kalerwe market/stage", "description": "O'Brien's shop, 100% dark"})
	d.report(JSON{"description": strings.Repeat("😀", 600)})
	d.act(market, "reject")
	search := func(q string) []int64 { return d.listed("q=" + url.QueryEscape(q)) }
	for _, q := range []string{"KALERW", "stage kalerwe", "o'brien", "100%"} {
		assert.Equal(t, []int64{market}, search(q), q)
	}
	for _, q := range []string{"kalerwe bridge", "%", `\`, "a_b", "' | !x:*"} {
		assert.Empty(t, search(q), q)
	}
	d.edit(market, JSON{"title": "Bwaise market"}).Expect(http.StatusOK)
	assert.Empty(t, search("kalerwe"))
	assert.Equal(t, []int64{market}, search("bwaise"))
}

func TestPagesCoverEachListOnce(t *testing.T) {
	t.Parallel()
	d := open(t)
	spots := make([]spot.Spot, 1300) // more than a search reads before it turns to its index
	for i := range spots {
		spots[i].Lat, spots[i].Lng = 0.3+float64(i)/1000, 32.5
		if i%100 == 0 {
			spots[i].Area = "Nansana"
		}
	}
	ids := d.Seed(spots...)
	var inNansana []int64
	for i := 1200; i >= 0; i -= 100 {
		inNansana = append(inNansana, ids[i])
	}
	for _, limit := range []int{2, 13, 50} {
		assert.Equal(t, inNansana, walk[int64](d.admin, fmt.Sprint("/api/admin/spots?q=nans&limit=", limit), "spots", "id"))
	}

	some := ids[:20]
	bulk := d.admin.Post("/api/admin/bulk", JSON{"ids": some, "action": "verify"})
	slices.Reverse(some)
	assert.Equal(t, some, walk[int64](d.admin, fmt.Sprint("/api/admin/log?limit=5&batch_id=", bulk.Int("log_id")), "entries", "spot_id"))
	assert.Equal(t, some, d.listed(fmt.Sprint("cursor=", ids[20])))
}

func TestRefusalsAreListed(t *testing.T) {
	t.Parallel()
	d := open(t, "RATE_LIMITS=vote=1/day,flag=1/day")
	for range 3 {
		phone := d.Visitor()
		for _, want := range []int{http.StatusNotFound, http.StatusTooManyRequests} {
			phone.Vote(1, 1).Expect(want)
			phone.Flag(1).Expect(want)
		}
	}
	require.Eventually(t, func() bool { // a save may be under way
		return strings.Count(string(d.admin.Get("/api/admin/throttled").Body), `"policy"`) == 6
	}, time.Minute, 200*time.Millisecond)
	assert.ElementsMatch(t, []string{"vote", "vote", "vote", "flag", "flag", "flag"}, walk[string](d.admin, "/api/admin/throttled?limit=2", "entries", "policy"))
	assert.Equal(t, []int64{1, 1, 1}, walk[int64](d.admin, "/api/admin/throttled?limit=1&policy=flag", "entries", "count"))
}

func TestAnUntrustedProxyIsReported(t *testing.T) {
	t.Parallel()
	d := open(t)
	assert.NotContains(t, d.admin.Get("/api/admin/overview").Text("warnings.0"), "TRUSTED_PROXIES")
	assert.Contains(t, d.admin.On(d.Replica("TRUSTED_PROXIES=")).Get("/api/admin/overview").Text("warnings.0"), "TRUSTED_PROXIES")
}
