package localpg

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	embedded "github.com/fergusstrange/embedded-postgres/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const target = "x86_64-unknown-linux-gnu"

var allPrograms = append(clientPrograms, serverPrograms...)

// machine stands in for a computer with no Postgres, and for the host that it downloads one from.
type machine struct {
	t         *testing.T
	dir       string
	account   account
	downloads atomic.Int32
}

func newMachine(t *testing.T, host http.HandlerFunc) *machine {
	dir, erase, err := TempDir()
	require.NoError(t, err)
	require.NoError(t, os.Chmod(dir, 0o755))
	m := &machine{t: t, dir: dir}
	m.account, err = accountFor()
	require.NoError(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.downloads.Add(1)
		host(w, r)
	}))

	realPatterns, realProvider := installPatterns, provider
	t.Cleanup(func() {
		installPatterns, provider = realPatterns, realProvider
		server.Close()
		require.NoError(t, erase())
	})
	installPatterns = nil
	provider.CacheDir, provider.BaseURL, provider.Target = filepath.Join(dir, "cache"), server.URL, target
	t.Setenv("PATH", "")
	return m
}

func printsVersion(major int) string { return fmt.Sprintf("echo 'postgres (PostgreSQL) %d.1'", major) }

func (m *machine) writePrograms(dir string, mode os.FileMode, script string, names []string) {
	require.NoError(m.t, os.MkdirAll(dir, mode))
	for _, name := range names {
		require.NoError(m.t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), mode))
	}
}

// install puts programs on PATH, and returns their folder.
func (m *machine) install(major int, names ...string) string {
	dir, err := filepath.EvalSymlinks(m.dir)
	require.NoError(m.t, err)
	dir = filepath.Join(dir, fmt.Sprint(major))
	m.writePrograms(dir, 0o755, printsVersion(major), names)
	require.NoError(m.t, exec.Command("/bin/chmod", "-R", "a+rX", dir).Run())
	m.t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	return dir
}

// pinnedChecksums is read before any test empties PATH.
var pinnedChecksums, errPinned = func() (pins map[string]struct{ SHA256 string }, err error) {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/fergusstrange/embedded-postgres/v2").Output()
	if err != nil {
		return nil, err
	}
	manifest, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), "internal/binaries/manifest.json"))
	if err != nil {
		return nil, err
	}
	return pins, json.Unmarshal(manifest, &pins)
}()

// cache leaves a release as a download under umask 077 does. No stand-in could serve it, since its checksum is pinned.
func (m *machine) cache(version embedded.PostgresVersion, script string) string {
	require.NoError(m.t, errPinned)
	name := fmt.Sprintf("postgresql-%s-%s", version, target)
	checksum := pinnedChecksums[name+".tar.gz"].SHA256
	entry := filepath.Join(provider.CacheDir, name+"-"+checksum[:16])
	dir := filepath.Join(entry, name, "bin")
	m.writePrograms(dir, 0o700, script, allPrograms)
	require.NoError(m.t, os.WriteFile(filepath.Join(entry, ".complete"), []byte(checksum), 0o600))
	return dir
}

func TestAClientPackageIsNotTakenForAServer(t *testing.T) {
	m := newMachine(t, http.NotFound)
	server := m.install(15, allPrograms...)
	libpq := m.install(18, "initdb", "pg_dump", "pg_restore", "psql")

	dir, err := newestServerTools(t.Context(), m.account)
	require.NoError(t, err)
	assert.Equal(t, server, dir)
	dir, err = ClientTools(t.Context(), 17)
	require.NoError(t, err)
	assert.Equal(t, libpq, dir)
}

func TestClientToolsComeFromADownloadWhenThoseInstalledAreTooOld(t *testing.T) {
	m := newMachine(t, http.NotFound)
	old, cached := m.install(15, allPrograms...), m.cache(embedded.V18, printsVersion(18))
	for major, want := range map[int]string{14: old, 15: old, 16: cached, 18: cached} {
		dir, err := ClientTools(t.Context(), major)
		require.NoError(t, err)
		assert.Equal(t, want, dir, major)
	}
	assert.Zero(t, m.downloads.Load())
}

func TestTheAccountCanRunADownloadMadeUnderAStrictUmask(t *testing.T) {
	m := newMachine(t, http.NotFound)
	m.cache(embedded.V17, printsVersion(17))
	dir, err := newestServerTools(t.Context(), m.account)
	require.NoError(t, err)
	assert.NoError(t, m.account.command(t.Context(), filepath.Join(dir, "initdb")).Run())
}

func TestADownloadThatCannotRunSaysWhatToDo(t *testing.T) {
	m := newMachine(t, http.NotFound)
	m.cache(embedded.V17, "echo version GLIBC_2.36 not found >&2; exit 1")
	_, err := newestServerTools(t.Context(), m.account)
	for _, want := range []string{"needs glibc 2.36", "GLIBC_2.36 not found", "apt install postgresql-17"} {
		assert.ErrorContains(t, err, want)
	}
	assert.Zero(t, m.downloads.Load(), "fetching it again would not help")
}

func TestDataWhoseProgramsAreGoneHasAWayOut(t *testing.T) {
	m := newMachine(t, http.NotFound)
	m.install(17, allPrograms...)
	_, err := serverToolsFor(t.Context(), m.account, 14)
	for _, want := range []string{"data is intact", "apt.postgresql.org.sh", "postgresql=14"} {
		assert.ErrorContains(t, err, want)
	}

	want := m.install(14, allPrograms...)
	dir, err := serverToolsFor(t.Context(), m.account, 14)
	require.NoError(t, err)
	assert.Equal(t, want, dir)
}

func TestOnlySilenceEndsADownload(t *testing.T) {
	assert.Zero(t, provider.Client.Timeout, "a slow link may take any time")

	m := newMachine(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte("the start of a release"))
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	provider.Client = downloadClient(50 * time.Millisecond)
	_, err := newestServerTools(t.Context(), m.account)
	assert.ErrorContains(t, err, "timeout")
	assert.ErrorContains(t, err, "apt install postgresql-17")
}

func TestADownloadWithTheWrongChecksumIsRefused(t *testing.T) {
	m := newMachine(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("a hotel's sign-in page")) })
	_, err := ClientTools(t.Context(), 14)
	assert.ErrorContains(t, err, "SHA-256 mismatch")
	assert.Positive(t, m.downloads.Load())
}
