// Package e2e tests the built binary together with programs that a fresh machine lacks: Chromium, Caddy, Valhalla
// and Node. Tests named TestRealData… also read public data sets, from the folder that E2E_OUTSIDE names.
package e2e

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/internal/launch"
)

var binary launch.Binary

func TestMain(m *testing.M) {
	// A browser test spends about half of its time waiting. The command line can still overrule this.
	_ = flag.Set("test.parallel", strconv.Itoa(2*runtime.GOMAXPROCS(0))) // It is a number.
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) error {
	dir, err := os.MkdirTemp("", "spotwatch-e2e-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if binary, err = launch.Build(dir); err != nil {
		return err
	}
	m.Run()
	return nil
}

// serve starts a server for the length of the test, on a new embedded database unless env names another.
func serve(t *testing.T, env ...string) *launch.Process {
	t.Helper()
	server, err := binary.Serve(append([]string{"DATA_DIR=" + t.TempDir()}, env...)...)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, server.Stop()) })
	return server
}

// outside returns the path of a file under E2E_OUTSIDE, such as "data/monaco.osm.pbf".
func outside(t *testing.T, name string) string {
	t.Helper()
	require.Regexp(t, "^TestRealData", t.Name(), "a CI without the data leaves such tests out by this name")
	path, err := filepath.Abs(filepath.Join(os.Getenv("E2E_OUTSIDE"), name))
	require.NoError(t, err)
	require.FileExists(t, path, "set E2E_OUTSIDE to a folder that holds %s", name)
	return path
}

func freeAddress(t *testing.T) string {
	t.Helper()
	address, err := launch.FreeAddress()
	require.NoError(t, err)
	return address
}
