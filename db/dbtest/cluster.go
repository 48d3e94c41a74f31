package dbtest

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"spotwatch/db/localpg"
	"spotwatch/migrations"
)

// Cluster is a Postgres with durable commits that one test has to itself, and may break.
type Cluster struct {
	URL string // of a migrated database; it stays the same across restarts

	t      testing.TB
	pg     *localpg.Cluster
	frozen []int
}

// NewCluster starts a Cluster, which is removed when the test ends.
func NewCluster(t testing.TB) *Cluster {
	t.Helper()
	pg, err := localpg.OpenThrowaway(context.Background(), manyConnections)
	require.NoError(t, err)
	c := &Cluster{URL: pg.URL(adminDatabase), t: t, pg: pg}
	t.Cleanup(func() {
		c.Thaw()
		require.NoError(t, pg.Close())
	})
	require.NoError(t, migrations.Up(context.Background(), c.URL))
	return c
}

// Freeze suspends every Postgres process: connections stay open, and nothing answers.
func (c *Cluster) Freeze() {
	c.t.Helper()
	pid, err := c.pg.PID()
	require.NoError(c.t, err)
	c.frozen = Suspend(c.t, pid)
}

// Thaw undoes Freeze.
func (c *Cluster) Thaw() {
	Signal(c.frozen, syscall.SIGCONT)
	c.frozen = nil
}

// Kill ends every Postgres process with SIGKILL, and returns once they are gone.
func (c *Cluster) Kill() {
	c.t.Helper()
	c.Freeze()
	Signal(c.frozen, syscall.SIGKILL)
	c.frozen = nil
	require.Eventually(c.t, func() bool { return !c.pg.Running() }, time.Minute, 5*time.Millisecond)
}

// Start brings Postgres back after Kill, and returns once it takes connections.
func (c *Cluster) Start() {
	c.t.Helper()
	require.NoError(c.t, c.pg.Start(context.Background()))
}

// Restart shuts Postgres down cleanly and starts it again.
func (c *Cluster) Restart() {
	c.t.Helper()
	c.Thaw()
	require.NoError(c.t, c.pg.Stop())
	c.Start()
}

// Suspend stops a Postgres main process and its children, and returns all their ids.
func Suspend(t testing.TB, pid int) []int {
	t.Helper()
	require.NoError(t, syscall.Kill(pid, syscall.SIGSTOP)) // first, so that it starts no more of them
	children, err := exec.Command("pgrep", "-P", strconv.Itoa(pid)).Output()
	require.NoError(t, err)
	pids := []int{pid}
	for field := range strings.FieldsSeq(string(children)) {
		child, err := strconv.Atoi(field)
		require.NoError(t, err)
		pids = append(pids, child)
	}
	Signal(pids, syscall.SIGSTOP)
	return pids
}

// Signal sends a signal to those of the processes that still exist.
func Signal(pids []int, signal syscall.Signal) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, signal)
	}
}
