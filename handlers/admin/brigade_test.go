package admin_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"spotwatch/geo"
	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

const day = 24 * time.Hour

var kampala = geo.Point{Lat: 0.3476, Lng: 32.5825}

// brigade is two replicas, and a way to send many requests to them.
type brigade struct {
	desk
	replicas [2]*apitest.Server
	atOnce   int
}

// eachWay runs a test with its requests sent in turn, and again with them sent in parallel.
func eachWay(t *testing.T, test func(*testing.T, brigade)) {
	t.Parallel()
	for name, atOnce := range map[string]int{"in turn": 1, "in parallel": 30} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := open(t, "RATE_LIMITS=vote-net=off,flag-net=off")
			test(t, brigade{d, [2]*apitest.Server{d.Server, d.Replica()}, atOnce})
		})
	}
}

func (b brigade) networks(n int) []apitest.Client {
	networks := make([]apitest.Client, n)
	for i := range networks {
		networks[i] = b.Visitor()
	}
	return networks
}

// send makes n requests, each from a new device on the network that from picks, and requires that all succeed.
func (b brigade) send(n int, from func(i int) apitest.Client, request func(c apitest.Client, i int) apitest.Reply) []apitest.Reply {
	b.t.Helper()
	var group errgroup.Group
	group.SetLimit(b.atOnce)
	replies := make([]apitest.Reply, n)
	for i := range n {
		group.Go(func() error {
			replies[i] = request(from(i).On(b.replicas[i%2]).With("X-Device-Id", rand.Text()), i)
			return nil
		})
	}
	_ = group.Wait()
	for _, reply := range replies {
		require.Contains(b.t, []int{http.StatusOK, http.StatusCreated}, reply.Status, "%s", reply.Body)
	}
	for _, replica := range b.replicas {
		replica.CatchUp()
	}
	return replies
}

func (b brigade) stranger(int) apitest.Client { return b.Visitor() }

func among(networks ...apitest.Client) func(int) apitest.Client {
	return func(i int) apitest.Client { return networks[i%len(networks)] }
}

func (b brigade) flagAll(ids []int64, reason string, networks []apitest.Client) {
	b.t.Helper()
	b.send(len(ids)*len(networks), among(networks...), func(c apitest.Client, i int) apitest.Reply {
		reply := c.Post(fmt.Sprintf("/api/spots/%d/flag", ids[i/len(networks)]), JSON{"reason": reason})
		if reply.Status == http.StatusNotFound { // hidden by the flags before it
			reply.Status = http.StatusOK
		}
		return reply
	})
}

func (b brigade) voteAll(ids []int64, value int, network apitest.Client) {
	b.t.Helper()
	b.send(len(ids), among(network), func(c apitest.Client, i int) apitest.Reply { return c.Vote(ids[i], value) })
}

func reportAt(c apitest.Client, at geo.Point) apitest.Reply {
	return c.Post("/api/spots", apitest.NewReport(JSON{"lat": at.Lat, "lng": at.Lng, "severity": 5}))
}

// scattered is the nth of many places that are each over 500 m from the others.
func scattered(n int) geo.Point { return kampala.Offset(float64(n/20+1)*700, float64(n%20)*700) }

// shown is the public spots, on which both replicas must agree.
func (b brigade) shown(query string) []spot.Spot {
	b.t.Helper()
	var lists [2]struct{ Spots []spot.Spot }
	for i, replica := range b.replicas {
		replica.CatchUp()
		replica.Visitor().Get("/api/spots" + query).Expect(http.StatusOK).Decode(&lists[i])
	}
	require.Equal(b.t, lists[0], lists[1])
	return lists[0].Spots
}

func (b brigade) totalWeight() (weight float64) {
	for _, s := range b.shown("") {
		weight += s.Weight(spot.DefaultCategories(), b.Now())
	}
	return weight
}

// dangers is the reply to a check of a line through the middle of Kampala.
func (b brigade) dangers() apitest.Reply {
	line := []geo.Point{kampala.Offset(-300, 0), kampala.Offset(300, 0)}
	return b.replicas[1].Visitor().Post("/api/route/check", JSON{"line": line}).Expect(http.StatusOK)
}

func (b brigade) wellConfirmed(fields JSON) int64 {
	id := b.report(fields)
	b.send(19, b.stranger, func(c apitest.Client, _ int) apitest.Reply { return c.Vote(id, 1) })
	return id
}

// lone stores spots that each have one confirmation behind them.
func (b brigade) lone(n int) []int64 {
	spots := make([]spot.Spot, n)
	for i := range spots {
		spots[i].Confirmations = 1
	}
	return b.Seed(spots...)
}

// imported stores grave spots of that age, within a few hundred metres.
func (b brigade) imported(n int, age time.Duration) []int64 {
	spots := make([]spot.Spot, n)
	for i := range spots {
		at := kampala.Offset(float64(i%25)*20, float64(i/25)*20)
		spots[i] = spot.Spot{Report: spot.Report{Lat: at.Lat, Lng: at.Lng, Severity: 5}, Seeded: true, CreatedAt: b.Now().Add(-age)}
	}
	return b.Seed(spots...)
}

func (b brigade) surgesOf(kind string) (surges []JSON) {
	var reply struct{ Surges []JSON }
	b.admin.Get("/api/admin/surges").Expect(http.StatusOK).Decode(&reply)
	for _, surge := range reply.Surges {
		if surge["kind"] == kind {
			surges = append(surges, surge)
		}
	}
	return surges
}

func TestFlagsDoNotHideWhatMoreNetworksConfirmed(t *testing.T) {
	eachWay(t, func(t *testing.T, b brigade) {
		confirmed, imported, verified := b.wellConfirmed(nil), b.imported(1, 0)[0], b.report(nil)
		b.act(verified, "verify")
		b.flagAll([]int64{confirmed, imported, verified}, "inaccurate", b.networks(10))
		assert.Len(t, b.dangers().List("dangers"), 3)
		assert.Len(t, b.listed("queue=flagged"), 3)
	})
}

func TestFlagsOnItsTextWithholdOnlyTheText(t *testing.T) {
	eachWay(t, func(t *testing.T, b brigade) {
		id := b.wellConfirmed(JSON{"title": "Okello robs here", "description": "Okello again", "area": "Okello's", "source_url": "https://example.org/Okello"})
		weight, verified := b.shown("")[0], b.report(nil)
		b.act(verified, "verify")
		b.flagAll([]int64{id, verified}, "names_person", b.networks(10))

		b.expect(verified, JSON{"withheld": false})
		b.expect(id, JSON{"withheld": true, "title": "Okello robs here", "moderation": "approved"})
		assert.Equal(t, weight.Standing, b.shown("")[1].Standing)
		outputs := []apitest.Reply{b.dangers(), b.Visitor().Vote(id, -1), b.Visitor().Post("/api/spots", apitest.NewReport(nil))}
		for _, path := range []string{
			"spots", fmt.Sprint("spots/", id), "search?places=0&q=okell", "changes", "stats", "export.csv", "export.geojson", "feed.atom",
			"tiles/16/38699/32704.geojson", "hotspots",
		} {
			outputs = append(outputs, b.replicas[1].Visitor().Get("/api/"+path).Expect(http.StatusOK))
		}
		outputs = append(outputs, b.Visitor().With("Authorization", "Bearer wrong").Get(fmt.Sprint("/api/spots/", id)))
		for _, reply := range outputs {
			assert.NotContains(t, string(reply.Body), "Okello")
		}
		b.act(id, "dismiss_flags")
		assert.Contains(t, string(b.Visitor().Get("/api/spots").Body), "Okello")
	})
}

func TestANetworkHelpsToHideThreeSpotsADay(t *testing.T) {
	eachWay(t, func(t *testing.T, b brigade) {
		ids, gang := b.lone(200), b.networks(3)
		// A surge starts at the earliest flag that is stored when it is noticed, so the earliest of all must not be overtaken.
		b.flagAll(ids[:1], "abusive", gang)
		b.flagAll(ids[1:], "abusive", gang)
		left := b.shown("")
		require.Len(t, left, 197)
		for _, s := range left {
			assert.False(t, s.Withheld)
		}
		assert.EqualValues(t, 200, b.admin.Get("/api/admin/overview").Int("queues.flagged"))
		surges := b.surgesOf("flags")
		require.Len(t, surges, 1)
		assert.EqualValues(t, 600, surges[0]["count"])

		b.flagAll([]int64{left[0].ID}, "inaccurate", b.networks(3))
		assert.Len(t, b.shown(""), 196, "other networks' flags work as ever")

		b.rejectSuspects(surges[0])
		assert.Len(t, b.shown(""), 199)
		assert.Equal(t, []int64{left[0].ID}, b.listed("queue=flagged"))
	})
}

func TestTheSameNetworksCannotHideASpotAgainAfterKeep(t *testing.T) {
	eachWay(t, func(t *testing.T, b brigade) {
		ids, gang := []int64{b.report(nil)}, b.networks(3)
		b.flagAll(ids, "inaccurate", gang)
		require.Empty(t, b.shown(""))
		b.act(ids[0], "dismiss_flags")

		b.Advance(29 * day)
		b.flagAll(ids, "abusive", gang)
		assert.False(t, b.shown("")[0].Withheld)
		b.Advance(2 * day)
		b.flagAll(ids, "inaccurate", gang)
		assert.Empty(t, b.shown(""))
	})
}

func TestOneAddressCannotPileUpWeightWithReports(t *testing.T) {
	eachWay(t, func(t *testing.T, b brigade) {
		address := b.Visitor()
		b.send(10, among(address), func(c apitest.Client, i int) apitest.Reply { return reportAt(c, kampala.Offset(float64(i)*10, 0)) })
		assert.InDelta(t, 4, b.totalWeight(), 0.05)
		active := b.shown("?active=1")
		require.Len(t, active, 10)
		for _, s := range active {
			assert.WithinDuration(t, b.Now().Add(3*365*day), *s.FadesAt, time.Hour)
		}

		assert.InDelta(t, 0.4, reportAt(address, kampala.Offset(2500, 0)).Value("spot.support"), 1e-6, "the rule is local")
		assert.InDelta(t, 0.8, b.Visitor().Vote(active[0].ID, 1).Value("spot.support"), 1e-3, "another network restores it")
	})
}

func TestOneAddressCannotPileUpWeightWithConfirmations(t *testing.T) {
	eachWay(t, func(t *testing.T, b brigade) {
		ids, address := b.imported(150, 5*365*day), b.Visitor()
		require.Empty(t, b.shown("?active=1"))
		for range 3 {
			b.voteAll(ids, 1, address)
			assert.Len(t, b.shown("?active=1"), len(ids))
			assert.Less(t, b.totalWeight(), 4.01)
			b.Advance(35 * day)
		}
	})
}

func TestOneAddressCannotLowerWeight(t *testing.T) {
	eachWay(t, func(t *testing.T, b brigade) {
		ids, address := b.imported(100, day), b.Visitor()
		before := b.shown("")
		for range 3 {
			b.voteAll(ids, -1, address)
		}
		for i, s := range b.shown("") {
			assert.Equal(t, before[i].Standing, s.Standing)
		}
	})
}

func (b brigade) rejectSuspects(surge JSON) apitest.Reply {
	var networks []any
	for _, source := range surge["sources"].([]any) {
		if source := source.(JSON); source["suspect"] == true {
			networks = append(networks, source["network"])
		}
	}
	return b.admin.Post(fmt.Sprintf("/api/admin/surges/%v/reject", surge["id"]), JSON{"networks": networks}).Expect(http.StatusOK)
}

func TestAFloodFromTenAddressesWaitsAndIsClearedInOneStep(t *testing.T) {
	for name, sender := range map[string]func(i int) int{"mixed": func(i int) int { return i % 10 }, "one by one": func(i int) int { return i / 25 }} {
		t.Run(name, func(t *testing.T) {
			eachWay(t, func(t *testing.T, b brigade) {
				gang := b.networks(10)
				gang[0].Report(nil)
				b.Advance(2 * time.Hour)
				b.send(250, func(i int) apitest.Client { return gang[sender(i)] }, func(c apitest.Client, i int) apitest.Reply { return reportAt(c, scattered(i)) })
				live := len(b.shown("")) - 1
				assert.LessOrEqual(t, live, 40)
				assert.False(t, b.Visitor().Report(nil).Pending, "an honest report goes live meanwhile")

				surges := b.surgesOf("reports")
				require.Len(t, surges, 1)
				rejected := b.rejectSuspects(surges[0])
				assert.EqualValues(t, 250, rejected.Int("reports"))
				assert.Len(t, b.shown(""), 2, "the honest report stays, and so does the earlier one")
				assert.Empty(t, b.surgesOf("reports"))
				assert.Empty(t, b.listed("queue=pending"))

				b.revert(rejected).Expect(http.StatusOK)
				assert.Len(t, b.shown(""), live+2)
				assert.Len(t, b.surgesOf("reports"), 1)
			})
		})
	}
}

func TestClosingASurgeTwiceIsOneChange(t *testing.T) {
	eachWay(t, func(t *testing.T, b brigade) {
		flooder := b.Visitor()
		b.send(20, among(flooder), func(c apitest.Client, i int) apitest.Reply { return reportAt(c, scattered(i)) })
		surges := b.surgesOf("reports")
		for len(surges) == 0 { // reports in parallel do not see each other, so the surge may need one more
			reportAt(flooder.With("X-Device-Id", rand.Text()), scattered(20)).Expect(http.StatusCreated)
			surges = b.surgesOf("reports")
		}
		path := fmt.Sprint("/api/admin/surges/", surges[0]["id"])
		twice := func(action string, body any) []apitest.Reply {
			var taps errgroup.Group
			taps.SetLimit(b.atOnce)
			replies := make([]apitest.Reply, 2)
			for i := range replies {
				taps.Go(func() error {
					replies[i] = b.admin.On(b.replicas[i]).Post(path+action, body)
					return nil
				})
			}
			_ = taps.Wait()
			return replies
		}

		rejections := twice("/reject", JSON{"networks": []any{surges[0]["sources"].([]any)[0].(JSON)["network"]}, "hold_hours": 24})
		rejections = slices.DeleteFunc(rejections, func(r apitest.Reply) bool { return r.Expect(http.StatusOK).Value("log_id") == nil })
		require.Len(t, rejections, 1)
		b.revert(rejections[0]).Expect(http.StatusOK)
		for _, reply := range twice("/dismiss", nil) {
			reply.Expect(http.StatusNoContent)
		}
		assert.Equal(t, []string{"dismiss_surge", "revert", "reject_surge", "account_added"}, column[string](b.admin.Get("/api/admin/log"), "entries", "action"))
		b.Advance(2 * time.Hour)
		assert.False(t, flooder.Report(nil).Pending, "the revert has lifted the hold")
	})
}

func TestWitnessesOfOneRiotAllGoLive(t *testing.T) {
	eachWay(t, func(t *testing.T, b brigade) {
		b.send(50, among(b.networks(3)...), func(c apitest.Client, i int) apitest.Reply { return reportAt(c, kampala.Offset(float64(i)*6, 0)) })
		assert.Len(t, b.shown("?active=1"), 50)
		surges := b.surgesOf("reports")
		require.Len(t, surges, 1)
		assert.NotContains(t, fmt.Sprint(surges), "suspect:true")

		dismiss := fmt.Sprintf("/api/admin/surges/%v/dismiss", surges[0]["id"])
		b.admin.Post(dismiss, nil).Expect(http.StatusNoContent)
		b.Advance(2 * time.Minute)
		b.report(nil)
		assert.Empty(t, b.surgesOf("reports"))
	})
}

func TestAWitnessCountsForAWholeHour(t *testing.T) {
	t.Parallel()
	s := apitest.StartAt(t, time.Now().Truncate(time.Hour).Add(time.Second))
	reportAt(s.Visitor(), kampala).Expect(http.StatusCreated)
	witnessed := s.Now()
	s.Advance(59 * time.Minute)
	flood := func(at geo.Point) any {
		return reportAt(s.From("192.0.2.1").With("X-Device-Id", rand.Text()), at).Value("pending")
	}
	for i := range 20 {
		flood(scattered(i))
	}
	s.Advance(witnessed.Truncate(time.Minute).Add(time.Hour).Sub(s.Now()) + time.Millisecond)
	assert.Equal(t, true, flood(kampala.Offset(510, 0)))
	assert.Equal(t, false, flood(kampala.Offset(490, 0)))
	assert.Equal(t, false, flood(kampala.Offset(0, -490)))
}

func TestALoneFloodHoldsOnlyItsOwnReports(t *testing.T) {
	eachWay(t, func(t *testing.T, b brigade) {
		b.send(30, among(b.Visitor()), func(c apitest.Client, i int) apitest.Reply { return reportAt(c, scattered(i)) })
		assert.Len(t, b.listed("queue=pending"), 11)
		b.send(5, among(b.Visitor()), func(c apitest.Client, i int) apitest.Reply { return reportAt(c, scattered(100+i)) })
		b.send(20, among(b.networks(10)...), func(c apitest.Client, i int) apitest.Reply { return reportAt(c, scattered(200+i)) })
		assert.Len(t, b.listed("queue=pending"), 11)
	})
}

func TestABusyServersUsualRateIsNoSurge(t *testing.T) {
	t.Parallel()
	d := open(t)
	_, err := d.SQL().Exec(t.Context(), `
		INSERT INTO spots (title, lat, lng, category, severity, moderation, created_at, reporter_hash, network_hash)
		SELECT 'Earlier', 1, 33, 'other', 1, 'pending', now() - n * interval '150 seconds', int4send(n), int4send(n) FROM generate_series(5, 4000) n`)
	require.NoError(t, err)
	carrier := d.Visitor()
	for i := range 25 {
		assert.Equal(t, false, reportAt(carrier.With("X-Device-Id", rand.Text()), scattered(i)).Value("pending"))
	}
	assert.Zero(t, d.admin.Get("/api/admin/overview").Int("surges"))
}

// Two networks that confirm each other's reports are held to about twice what one can do.
func TestTwoAddressesCannotLiftEachOther(t *testing.T) {
	eachWay(t, func(t *testing.T, b brigade) {
		pair := b.networks(2)
		reports := b.send(18, among(pair...), func(c apitest.Client, i int) apitest.Reply { return reportAt(c, kampala.Offset(float64(i)*10, 0)) })
		ids := make([]int64, len(reports))
		for i, reply := range reports {
			ids[i] = reply.Int("spot.id")
		}
		b.send(len(ids), among(pair[1], pair[0]), func(c apitest.Client, i int) apitest.Reply { return c.Vote(ids[i], 1) })
		assert.Less(t, b.totalWeight(), 10.0)
	})
}
