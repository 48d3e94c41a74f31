package cli_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/db/localpg"
	"spotwatch/internal/launch"
)

const (
	firstSalt  = "HASH_SALT=the first salt, which is long enough"
	secondSalt = "HASH_SALT=the second salt, which is long enough"
	report     = `{"title":"Dark junction","lat":0.3476,"lng":32.5825,"category":"robbery","severity":3,"time_of_day":"night"}`
)

var binary launch.Binary

func TestMain(m *testing.M) {
	dir, erase, err := localpg.TempDir()
	if err == nil {
		binary, err = launch.Build(dir)
	}
	if err == nil {
		err = os.Chmod(dir, 0o755) // for the test that runs it as another user
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer erase() //nolint:errcheck // only keeps it from the garbage collector: the exit in dbtest.Main erases the folder
	dbtest.Main(m)
}

// site is an operator's shell: some settings, and a folder with no source in it.
type site struct {
	t   *testing.T
	env []string
	dir string // DATA_DIR, for an embedded site
	url string // DATABASE_URL, for an external one
}

func embedded(t *testing.T) site {
	dir, erase, err := localpg.TempDir() // stops a Postgres that a failed test leaves
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, erase()) })
	return site{t: t, dir: dir, env: []string{"DATA_DIR=" + dir}}
}

func external(t *testing.T) site {
	url := dbtest.Empty(t)
	return site{t: t, url: url, env: []string{"DATABASE_URL=" + url, firstSalt}}
}

func (s site) with(settings ...string) site {
	s.env = slices.Concat(s.env, settings)
	return s
}

func (s site) command(args ...string) *exec.Cmd {
	cmd := binary.Command(s.env, args...)
	cmd.Dir = "/"
	return cmd
}

// run requires success, and returns standard output.
func (s site) run(args ...string) string {
	s.t.Helper()
	return s.feed("", args...)
}

// feed is run with standard input.
func (s site) feed(input string, args ...string) string {
	s.t.Helper()
	var complaints strings.Builder
	cmd := s.command(args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &complaints
	output, err := cmd.Output()
	require.NoError(s.t, err, "%v: %s", args, &complaints)
	return string(output)
}

// fails requires exit status 1, and returns all that was printed.
func (s site) fails(args ...string) string {
	s.t.Helper()
	process, err := launch.Start(s.command(args...))
	require.NoError(s.t, err)
	require.ErrorContains(s.t, process.Wait(), "exit status 1:", "%v: %s", args, process.Output())
	return process.Output()
}

func (s site) serve(args ...string) server {
	s.t.Helper()
	return start(s.t, s.command(args...))
}

func (s site) file(content string) string {
	s.t.Helper()
	path := filepath.Join(s.t.TempDir(), "file")
	require.NoError(s.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// postgres returns the process id of the embedded Postgres, or "" after a clean stop.
func (s site) postgres() string {
	text, _ := os.ReadFile(filepath.Join(s.dir, "postgres", "postmaster.pid"))
	pid, _, _ := strings.Cut(string(text), "\n")
	return pid
}

type server struct {
	*launch.Process
	t *testing.T
}

func start(t *testing.T, cmd *exec.Cmd) server {
	t.Helper()
	process, err := launch.Serve(cmd)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, process.Stop()) })
	return server{process, t}
}

// send makes a request as the visitor with that name: a POST if there is a body. It decodes the reply into any target.
func (s server) send(visitor, path, body string, target any) (status int) {
	s.t.Helper()
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequest(method, s.URL+path, strings.NewReader(body))
	require.NoError(s.t, err)
	request.Header.Set("User-Agent", visitor)
	request.Close = true
	reply, err := http.DefaultClient.Do(request)
	require.NoError(s.t, err)
	defer reply.Body.Close()
	content, err := io.ReadAll(reply.Body)
	require.NoError(s.t, err)
	require.NoError(s.t, json.Unmarshal(content, cmp.Or(target, any(new(any)))))
	return reply.StatusCode
}

func (s server) report(visitor string) int { return s.send(visitor, "/api/spots", report, nil) }

// confirm votes for the first spot.
func (s server) confirm(visitor string) int {
	return s.send(visitor, "/api/spots/1/vote", `{"value":1}`, nil)
}

func (s server) votes(visitor string) map[string]int {
	var me struct{ Votes map[string]int }
	require.Equal(s.t, http.StatusOK, s.send(visitor, "/api/me", "", &me))
	return me.Votes
}

func (s server) signInAmina(password string) int {
	return s.send("moderator", "/api/auth/login", fmt.Sprintf(`{"email":"amina@example.org","password":%q}`, password), nil)
}

type listed struct {
	ID, Confirmations int
	Title             string
}

// spots asks as a new visitor each time, so that polling meets no limit.
func (s server) spots() []listed {
	var list struct{ Spots []listed }
	require.Equal(s.t, http.StatusOK, s.send(time.Now().String(), "/api/spots", "", &list))
	return list.Spots
}

// await polls while the server runs.
func (s server) await(condition func() bool) {
	s.t.Helper()
	require.NoError(s.t, s.Await(func() bool { time.Sleep(20 * time.Millisecond); return condition() }))
}

// awaitList waits for the map, which a write does only for a second.
func (s server) awaitList(want ...listed) {
	s.t.Helper()
	s.await(func() bool { return slices.Equal(want, s.spots()) })
}

func (s server) awaitSpots(count int) {
	s.t.Helper()
	s.await(func() bool { return len(s.spots()) == count })
}
