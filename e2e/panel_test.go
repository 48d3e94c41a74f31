package e2e

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPanel(t *testing.T) {
	for _, subject := range []string{"panel", "panel-mistakes", "panel-layout"} {
		t.Run(subject, func(t *testing.T) {
			t.Parallel() // They spend much of their time waiting.
			browse(t, serveForBrowser(t, "ADMIN_EMAIL=admin@example.org", "ADMIN_PASSWORD=a long password"), subject+".test.js")
		})
	}
}

func TestPanelOnAFirstStart(t *testing.T) {
	server := serveForBrowser(t, "TRUSTED_PROXIES=", "RATE_LIMITS=login=100/hour")
	link := regexp.MustCompile(`/admin#\S+`)
	require.NoError(t, server.Await(func() bool { return link.MatchString(server.Output()) }))
	browse(t, server, "panel-setup.test.js", "SETUP_LINK="+link.FindString(server.Output()))
}
