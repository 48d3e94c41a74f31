package e2e

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/internal/launch"
)

// adminEnv makes the account that asAdmin in browser/harness.js signs in with.
var adminEnv = []string{"ADMIN_EMAIL=admin@example.org", "ADMIN_PASSWORD=a long password"}

// serveForBrowser starts a server whose base map is a local stand-in, and which believes the address that each
// browser says it has.
func serveForBrowser(t *testing.T, env ...string) *launch.Process {
	t.Helper()
	return serve(t, append([]string{"BASEMAP_URL=" + serveBasemap(t), "TRUSTED_PROXIES=127.0.0.1"}, env...)...)
}

// serveAfter runs commands on a new database, and then serves it for a browser.
func serveAfter(t *testing.T, env []string, commands ...[]string) *launch.Process {
	t.Helper()
	env = append(env, "DATA_DIR="+t.TempDir())
	for _, args := range commands {
		output, err := binary.Command(env, args...).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
	return serveForBrowser(t, env...)
}

// writeFile returns the path of a new file.
func writeFile(t *testing.T, name string, contents []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, contents, 0o600))
	return path
}

// browse runs a file of tests from browser/ against the server. ONLY=words picks the tests that have those words in
// their name, and SCREENSHOTS=folder keeps pictures.
func browse(t *testing.T, server *launch.Process, file string, env ...string) {
	t.Helper()
	browser := useBrowser(t, cmp.Or(os.Getenv("E2E_BROWSER"), "chromium"))
	node(t, append([]string{"SPOTWATCH_URL=" + server.URL, browser}, env...), "--test-reporter=spec", filepath.Join("browser", file))
}

// useBrowser returns the setting with which browse runs that program.
func useBrowser(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	require.NoError(t, err)
	return "CHROMIUM=" + path
}

// node runs Node, and fails the test unless it ends well.
func node(t *testing.T, env []string, args ...string) {
	t.Helper()
	require.DirExists(t, filepath.Join("node_modules", "playwright-core"), "run `npm ci` in e2e/")
	cmd := exec.CommandContext(t.Context(), "node", args...)
	cmd.Env = append(os.Environ(), env...)
	launch.EndWithParent(cmd)
	output, err := cmd.CombinedOutput()
	t.Logf("%s", output)
	require.NoError(t, err)
}
