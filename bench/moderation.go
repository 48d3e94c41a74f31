package main

import (
	"encoding/json"
	"fmt"
)

const signIn = `{"email": "admin@example.org", "password": "a long password"}`

var firstAdmin = []string{"ADMIN_EMAIL=admin@example.org", "ADMIN_PASSWORD=a long password"}

// authorization signs in, and returns the header line that says so.
func authorization(server string) string {
	var session struct{ Token string }
	check(json.Unmarshal(fetch(server, post("/api/auth/login", signIn)), &session))
	return "Authorization: Bearer " + session.Token
}

// moderationSuite times each queue and log page on a large database, and on a tenth of it.
func moderationSuite(h *harness) {
	paths := []string{
		"spots?queue=pending", "spots?queue=flagged", "spots?queue=disputed", "spots?queue=all",
		"spots?q=junction", "spots?q=kalerwe", "log", "log?spot_id=77", "log?moderator_id=3", "overview",
	}
	candidates := make([]candidate, 2*len(paths))
	for i, size := range []int{10_000, 100_000} {
		database := h.database(inventedSpots(size))
		execute(database, `
			UPDATE spots SET moderation = 'pending', hold = 'approval_required' WHERE id % 50 = 0;
			UPDATE spots SET flagged = true WHERE id % 50 = 1;
			INSERT INTO flags (spot_id, flagger_hash, network_hash, reason, note, created_at)
			SELECT id, sha256(int8send(id)), sha256(int8send(id)), 'inaccurate', 'There are lights now.', now() FROM spots WHERE flagged;
			INSERT INTO moderation_log (at, action, moderator_id, moderator_email, spot_id, before, after)
			SELECT now(), 'approve', 1 + turn % 5, 'moderator@example.org', id, '{"moderation": "pending"}', '{"moderation": "approved"}'
			FROM generate_series(1, 10) AS turn, spots;
			INSERT INTO moderation_log_texts (entry_id, spot_id, note) SELECT id, spot_id, 'Checked.' FROM moderation_log WHERE id % 10 = 0;
			SELECT publish_changes(10000000)`, "VACUUM ANALYZE", "CHECKPOINT")
		server := h.serve(database, firstAdmin...).URL
		header := authorization(server)
		took := timed(func() { fetch(server, request{path: "/api/admin/spots?q=first", header: header}) })
		fmt.Printf("\nThe first search of %d imported spots, which indexes them, takes %s.\n", size, millis(took))
		for j, path := range paths {
			requests := []request{{path: "/api/admin/" + path, header: header}}
			candidates[2*j+i] = h.candidate(fmt.Sprintf("%s, %d spots", path, size), load{url: server, requests: requests, connections: 1})
		}
	}
	times := compare("One moderator; 10 log entries a spot", candidates...)
	for j, path := range paths {
		atMost(path+", time against a tenth", times[2*j+1].median.Seconds()/times[2*j].median.Seconds(), 2)
	}
}
