// Package migrations holds the database schema and brings a database up to date with it.
package migrations

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/golang-migrate/migrate/v4"
	"github.com/golang-migrate/migrate/v4/database"
	migratepgx "github.com/golang-migrate/migrate/v4/database/pgx/v5"
	"github.com/golang-migrate/migrate/v4/source"
	"github.com/golang-migrate/migrate/v4/source/iofs"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
)

const connectTimeout = 10 * time.Second

//go:embed *.sql
var files embed.FS

// ErrNewer means that a later release has changed the schema in ways that this one does not know.
var ErrNewer = errors.New("written by a newer release of Spotwatch")

// Up applies the migrations that the database lacks. Replicas may call it together. A migration that fails
// changes nothing, and the next call tries it again.
func Up(ctx context.Context, url string) error {
	return up(ctx, url, files)
}

// Check returns ErrNewer for a schema version that this release does not know.
func Check(version int) error {
	return check(version, files)
}

// Teardown returns a script that drops everything in an up-to-date database.
func Teardown() (string, error) {
	names, err := fs.Glob(files, "*.down.sql")
	if err != nil {
		return "", err
	}
	var teardown strings.Builder
	for _, name := range slices.Backward(names) {
		script, err := files.ReadFile(name)
		if err != nil {
			return "", err
		}
		teardown.Write(script)
	}
	return teardown.String() + "\nDROP TABLE schema_migrations;\n", nil
}

// Upgrade returns a script that brings a database of the given schema version up to date, for a caller that must do
// so inside its own transaction.
func Upgrade(version int) (string, error) {
	names, err := fs.Glob(files, "*.up.sql")
	if err != nil {
		return "", err
	}
	var upgrade strings.Builder
	for _, name := range names {
		migration, err := source.Parse(name)
		if err != nil {
			return "", err
		}
		script, err := files.ReadFile(name)
		if err != nil {
			return "", err
		}
		if int(migration.Version) > version {
			fmt.Fprintf(&upgrade, "%s\n; UPDATE schema_migrations SET version = %d;\n", script, migration.Version)
		}
	}
	return upgrade.String(), nil
}

func up(ctx context.Context, url string, scripts fs.FS) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	driver, err := connect(ctx, url)
	if err != nil {
		return fmt.Errorf("connect to the database: %w", err)
	}
	defer driver.Close()
	if err := driver.Lock(); err != nil {
		return fmt.Errorf("wait for another replica's migration: %w", err)
	}
	version, dirty, err := driver.Version()
	if err != nil {
		return fmt.Errorf("read the schema version: %w", err)
	}
	if err := check(version, scripts); err != nil {
		return fmt.Errorf("the database was %w", err)
	}
	if dirty { // left by golang-migrate's own command, after a script that Postgres rolled back
		if err := driver.SetVersion(lastBefore(version, scripts), false); err != nil {
			return fmt.Errorf("clear failed migration %d: %w", version, err)
		}
	}
	return apply(&atomicDriver{Driver: driver}, scripts)
}

func connect(ctx context.Context, url string) (database.Driver, error) {
	config, err := pgxpool.ParseConfig(url) // pgx's own parser would send pool_max_conns to Postgres
	if err != nil {
		return nil, err
	}
	config.ConnConfig.ConnectTimeout = cmp.Or(config.ConnConfig.ConnectTimeout, connectTimeout)
	// golang-migrate takes no context, so cancelling has to close the socket under it.
	pool := stdlib.OpenDB(*config.ConnConfig, stdlib.OptionAfterConnect(func(_ context.Context, conn *pgx.Conn) error {
		socket := conn.PgConn().Conn()
		context.AfterFunc(ctx, func() { socket.Close() })
		return nil
	}))
	if err := pool.PingContext(ctx); err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	driver, err := migratepgx.WithInstance(pool, &migratepgx.Config{})
	if err != nil {
		return nil, errors.Join(withoutScript(err), pool.Close())
	}
	return driver, nil
}

func apply(driver *atomicDriver, scripts fs.FS) error {
	src, err := iofs.New(scripts, ".")
	if err != nil {
		return err
	}
	migrator, err := migrate.NewWithInstance("embedded", src, "postgres", driver)
	if err != nil {
		return err
	}
	if err := migrator.Up(); err != nil && !errors.Is(err, migrate.ErrNoChange) {
		return fmt.Errorf("migration %d failed and changed nothing; remove the cause and start again: %w",
			driver.target, withoutScript(err))
	}
	return nil
}

// withoutScript keeps Postgres's own message. golang-migrate's would quote the whole script.
func withoutScript(err error) error {
	if failure, ok := errors.AsType[database.Error](err); ok {
		return failure.OrigErr
	}
	if failure, ok := errors.AsType[*database.Error](err); ok {
		return failure.OrigErr
	}
	return err
}

func check(version int, scripts fs.FS) error {
	if latest := lastBefore(version+1, scripts); latest < version {
		return fmt.Errorf("%w (schema %d; this one knows up to %d): upgrade Spotwatch", ErrNewer, version, latest)
	}
	return nil
}

// lastBefore returns the highest migration number under limit, or database.NilVersion.
func lastBefore(limit int, scripts fs.FS) int {
	last := database.NilVersion
	names, _ := fs.Glob(scripts, "*.up.sql") // fails only for a bad pattern
	for _, name := range names {
		if script, err := source.Parse(name); err == nil && int(script.Version) < limit {
			last = max(last, int(script.Version))
		}
	}
	return last
}

// atomicDriver commits a script and its version together. golang-migrate would mark the version dirty, run the
// script and clear the mark in three transactions, and after a crash nobody could tell whether the script had run.
type atomicDriver struct {
	database.Driver
	target int
}

// The caller holds the lock throughout, and waits for it longer than golang-migrate would.
func (*atomicDriver) Lock() error   { return nil }
func (*atomicDriver) Unlock() error { return nil }

func (d *atomicDriver) SetVersion(version int, _ bool) error {
	d.target = version
	return nil
}

func (d *atomicDriver) Run(script io.Reader) error {
	record := fmt.Sprintf("\n; DELETE FROM schema_migrations; INSERT INTO schema_migrations VALUES (%d, false)", d.target)
	return d.Driver.Run(io.MultiReader(script, strings.NewReader(record)))
}
