package dump

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5"

	"spotwatch/migrations"
)

// ErrNotEmpty means that a restore would have overwritten spots or accounts.
var ErrNotEmpty = errors.New("the database already holds spots or moderators")

// Running servers take these locks in other orders. If that ends in a deadlock, let go and try again.
const lockTables = `
SET client_min_messages = error;
SET statement_timeout = 0;
DO $$ BEGIN
    LOOP
        BEGIN
            LOCK spots;
            EXECUTE (SELECT 'LOCK ' || string_agg(quote_ident(tablename), ', ') FROM pg_tables WHERE schemaname = current_schema());
            EXIT;
        EXCEPTION WHEN deadlock_detected THEN
        END;
    END LOOP;
END $$;
`

var refuseData = `
DO $$ BEGIN
    IF EXISTS (SELECT FROM spots) OR EXISTS (SELECT FROM moderators) THEN
        RAISE '` + ErrNotEmpty.Error() + `';
    END IF;
END $$;
`

// Ids that were given out since the backup stay used, so that an old link never leads to something else.
const (
	saveSequences = `
CREATE TEMPORARY TABLE old_sequences AS SELECT sequencename, last_value FROM pg_sequences WHERE schemaname = current_schema();
`
	advanceSequences = `
SELECT setval(quote_ident(sequencename), before.last_value)
FROM old_sequences AS before JOIN pg_sequences AS restored USING (sequencename)
WHERE schemaname = current_schema() AND before.last_value > coalesce(restored.last_value, 0);
`
)

// A backup has no roads, so those that are loaded stay.
const (
	saveRoads = `
CREATE TEMPORARY TABLE old_roads AS TABLE roads;
CREATE TEMPORARY TABLE old_road_chunks (LIKE road_chunks INCLUDING STORAGE);
INSERT INTO old_road_chunks TABLE road_chunks;
`
	putBackRoads = `
DELETE FROM roads; -- any that a plain pg_dump included
INSERT INTO roads TABLE old_roads;
INSERT INTO road_chunks TABLE old_road_chunks;
`
)

// A new epoch voids every sync cursor and makes running servers reload. A backup has no jobs, so the pushes that
// were waiting for one are dropped.
const startEpoch = `
UPDATE change_head SET epoch = gen_random_uuid();
UPDATE watch_notices SET sent = true WHERE NOT sent;
UPDATE watches SET due_at = NULL WHERE due_at IS NOT NULL;
UPDATE moderator_subscriptions SET push_at = DEFAULT;
NOTIFY spot_changes, '9223372036854775807'; -- ahead of every server
`

// Restore replaces a migrated database's contents with the archive's and migrates those, all in one transaction.
// Unless overwrite is set, it returns ErrNotEmpty for a database that is in use.
func (a *Archive) Restore(ctx context.Context, url string, overwrite bool) error {
	server, err := describe(ctx, url)
	if err != nil {
		return err
	}
	defer server.close()
	if strings.Trim(a.schema, `"`) != server.schema {
		return fmt.Errorf("the backup is of the schema %s, but the database's search_path starts at %s", a.schema, server.schema)
	}
	teardown, err := migrations.Teardown()
	if err != nil {
		return err
	}
	upgrade, err := migrations.Upgrade(a.version)
	if err != nil {
		return err
	}
	check, options := refuseData, []string{"--no-owner", "--no-privileges", "--no-tablespaces", "--schema=" + server.schema}
	if overwrite {
		check, options = "", append(options, "--clean", "--if-exists")
	}
	useSchema := "SET search_path = " + pgx.Identifier{server.schema}.Sanitize() + ";\n"
	before := "BEGIN;\n" + useSchema + lockTables + check + saveSequences + saveRoads + teardown
	after := useSchema + upgrade + advanceSequences + putBackRoads + startEpoch + "COMMIT;\n"

	psql := newProgram(ctx, a.tools, "psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse")
	psql.connectTo(server)
	err = runScript(psql, before, a.toScript(ctx, options...), after)
	if err != nil && strings.Contains(err.Error(), ErrNotEmpty.Error()) {
		return ErrNotEmpty
	} else if err != nil {
		return fmt.Errorf("restore: %w", err)
	}
	return nil
}

// runScript gives psql pgRestore's output between two scripts. The second is sent only if that output came whole.
// Without its COMMIT, psql disconnects and Postgres rolls back.
func runScript(psql *program, before string, pgRestore *program, after string) error {
	script, sink := io.Pipe()
	pgRestore.Stdout = sink
	ended := make(chan error, 1)
	go func() {
		err := pgRestore.run()
		ended <- err
		sink.CloseWithError(err)
	}()

	// pg_restore 17 and later put a setting near the top that earlier servers refuse.
	top, err := io.ReadAll(io.LimitReader(script, 4096))
	if err == nil {
		portable := strings.Replace(string(top), "SET transaction_timeout = 0;\n", "", 1)
		psql.Stdin = io.MultiReader(strings.NewReader(before+portable), script, strings.NewReader(after))
		err = psql.run()
	}
	select {
	case first := <-ended: // If pg_restore failed, psql can only say that its script was cut short.
		return cmp.Or(first, err)
	default:
		script.Close()
		<-ended
		return err
	}
}
