package e2e

import "testing"

func TestTypeScriptClient(t *testing.T) {
	node(t, nil, "node_modules/.bin/openapi-typescript", "../openapi.yaml", "--output", "types/openapi.d.ts")
	node(t, nil, "node_modules/.bin/tsc", "--project", "client")

	server := serve(t, "RATE_LIMITS=search=1/sec")
	node(t, []string{"SPOTWATCH_URL=" + server.URL}, "--test-reporter=spec", "client/build/spotwatch.test.js")
}
