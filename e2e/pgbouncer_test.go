package e2e

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/internal/launch"
)

// pgbouncer puts Debian's PgBouncer in front of a new Postgres. It returns the pooler's URL, and a direct connection.
func pgbouncer(t *testing.T, settings string) (url string, direct *pgx.Conn) {
	t.Helper()
	direct = dbtest.Connect(t, dbtest.NewCluster(t).URL)
	postgres, address := direct.Config(), freeAddress(t)
	_, port, _ := net.SplitHostPort(address)

	// Postgres's socket is open only to its own account, and PgBouncer refuses to run as root.
	socket, err := os.Stat(postgres.Host)
	require.NoError(t, err)
	config := filepath.Join(postgres.Host, "pgbouncer.ini")
	require.NoError(t, os.WriteFile(config, fmt.Appendf(nil, `
[databases]
spotwatch = host=%s port=%d dbname=%s user=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = any
default_pool_size = 30
%s
`, postgres.Host, postgres.Port, postgres.Database, postgres.User, port, settings), 0o644))
	cmd := exec.Command("/usr/sbin/pgbouncer", config)
	if owner := socket.Sys().(*syscall.Stat_t); os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: owner.Uid, Gid: owner.Gid}}
	}
	pooler, err := launch.Start(cmd)
	require.NoError(t, err)
	t.Cleanup(pooler.Kill)
	require.NoError(t, pooler.Await(func() bool { return strings.Contains(pooler.Output(), "process up") }))
	return "postgres://anyone@" + address + "/spotwatch?sslmode=disable", direct
}

const pooledSalt = "HASH_SALT=a salt for the pooler's tests, long enough to be accepted"

func TestAPoolerThatSharesSessionsIsRefused(t *testing.T) {
	for _, settings := range []string{"pool_mode = transaction", "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 4", "pool_mode = statement"} {
		url, direct := pgbouncer(t, settings)
		for _, command := range []string{"serve", "export"} {
			process, err := launch.Start(binary.Command([]string{"DATABASE_URL=" + url, pooledSalt}, command))
			require.NoError(t, err)
			require.ErrorContains(t, process.Wait(), "pool_mode = session", "%s with %s", command, settings)
		}
		var locks int
		require.NoError(t, direct.QueryRow(t.Context(), `SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'`).Scan(&locks))
		assert.Zero(t, locks)
	}
}

func TestReportsAreDurableBehindAPoolerInSessionMode(t *testing.T) {
	url, direct := pgbouncer(t, "pool_mode = session")
	_, err := direct.Exec(t.Context(), `ALTER TABLE spots ADD CHECK (current_setting('synchronous_commit') = 'on')`)
	require.NoError(t, err)
	server := serve(t, "DATABASE_URL="+url, pooledSalt, "RATE_LIMITS=report=off")

	const report = `{"title": "Dark junction", "lat": 0.3476, "lng": 32.5825, "category": "robbery", "severity": 3, "time_of_day": "night"}`
	for range 15 {
		reply, err := http.Post(server.URL+"/api/spots", "application/json", strings.NewReader(report))
		require.NoError(t, err)
		require.NoError(t, reply.Body.Close())
		require.Equal(t, http.StatusCreated, reply.StatusCode, server.Output())
	}
	health, err := http.Get(server.URL + "/api/health")
	require.NoError(t, err)
	require.NoError(t, health.Body.Close())
	assert.Equal(t, http.StatusOK, health.StatusCode)
}
