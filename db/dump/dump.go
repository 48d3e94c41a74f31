// Package dump backs a database up and restores it, with Postgres's own programs.
package dump

import (
	"context"
	"errors"
	"io"

	"github.com/jackc/pgx/v5"

	"spotwatch/db/localpg"
)

// ErrNoSchema means that Spotwatch has never run on the database.
var ErrNoSchema = errors.New("the database holds no Spotwatch data")

// omittedRows matches the tables whose rows are left out. A restored session could be one that has since been ended,
// a restored job would be sent twice, and the roads are large and can be loaded again.
const omittedRows = "(sessions|setup_links|rate_limits|rate_limit_leases|place_cache|turns|river_job|river_leader|roads|road_chunks)"

// Write streams a consistent copy of the database to out, in pg_dump's custom format. Writers carry on meanwhile.
func Write(ctx context.Context, url string, out io.Writer) error {
	server, err := describe(ctx, url)
	if err != nil {
		return err
	}
	defer server.close()
	if !server.migrated {
		return ErrNoSchema
	}
	tools, err := localpg.ClientTools(ctx, server.major)
	if err != nil {
		return err
	}
	// Naming the schema leaves out the extensions and schemas that a managed Postgres keeps for itself.
	pgDump := newProgram(ctx, tools, "pg_dump", "--format=custom",
		"--schema="+pgx.Identifier{server.schema}.Sanitize(), "--exclude-table-data=*."+omittedRows)
	pgDump.connectTo(server)
	pgDump.Stdout = out
	return pgDump.run()
}
