package admin_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
)

const allowLoopback = "WEBHOOK_ALLOW=127.0.0.1"

// call is one request that a stand-in received.
type call struct {
	*http.Request
	body []byte
}

// standIn takes the place of a webhook's receiver or a push service.
type standIn struct {
	*httptest.Server
	t     *testing.T
	calls chan call
}

// newStandIn answers with answer, which is told the number of the call from 1, or else with 200.
func newStandIn(t *testing.T, answer func(n int64, w http.ResponseWriter, r *http.Request)) standIn {
	var count atomic.Int64
	s := standIn{t: t, calls: make(chan call, 1000)}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if s.calls <- (call{r, body}); answer != nil {
			answer(count.Add(1), w, r)
		}
	}))
	t.Cleanup(func() { s.CloseClientConnections(); s.Close() })
	return s
}

func (s standIn) next() call {
	s.t.Helper()
	select {
	case c := <-s.calls:
		return c
	case <-time.After(time.Minute):
		require.FailNow(s.t, "nothing was delivered")
		return call{}
	}
}

type event struct {
	Type, Text string
	Data       struct {
		ID     int64
		Spot   *spot.Spot
		Queues []string
	}
}

func (c call) event() (e event) {
	_ = json.Unmarshal(c.body, &e)
	return e
}

// hook adds a webhook for every event, and returns its path and secret.
func (d desk) hook(to standIn, more JSON) (path, secret string) {
	body := JSON{"url": to.URL, "events": spot.Events}
	maps.Copy(body, more)
	added := d.admin.Post("/api/admin/webhooks", body).Expect(http.StatusCreated)
	return fmt.Sprint("/api/admin/webhooks/", added.Int("webhook.id")), added.Text("webhook.secret")
}

// settle waits until no job is running or due. With hurry, those that wait for later are made due.
func (d desk) settle(hurry bool) {
	d.t.Helper()
	conn := d.SQL()
	defer conn.Close(d.t.Context())
	require.Eventually(d.t, func() (done bool) {
		if hurry {
			_, _ = conn.Exec(d.t.Context(), `
				UPDATE river_job SET state = 'available', scheduled_at = now()
				WHERE finalized_at IS NULL AND state <> 'running' AND scheduled_at > now()`)
		}
		const sql = `SELECT NOT EXISTS (SELECT FROM river_job WHERE finalized_at IS NULL AND ($1 OR scheduled_at <= now()))`
		return conn.QueryRow(d.t.Context(), sql, hurry).Scan(&done) == nil && done
	}, time.Minute, 20*time.Millisecond)
	require.NotContains(d.t, d.Logs(), "job failed")
}

// heard returns the events that have arrived, once the jobs are done. It hurries them, since a burst that meets a
// slow receiver is partly put off.
func (d desk) heard(from standIn) (events []string) {
	d.t.Helper()
	for d.settle(true); len(from.calls) > 0; {
		e := from.next().event()
		events = append(events, fmt.Sprint(e.Type, " ", e.Data.ID))
	}
	return events
}

func TestEachEventIsSignedAndSentOnce(t *testing.T) {
	t.Parallel()
	d := open(t, allowLoopback)
	d.Replica()
	d.report(nil)
	var jobs int
	require.NoError(t, d.SQL().QueryRow(t.Context(), `SELECT count(*) FROM river_job`).Scan(&jobs))
	require.Zero(t, jobs, "nobody listens yet")

	all, narrow := newStandIn(t, nil), newStandIn(t, nil)
	_, secret := d.hook(all, nil)
	d.hook(narrow, JSON{"events": []string{"spot.published"}, "categories": []string{"murder"}, "bbox": []float64{32, 0, 33, 1}})

	id := d.report(JSON{"title": "@channel <!here> [see](http://evil.example) *now*"})
	first := all.next()
	verifier, err := standardwebhooks.NewWebhook(secret)
	require.NoError(t, err)
	require.NoError(t, verifier.Verify(first.body, first.Header))
	assert.Equal(t, id, first.event().Data.Spot.ID)
	assert.Equal(t, "New report (Robbery, severity 3): ＠channel ＜!here＞ ［see］(http：//evil．example) ＊now＊ "+d.URL+"/?spot=2", first.event().Text)

	voter := d.Visitor()
	for _, value := range []int{1, -1, 1} {
		voter.Vote(id, value).Expect(http.StatusOK)
	}
	d.act(id, "verify")
	d.flag(id, 2)
	d.act(id, "resolve")
	held := d.report(JSON{"website": "a bot"})
	d.act(held, "approve")
	d.erase(held).Expect(http.StatusNoContent)
	d.Seed(spot.Spot{Seeded: true})
	assert.ElementsMatch(t, []string{"spot.confirmed 2", "review.needed 2", "spot.removed 2", "review.needed 3", "spot.published 3", "spot.removed 3"}, d.heard(all))

	inside := d.report(JSON{"category": "murder"})
	d.report(JSON{"category": "murder", "lat": 2})
	assert.Equal(t, []string{fmt.Sprint("spot.published ", inside)}, d.heard(narrow))
	for range 20 {
		d.report(nil)
	}
	assert.Contains(t, d.heard(all), "surge.started 1")
}

func TestARetryKeepsItsIdAndLosesErasedText(t *testing.T) {
	t.Parallel()
	d := open(t, allowLoopback)
	elsewhere, erased := newStandIn(t, nil), make(chan bool)
	flaky := newStandIn(t, func(n int64, w http.ResponseWriter, r *http.Request) {
		switch n {
		case 1:
			<-erased
			w.WriteHeader(http.StatusInternalServerError)
		case 2:
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		case 3:
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		}
	})
	d.hook(flaky, JSON{"events": []string{"spot.published"}})
	id := d.report(JSON{"title": "Okello robs here"})
	first := flaky.next()
	d.erase(id).Expect(http.StatusNoContent)
	close(erased)

	retry := flaky.next() // it comes by itself
	d.settle(true)
	assert.Contains(t, string(first.body), "Okello")
	assert.NotContains(t, string(retry.body), "Okello")
	assert.Equal(t, first.Header.Get("webhook-id"), retry.Header.Get("webhook-id"))
	assert.Empty(t, elsewhere.calls)
	assert.Equal(t, []string{"delivered", "throttled", "rejected", "rejected"}, column[string](d.admin.Get("/api/admin/webhooks"), "webhooks.0.deliveries", "outcome"))
}

func TestAReceiverThatIsGoneIsSwitchedOff(t *testing.T) {
	t.Parallel()
	d := open(t, allowLoopback)
	gone := newStandIn(t, func(_ int64, w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) })
	path, _ := d.hook(gone, nil)
	assert.Equal(t, "gone", d.admin.Post(path+"/test", nil).Text("delivery.outcome"))
	d.report(nil)
	assert.Equal(t, []string{"test 0"}, d.heard(gone))
	listed := d.admin.Get("/api/admin/webhooks")
	assert.Equal(t, []any{false, nil}, []any{listed.Value("webhooks.0.enabled"), listed.Value("webhooks.0.secret")})

	d.admin.Do(http.MethodPatch, path, JSON{"enabled": true}).Expect(http.StatusNoContent)
	d.report(nil)
	assert.Len(t, d.heard(gone), 1)
	d.admin.Do(http.MethodDelete, path, nil).Expect(http.StatusNoContent)
	d.admin.Do(http.MethodDelete, path, nil).Expect(http.StatusNotFound)
}

func TestAReceiverThatHangsTakesOnlyAFewWorkers(t *testing.T) {
	t.Parallel()
	d := open(t, allowLoopback)
	var waiting, most atomic.Int64
	hung, healthy := newStandIn(t, func(_ int64, _ http.ResponseWriter, r *http.Request) {
		most.Store(max(most.Load(), waiting.Add(1)))
		<-r.Context().Done()
		waiting.Add(-1)
	}), newStandIn(t, nil)
	d.hook(hung, JSON{"events": []string{"spot.removed"}})
	d.hook(healthy, JSON{"events": []string{"spot.published"}})
	d.admin.Post("/api/admin/bulk", JSON{"ids": d.Seed(make([]spot.Spot, 300)...), "action": "reject"}).Expect(http.StatusOK)
	hung.next()

	id := d.report(nil)
	assert.Equal(t, id, healthy.next().event().Data.ID)
	assert.LessOrEqual(t, most.Load(), int64(16), "8 at a time, and as many that are just being given up")
}

func TestAWebhookCannotReachThisMachine(t *testing.T) {
	t.Parallel()
	d := open(t, allowLoopback)
	receiver := newStandIn(t, nil)
	path, _ := d.hook(receiver, nil)
	guarded := d.admin.On(d.Replica("WEBHOOK_ALLOW="))
	for _, url := range []string{receiver.URL, "http://localhost/", "http://[::1]/", "http://[::ffff:127.0.0.1]/", "http://2130706433/", "http://127.1/", "ftp://localhost"} {
		refusal := guarded.Post("/api/admin/webhooks", JSON{"url": url, "events": spot.Events}).Expect(http.StatusBadRequest)
		assert.Equal(t, "url", refusal.Text("issues.0.path.0"), url)
	}
	assert.Equal(t, "blocked", guarded.Post(path+"/test", nil).Text("delivery.outcome"), "it is checked again when it is dialled")
	assert.Empty(t, receiver.calls)
}

func TestAddingAWebhookTwiceMakesOne(t *testing.T) {
	t.Parallel()
	d := open(t, allowLoopback)
	receiver, replicas := newStandIn(t, nil), []*apitest.Server{d.Server, d.Replica()}
	var (
		taps    sync.WaitGroup
		replies [4]apitest.Reply
	)
	for i := range replies {
		taps.Go(func() {
			replies[i] = d.admin.On(replicas[i%2]).Post("/api/admin/webhooks", JSON{"url": receiver.URL, "events": spot.Events})
		})
	}
	taps.Wait()
	for _, reply := range replies {
		assert.JSONEq(t, string(replies[0].Body), string(reply.Expect(http.StatusCreated).Body))
	}
	assert.Equal(t, []string{"webhook_added", "account_added"}, column[string](d.admin.Get("/api/admin/log"), "entries", "action"))

	d.hook(receiver, JSON{"categories": []string{"murder"}})
	d.Advance(11 * time.Minute)
	_, secret := d.hook(receiver, nil)
	assert.NotEqual(t, replies[0].Text("webhook.secret"), secret, "an old secret is never shown again")
	assert.Len(t, d.admin.Get("/api/admin/webhooks").List("webhooks"), 3)
}
