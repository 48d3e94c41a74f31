package e2e

import "testing"

func TestAlarmRule(t *testing.T) {
	node(t, nil, "--test-reporter=spec", "browser/warn-alarms.test.js")
}

func TestWarnings(t *testing.T) {
	browse(t, serveForBrowser(t), "warn.test.js")
}
