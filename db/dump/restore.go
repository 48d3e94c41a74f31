package dump

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"

	"spotwatch/migrations"
)

// ErrNotEmpty means that a restore would have overwritten spots or accounts.
var ErrNotEmpty = errors.New("the database already holds spots or moderators")

// Running servers take these locks in other orders. If that ends in a deadlock, let go and try again.
const begin = `
BEGIN;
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
SELECT coalesce(pg_sequence_last_value(pg_get_serial_sequence('spots', 'id')::regclass), 0) AS last_id \gset
`

var refuseData = `
DO $$ BEGIN
    IF EXISTS (SELECT FROM spots) OR EXISTS (SELECT FROM moderators) THEN
        RAISE '` + ErrNotEmpty.Error() + `';
    END IF;
END $$;
`

// The new epoch voids every sync cursor and makes running servers reload. Ids given out since the backup stay used.
const commit = `
RESET search_path;
UPDATE change_head SET epoch = gen_random_uuid();
NOTIFY spot_changes, '9223372036854775807'; -- ahead of every server
SELECT setval(ids, :last_id) FROM pg_get_serial_sequence('spots', 'id') AS ids
WHERE :last_id > coalesce(pg_sequence_last_value(ids::regclass), 0);
COMMIT;
`

// Restore replaces a migrated database's contents with the archive's in one transaction, and migrates those.
// Unless overwrite is set, it returns ErrNotEmpty for a database that is in use.
func (a *Archive) Restore(ctx context.Context, url string, overwrite bool) error {
	server, err := describe(ctx, url)
	if err != nil {
		return err
	}
	if strings.Trim(a.schema, `"`) != server.schema {
		return fmt.Errorf("the backup is of the schema %s, but the database's search_path starts at %s", a.schema, server.schema)
	}
	teardown, err := migrations.Teardown()
	if err != nil {
		return err
	}
	prelude, options := begin+refuseData+teardown, []string{"--no-owner", "--no-privileges", "--no-tablespaces", "--schema=" + server.schema}
	if overwrite {
		prelude, options = begin+teardown, append(options, "--clean", "--if-exists")
	}

	psql := newProgram(ctx, a.tools, "psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse")
	if err := psql.connectTo(url); err != nil {
		return err
	}
	err = runScript(psql, prelude, a.toScript(ctx, options...))
	if err != nil && strings.Contains(err.Error(), ErrNotEmpty.Error()) {
		return ErrNotEmpty
	} else if err != nil {
		return fmt.Errorf("restore: %w", err)
	}
	return migrations.Up(ctx, url)
}

// runScript gives psql the prelude and pgRestore's output. It commits only if that came whole: on any other end
// of its input, psql disconnects and Postgres rolls back.
func runScript(psql *program, prelude string, pgRestore *program) error {
	input, err := psql.StdinPipe()
	if err != nil {
		return err
	}
	if err := psql.Start(); err != nil {
		return err
	}
	sendErr := send(input, prelude, pgRestore)
	input.Close()
	err = psql.explain(psql.Wait())
	if err != nil && errors.Is(sendErr, syscall.EPIPE) {
		return err
	}
	return cmp.Or(sendErr, err)
}

func send(psql io.Writer, prelude string, pgRestore *program) error {
	if _, err := io.WriteString(psql, prelude); err != nil {
		return err
	}
	script, err := pgRestore.StdoutPipe()
	if err != nil {
		return err
	}
	if err := pgRestore.Start(); err != nil {
		return err
	}
	copyErr := copyScript(psql, script)
	script.Close()
	if err := cmp.Or(copyErr, pgRestore.explain(pgRestore.Wait())); err != nil {
		return err
	}
	_, err = io.WriteString(psql, commit)
	return err
}

// copyScript leaves out a setting that pg_restore 17 and later put near the top, and that earlier servers refuse.
func copyScript(psql io.Writer, script io.Reader) error {
	top, err := io.ReadAll(io.LimitReader(script, 4096))
	if err != nil {
		return err
	}
	portable := strings.Replace(string(top), "SET transaction_timeout = 0;\n", "", 1)
	_, err = io.Copy(psql, io.MultiReader(strings.NewReader(portable), script))
	return err
}
