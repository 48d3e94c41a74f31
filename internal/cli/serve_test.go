package cli_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
)

func TestEmbeddedDatabaseOutlivesEveryKindOfStop(t *testing.T) {
	t.Parallel()
	home := embedded(t)
	first := home.serve()
	for _, want := range []string{first.URL + "/admin", first.URL + "/docs", home.dir, "spotwatch roads load"} {
		require.Contains(t, first.Output(), want)
	}
	require.Equal(t, http.StatusCreated, first.report("amina"))

	require.Contains(t, home.fails(), "another Spotwatch server is already running")
	require.Len(t, first.spots(), 1)

	require.NotEmpty(t, home.postgres())
	require.NoError(t, syscall.Kill(first.PID, syscall.SIGINT))
	require.NoError(t, first.Wait())
	require.Empty(t, home.postgres(), "Ctrl-C stops Postgres too")

	second := home.serve()
	require.Equal(t, map[string]int{"1": 1}, second.votes("amina"), "the salt is kept too")
	require.Equal(t, http.StatusCreated, second.report("amina"))
	second.Kill()

	third := home.serve()
	require.Equal(t, http.StatusCreated, third.report("amina"))
	killPostgres(t, home)
	third.await(func() bool { return strings.Contains(third.Output(), "was started again") })
	third.await(func() bool { return third.send("probe", "/api/health", "", nil) == http.StatusOK })
	third.Kill()
	killPostgres(t, home)

	fourth := home.serve()
	require.Len(t, fourth.spots(), 3)
	require.NoError(t, fourth.Stop())
	require.Empty(t, home.postgres())
}

func killPostgres(t *testing.T, home site) {
	t.Helper()
	pid, err := strconv.Atoi(home.postgres())
	require.NoError(t, err)
	dbtest.Signal(dbtest.Suspend(t, pid), syscall.SIGKILL)
}

// Under root the other tests cover root, and this one an ordinary user.
func TestOrdinaryUserGetsTheDefaultFolder(t *testing.T) {
	t.Parallel()
	home := embedded(t)
	cmd := home.with("DATA_DIR=", "XDG_DATA_HOME="+home.dir).command()
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		require.NoError(t, err)
		id, err := strconv.Atoi(nobody.Uid)
		require.NoError(t, err)
		require.NoError(t, os.Chown(home.dir, id, id))
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(id), Gid: uint32(id)}
	}
	require.Equal(t, http.StatusCreated, start(t, cmd).report("amina"))

	info, err := os.Stat(filepath.Join(home.dir, "spotwatch", "salt"))
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode())
}

func TestDemoLeavesRealDataAlone(t *testing.T) {
	t.Parallel()
	production := external(t)
	demo := production.serve("serve", "--demo")
	spots := demo.spots()
	require.NotEmpty(t, spots)
	for _, s := range spots {
		require.Contains(t, s.Title, "(demo)")
	}
	require.Equal(t, http.StatusCreated, demo.report("amina"))
	require.Contains(t, production.fails("backup", "-"), "holds no Spotwatch data")
}

func TestBadStartsNameTheSetting(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()
	newer := dbtest.New(t)
	_, err = dbtest.Connect(t, newer).Exec(t.Context(), "UPDATE schema_migrations SET version = 999")
	require.NoError(t, err)

	base := external(t)
	for setting, want := range map[string]string{
		"ADDR=" + taken.Addr().String():                            "ADDR: .*already in use",
		"METRICS_ADDR=" + taken.Addr().String():                    "METRICS_ADDR: .*already in use",
		"RATE_LIMITS=reprot=1/hour":                                "RATE_LIMITS: .*reprot",
		"HASH_SALT=":                                               "HASH_SALT: .*openssl rand",
		"DATABASE_URL=" + newer:                                    "DATABASE_URL: .*newer release",
		"DATABASE_URL=postgres://u:hunter2@/d?host=" + t.TempDir(): "DATABASE_URL: connect",
	} {
		output := base.with(setting).fails()
		require.Regexp(t, want, output)
		require.NotContains(t, output, "hunter2")
	}
	require.Regexp(t, "DATA_DIR .*not a directory", base.with("DATABASE_URL=", "DATA_DIR="+base.file("")).fails())
}

func TestHugeHeaderIsRefused(t *testing.T) {
	t.Parallel()
	request, err := http.NewRequest(http.MethodGet, external(t).serve().URL+"/api/stats", nil)
	require.NoError(t, err)
	request.Header.Set("User-Agent", strings.Repeat("a", 24<<10))
	reply, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer reply.Body.Close()
	require.Equal(t, http.StatusRequestHeaderFieldsTooLarge, reply.StatusCode)
}

// begin sends the start of a request.
func (s server) begin(text string) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	require.NoError(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	_, err = io.WriteString(conn, text)
	require.NoError(s.t, err)
	return conn
}

func TestStalledClientIsDropped(t *testing.T) {
	conn := external(t).serve().begin("GET /api/stats HTTP/1.1\r\n")
	t.Parallel() // only now, so that the server's timeout passes while other tests run
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	_, err := io.ReadAll(conn)
	require.NoError(t, err)
}

func TestStopFinishesRequestsInProgress(t *testing.T) {
	t.Parallel()
	running := external(t).serve()
	conn := running.begin(fmt.Sprintf("POST /api/spots HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", len(report)))
	replies := bufio.NewReader(conn)
	next := func() int {
		reply, err := http.ReadResponse(replies, nil)
		require.NoError(t, err)
		defer reply.Body.Close()
		return reply.StatusCode
	}
	require.Equal(t, http.StatusContinue, next())

	require.NoError(t, syscall.Kill(running.PID, syscall.SIGTERM))
	running.await(func() bool { return strings.Contains(running.Output(), "stopping") })
	_, err := io.WriteString(conn, report)
	require.NoError(t, err)
	require.Equal(t, http.StatusCreated, next())
	require.NoError(t, running.Wait())
}
