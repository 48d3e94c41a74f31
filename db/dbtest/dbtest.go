// Package dbtest gives each test a database of its own on a real Postgres.
package dbtest

import (
	"context"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"spotwatch/db/localpg"
	"spotwatch/migrations"
)

const (
	adminDatabase    = "postgres"
	migratedTemplate = "migrated"
	manyConnections  = "max_connections=400"
)

var (
	shared    *localpg.Cluster
	databases atomic.Int64
)

// Started on first use, so that running one pure test costs no Postgres.
var startShared = sync.OnceValue(func() (err error) {
	shared, err = localpg.OpenThrowaway(context.Background(), "fsync=off", "full_page_writes=off", manyConnections)
	return err
})

var makeTemplate = sync.OnceValue(func() error {
	if err := execAsAdmin("CREATE DATABASE " + migratedTemplate); err != nil {
		return err
	}
	return migrations.Up(context.Background(), shared.URL(migratedTemplate))
})

// Main runs a package's tests and then removes the Postgres that they shared. Call it from TestMain.
func Main(m *testing.M) {
	code := m.Run()
	if shared != nil {
		if err := shared.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}

// New returns the URL of a fresh, migrated database, which is dropped when the test ends.
func New(t testing.TB) string {
	t.Helper()
	require.NoError(t, startShared())
	require.NoError(t, makeTemplate())
	return clone(t, migratedTemplate)
}

// Empty is New without the migrations.
func Empty(t testing.TB) string {
	t.Helper()
	require.NoError(t, startShared())
	return clone(t, "template0")
}

// Connect opens a connection that is closed when the test ends.
func Connect(t testing.TB, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(context.Background(), url)
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close(context.Background()) })
	return conn
}

func clone(t testing.TB, template string) string {
	t.Helper()
	name := fmt.Sprintf("test_%d", databases.Add(1))
	require.NoError(t, execAsAdmin("CREATE DATABASE "+name+" TEMPLATE "+template))
	t.Cleanup(func() { require.NoError(t, execAsAdmin("DROP DATABASE "+name+" WITH (FORCE)")) })
	return shared.URL(name)
}

func execAsAdmin(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, shared.URL(adminDatabase))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}
