package dbtest_test

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func TestDatabasesAreSeparate(t *testing.T) {
	first, second := dbtest.Connect(t, dbtest.New(t)), dbtest.Connect(t, dbtest.New(t))
	_, err := first.Exec(t.Context(), "DROP TABLE votes")
	require.NoError(t, err)
	_, err = second.Exec(t.Context(), "SELECT FROM votes")
	require.NoError(t, err)
}

func TestClusterFaults(t *testing.T) {
	cluster := dbtest.NewCluster(t)
	conn := dbtest.Connect(t, cluster.URL)

	cluster.Freeze()
	brief, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	require.ErrorIs(t, conn.Ping(brief), context.DeadlineExceeded)
	cluster.Thaw()
	require.NoError(t, dbtest.Connect(t, cluster.URL).Ping(t.Context()))

	cluster.Kill()
	_, err := pgx.Connect(t.Context(), cluster.URL)
	require.Error(t, err)
	cluster.Start()
	conn = dbtest.Connect(t, cluster.URL)

	cluster.Restart()
	require.Error(t, conn.Ping(t.Context()))
	require.NoError(t, dbtest.Connect(t, cluster.URL).Ping(t.Context()))
}
