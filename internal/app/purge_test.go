package app_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/internal/apitest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// The rows of docs/privacy.md: what finds each record, and how many days it is kept.
var records = []struct {
	from string
	days int
}{
	{"setup_links", 1},
	{"turns", 0},
	{"source_holds", 2},
	{"webhook_deliveries", 7},
	{"sessions", 14},
	{"surges", 90},
	{"watches", 180},
	{"watches WHERE pushed_at <> '{}'", 0},
	{"idempotency_keys", 30},
	{"place_cache", 90},
	{"spots WHERE reporter_hash IS NOT NULL OR network_hash IS NOT NULL", 90},
	{"votes WHERE value = 1", 90}, // the reporters' own
	{"flags WHERE closed_at IS NOT NULL AND (flagger_hash IS NOT NULL OR network_hash IS NOT NULL)", 90},
	{"spots WHERE moderation = 'rejected'", 90},
	{"moderation_log_texts WHERE note = 'names a neighbour'", 90},
	{"changes WHERE spot_id = 2", 91},
}

func TestEveryPurgeHappensOnTime(t *testing.T) {
	s := apitest.Start(t, "ADMIN_EMAIL=amina@example.org", "ADMIN_PASSWORD=a long password")
	conn := s.SQL()
	count := func(from string) (rows int) {
		assert.NoError(t, conn.QueryRow(t.Context(), "SELECT count(*) FROM "+from).Scan(&rows))
		return rows
	}

	kept := s.Visitor().With("Idempotency-Key", "0123456789abcdef").Report(nil)
	rejected := s.Visitor().Report(nil)
	s.Visitor().Report(nil) // to be merged
	token := s.Visitor().Post("/api/auth/login", apitest.JSON{"email": "amina@example.org", "password": "a long password"}).Text("token")
	admin := s.Visitor().With("Authorization", "Bearer "+token)
	s.Visitor().Vote(kept.ID, -1).Expect(http.StatusOK)
	s.Visitor().Flag(kept.ID).Expect(http.StatusOK)
	admin.Post("/api/admin/spots/1/moderate", apitest.JSON{"action": "dismiss_flags"}).Expect(http.StatusOK)
	s.Visitor().Flag(kept.ID).Expect(http.StatusOK)
	admin.Post("/api/admin/spots/2/moderate", apitest.JSON{"action": "reject", "note": "names a neighbour"}).Expect(http.StatusOK)
	s.Visitor().Get(rejected.Path("")).Expect(http.StatusNotFound)
	admin.Post("/api/admin/spots/3/merge", apitest.JSON{"into": kept.ID}).Expect(http.StatusOK)
	_, err := conn.Exec(t.Context(), `
		INSERT INTO surges (kind, started_at, ends_at) VALUES ('votes', now(), now());
		INSERT INTO webhooks (url, secret, events, language, enabled, created_at) VALUES ('', '', '{}', 'en', false, now());
		INSERT INTO webhook_deliveries (webhook_id, at, event, outcome, status) VALUES (1, now(), 'test', 'delivered', 200);
		INSERT INTO watches (token_hash, endpoint, p256dh, auth, language, cells, min_severity, lone_reports, visited_on, pushed_at)
		VALUES ('', '', '', '', 'en', '{}', 1, false, now() AT TIME ZONE 'UTC', ARRAY[now()]);
		INSERT INTO setup_links VALUES ('a', now() + interval '1 day');
		INSERT INTO turns VALUES ('a', now() - interval '1 hour');
		INSERT INTO source_holds VALUES ('a', now() + interval '2 days', 1);
		INSERT INTO place_cache SELECT int4send(n), 'a', now() FROM generate_series(1, 1200) AS n`) // several steps' worth
	require.NoError(t, err)

	started := time.Now()
	for _, day := range []float64{0.5, 1.5, 2.5, 6.5, 7.5, 13.5, 14.5, 29.5, 30.5, 89.5, 90.5, 91.5, 179.5, 181.5} {
		s.Advance(started.Add(time.Duration(day * float64(24*time.Hour))).Sub(s.Now()))
		replica := s.Replica() // purges as it starts
		require.EventuallyWithT(t, func(t *assert.CollectT) {
			for _, record := range records {
				assert.Equal(t, day < float64(record.days), count(record.from) > 0, "is there a row in %s on day %v?", record.from, day)
			}
		}, time.Minute, 10*time.Millisecond)
		replica.Stop()
		require.NotContains(t, replica.Logs(), "purge failed")
		// Turns are purged last, so the end of this one marks the end of the next round.
		_, err = conn.Exec(t.Context(), `INSERT INTO turns VALUES ('a', now() - interval '1 hour')`)
		require.NoError(t, err)
	}

	require.Equal(t, 1, count("flags WHERE closed_at IS NULL AND flagger_hash IS NOT NULL"), "an open flag keeps its hashes")
	after := s.Visitor().Vote(kept.ID, 1).Expect(http.StatusOK)
	require.Equal(t, []int64{3, 1}, []int64{after.Int("spot.confirmations"), after.Int("spot.denials")}, "totals outlast the purge")
}
