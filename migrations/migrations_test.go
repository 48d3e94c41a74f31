package migrations_test

import (
	"context"
	"testing"
	"testing/fstest"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"spotwatch/db/dbtest"
	"spotwatch/migrations"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func execute(t *testing.T, conn *pgx.Conn, sql string) {
	t.Helper()
	_, err := conn.Exec(t.Context(), sql)
	require.NoError(t, err)
}

func holds(t *testing.T, conn *pgx.Conn, condition string) (result bool) {
	t.Helper()
	require.NoError(t, conn.QueryRow(t.Context(), "SELECT "+condition).Scan(&result))
	return result
}

func TestReplicasStartTogether(t *testing.T) {
	url := dbtest.Empty(t)
	var replicas errgroup.Group
	for range 6 {
		replicas.Go(func() error { return migrations.Up(t.Context(), url+"&pool_max_conns=4") })
	}
	require.NoError(t, replicas.Wait())
	require.True(t, holds(t, dbtest.Connect(t, url), "count(*) = 1 FROM settings"))
}

func TestFailedMigrationIsRetried(t *testing.T) {
	url := dbtest.Empty(t)
	conn := dbtest.Connect(t, url)
	execute(t, conn, "CREATE TABLE sessions ()")

	err := migrations.Up(t.Context(), url)
	require.ErrorContains(t, err, "migration 7 failed and changed nothing")
	require.ErrorContains(t, err, `"sessions" already exists`)
	require.NotContains(t, err.Error(), "CREATE TABLE")
	require.True(t, holds(t, conn, "to_regclass('moderators') IS NULL"))

	execute(t, conn, "DROP TABLE sessions")
	require.NoError(t, migrations.Up(t.Context(), url))
	require.True(t, holds(t, conn, "to_regclass('moderators') IS NOT NULL"))
}

func TestInterruptedMigrationIsRetried(t *testing.T) {
	url := dbtest.Empty(t)
	conn := dbtest.Connect(t, url)
	scripts := fstest.MapFS{"1_slow.up.sql": {Data: []byte("CREATE TABLE made (); LOCK busy")}}
	execute(t, conn, "CREATE TABLE busy ()")
	execute(t, conn, "BEGIN; LOCK busy")

	ctx, interrupt := context.WithCancel(t.Context())
	result := make(chan error)
	go func() { result <- migrations.UpWith(ctx, url, scripts) }()
	require.Eventually(t, func() bool { return holds(t, conn, "EXISTS (SELECT FROM pg_locks WHERE NOT granted)") },
		time.Minute, 5*time.Millisecond)
	interrupt()
	require.Error(t, <-result)

	execute(t, conn, "COMMIT")
	require.NoError(t, migrations.UpWith(t.Context(), url, scripts))
	require.True(t, holds(t, conn, "to_regclass('made') IS NOT NULL AND version = 1 AND NOT dirty FROM schema_migrations"))
}

func TestDirtyMarkIsCleared(t *testing.T) {
	url := dbtest.Empty(t)
	conn := dbtest.Connect(t, url)
	execute(t, conn, "CREATE TABLE schema_migrations (version bigint PRIMARY KEY, dirty boolean); INSERT INTO schema_migrations VALUES (1, true)")
	require.NoError(t, migrations.Up(t.Context(), url))
	require.True(t, holds(t, conn, "to_regclass('spots') IS NOT NULL AND NOT dirty FROM schema_migrations"))
}

func TestNewerDatabaseIsRefused(t *testing.T) {
	url := dbtest.New(t)
	execute(t, dbtest.Connect(t, url), "UPDATE schema_migrations SET version = 999")
	err := migrations.Up(t.Context(), url)
	require.ErrorIs(t, err, migrations.ErrNewer)
	require.ErrorContains(t, err, "schema 999")
}

// A restore starts with the teardown, so whatever that leaves would clash with the backup.
func TestTeardownLeavesNothing(t *testing.T) {
	conn := dbtest.Connect(t, dbtest.New(t))
	teardown, err := migrations.Teardown()
	require.NoError(t, err)
	execute(t, conn, teardown)

	rows, _ := conn.Query(t.Context(), `SELECT pg_describe_object(classid, objid, 0) FROM pg_depend
		WHERE refclassid = 'pg_namespace'::regclass AND refobjid = 'public'::regnamespace`)
	left, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(t, err)
	require.Empty(t, left)
}
