// Package dump backs a database up and restores it, with Postgres's own programs.
package dump

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"spotwatch/db/localpg"
)

// ErrNoSchema means that Spotwatch has never run on the database.
var ErrNoSchema = errors.New("the database holds no Spotwatch data")

// transient matches the tables whose rows are left out. A restored session could be one that has since been ended.
const transient = "(sessions|setup_links|rate_limits|place_cache|turns)"

// Write streams a consistent copy of the database to out, in pg_dump's custom format. Writers carry on meanwhile.
func Write(ctx context.Context, url string, out io.Writer) error {
	server, err := describe(ctx, url)
	if err != nil {
		return err
	}
	if !server.migrated {
		return ErrNoSchema
	}
	tools, err := localpg.DumpTools(ctx, server.major)
	if err != nil {
		return err
	}
	// Naming the schema leaves out the extensions and schemas that a managed Postgres keeps for itself.
	pgDump := newProgram(ctx, tools, "pg_dump", "--format=custom",
		"--schema="+pgx.Identifier{server.schema}.Sanitize(), "--exclude-table-data=*."+transient)
	if err := pgDump.connectTo(url); err != nil {
		return err
	}
	pgDump.Stdout = out
	return pgDump.run()
}

type server struct {
	major    int
	schema   string
	migrated bool
}

func describe(ctx context.Context, url string) (s server, err error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return s, err
	}
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return s, fmt.Errorf("connect to the database: %w", err)
	}
	defer conn.Close(ctx)
	err = conn.QueryRow(ctx, `
		SELECT current_setting('server_version_num')::integer / 10000, current_schema(), to_regclass('salt') IS NOT NULL`,
	).Scan(&s.major, &s.schema, &s.migrated)
	return s, err
}
