package e2e

import "testing"

// TestMapPage covers what needs a moderator, or a server with no geocoder or router.
func TestMapPage(t *testing.T) {
	server := serveForBrowser(t, adminEnv...)
	for _, subject := range []string{"form", "mine", "votes", "browsing", "old-phones"} {
		t.Run(subject, func(t *testing.T) {
			t.Parallel() // They spend much of their time waiting.
			browse(t, server, subject+".test.js")
		})
	}
}
