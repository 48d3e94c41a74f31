package main

import (
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"time"

	"spotwatch/db"
	"spotwatch/internal/alert"
	"spotwatch/internal/spot"
)

// alertsSuite times a webhook beside a receiver that hangs, the search for watches, and a burst of pushes.
func alertsSuite(h *harness) {
	const watches, burst = 100_000, 10_000
	arrivals := make(chan time.Time, burst)
	healthy := h.receiver(func(*http.Request) { arrivals <- time.Now() })
	hanging := h.receiver(func(r *http.Request) { <-r.Context().Done() })
	pushService := h.receiver(func(*http.Request) {
		time.Sleep(100 * time.Millisecond) // as if it were on another continent
		arrivals <- time.Now()
	})
	spots := inventedSpots(watches)
	database := h.database(nil)
	server := h.serve(database, "WEBHOOK_ALLOW=127.0.0.1", "PUSH_CONTACT=bench@example.org", "PUSH_HOSTS=127.0.0.1")
	reports := 0
	report := func(r spot.Report) (sent time.Time) {
		reports++
		sent = time.Now()
		fetch(server.URL, post("/api/spots", string(must(json.Marshal(r)))).from(reports))
		return sent
	}

	execute(database, fmt.Sprintf(`
		INSERT INTO webhooks (url, secret, events, language, enabled, created_at)
		SELECT unnest(ARRAY['%s', '%s']), '%s', '{spot.published}', 'en', true, now()`, hanging, healthy, alert.NewSecret()))
	delays := make([]time.Duration, 100)
	for i := range delays {
		sent := report(spots[i].Report)
		delays[i] = (<-arrivals).Sub(sent)
	}
	atMost("seconds from a report to a healthy receiver", median(delays, time.Duration.Seconds), 2)
	execute(database, `DELETE FROM webhooks`)

	addWatches(database, pushService, spots, false)
	store := must(db.Open(background, database))
	defer store.Close()
	var found int
	lookups := make([]time.Duration, 200)
	for i := range lookups {
		lookups[i] = timed(func() {
			found += len(must(store.WatchersOf(background, &spot.Record{Spot: spots[i], Corroborated: true})))
		})
	}
	printRatio("watches that a spot has, on average", float64(found)/float64(len(lookups)))
	atMost("milliseconds to find them among 100000", median(lookups, time.Duration.Seconds)*1000, 10)

	crowd := make([]spot.Spot, burst)
	for i := range crowd {
		crowd[i] = spots[0]
	}
	addWatches(database, pushService+"/crowd", crowd, true)
	sent, last := report(spots[0].Report), time.Time{}
	for range burst {
		last = <-arrivals
	}
	atMost("seconds for 10000 pushes", last.Sub(sent).Seconds(), 60)
}

// receiver answers 200 after handle returns.
func (h *harness) receiver(handle func(*http.Request)) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		handle(r)
	}))
	h.cleanups = append(h.cleanups, server.Close)
	return server.URL
}

// addWatches stores a watch of nine cells around each spot.
func addWatches(database, endpoint string, around []spot.Spot, loneReports bool) {
	cells := make([]alert.Cell, len(around))
	for i := range around {
		cells[i] = alert.CellOf(around[i].Point())
	}
	row := alert.CellOf(around[0].Point().Offset(1112, 0)) - cells[0]
	encode := base64.RawURLEncoding.EncodeToString
	execute(database, fmt.Sprintf(`
		INSERT INTO watches (token_hash, endpoint, p256dh, auth, language, cells, min_severity, lone_reports, visited_on)
		SELECT '', '%s/' || n, '%s', '%s', 'en', ARRAY(SELECT cell::integer + y * %d + x FROM generate_series(-1, 1) x, generate_series(-1, 1) y), 1, %t, now()
		FROM json_array_elements_text('%s') WITH ORDINALITY AS sent (cell, n)`,
		endpoint, encode(must(ecdh.P256().GenerateKey(rand.Reader)).PublicKey().Bytes()), encode(make([]byte, 16)), row, loneReports, must(json.Marshal(cells))),
		`VACUUM ANALYZE watches`)
}
