package cli_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/internal/apitest"
	"spotwatch/internal/streets"
)

func TestMoveFromALaptopToAServer(t *testing.T) {
	t.Parallel()
	laptop, file := embedded(t), filepath.Join(t.TempDir(), "map.dump")
	before := laptop.with("ADMIN_EMAIL=amina@example.org", "ADMIN_PASSWORD=a long password").serve()
	require.Equal(t, http.StatusCreated, before.report("amina"))
	require.Equal(t, http.StatusOK, before.confirm("okello"))
	require.Equal(t, http.StatusOK, before.signInAmina("a long password"))
	require.Contains(t, laptop.run("backup", file), "only the salt's fingerprint")
	salt := strings.TrimSpace(laptop.run("salt", "show"))
	info, err := os.Stat(file)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode())

	// As on a managed Postgres, the account owns its database and is no superuser.
	vps := external(t)
	conn := dbtest.Connect(t, vps.url)
	tenant := conn.Config().Database // Roles outlive databases, so each run needs a name of its own.
	_, err = conn.Exec(t.Context(), "CREATE ROLE "+tenant+" LOGIN; ALTER DATABASE "+tenant+" OWNER TO "+tenant)
	require.NoError(t, err)
	vps = vps.with("DATABASE_URL=" + strings.Replace(vps.url, "spotwatch@", tenant+"@", 1) + "&pool_max_conns=4")
	require.Contains(t, vps.fails("restore", file), "another salt")
	vps = vps.with("HASH_SALT=" + salt)
	vps.run("restore", file)

	var sessions int
	require.NoError(t, conn.QueryRow(t.Context(), "SELECT count(*) FROM sessions").Scan(&sessions))
	require.Zero(t, sessions)

	after := vps.serve()
	require.Equal(t, before.spots(), after.spots())
	require.Equal(t, map[string]int{"1": 1}, after.votes("okello"))
	require.Equal(t, http.StatusConflict, after.confirm("okello"))
	require.Equal(t, http.StatusOK, after.signInAmina("a long password"))
	require.Equal(t, http.StatusCreated, after.report("okello"))
}

func TestRestoreUnderARunningServer(t *testing.T) {
	t.Parallel()
	s := external(t)
	running := s.serve()
	require.Equal(t, http.StatusCreated, running.report("amina"))
	backup := s.run("backup", "-")
	require.Equal(t, http.StatusCreated, running.report("amina"))
	running.awaitSpots(2)
	var page struct{ Cursor string }
	require.Equal(t, http.StatusOK, running.send("phone", "/api/changes", "", &page))
	both := s.run("export")

	require.Contains(t, s.fails("restore", s.file(backup)), "--overwrite")
	require.Contains(t, s.fails("restore", "--overwrite", s.file(rows(1))), "not a Spotwatch backup")
	require.Contains(t, s.fails("restore", "--overwrite", s.file(backup[:len(backup)-10])), "end of file")
	require.Equal(t, both, s.run("export"), "a refused restore changes nothing")

	s.feed(backup, "restore", "--overwrite", "-")
	running.awaitSpots(1)
	require.Equal(t, http.StatusGone, running.send("phone", "/api/changes?cursor="+page.Cursor, "", nil))
	require.Equal(t, http.StatusCreated, running.report("amina"))
	running.awaitSpots(2)
	require.Equal(t, 3, running.spots()[0].ID, "the lost spot's id is not used again")
}

func TestRestoreIntoAnEmbeddedServer(t *testing.T) {
	t.Parallel()
	old := external(t)
	require.Equal(t, http.StatusCreated, old.serve().report("amina"))
	file := old.file(old.run("backup", "-"))
	home := embedded(t)
	running := home.serve()

	require.Contains(t, home.fails("restore", file), "--forget-voters")
	home.run("restore", "--forget-voters", file)
	running.awaitSpots(1)
	require.Equal(t, 1, running.spots()[0].Confirmations)
	require.Empty(t, running.votes("amina"))

	home.with(firstSalt).run("restore", "--overwrite", file)
	require.Equal(t, map[string]int{"1": 1}, running.votes("amina"))
	require.Equal(t, firstSalt+"\n", "HASH_SALT="+home.run("salt", "show"))
}

func TestRoadsStayOutOfBackupsAndOutlastARestore(t *testing.T) {
	t.Parallel()
	s, dir := external(t).with("HASH_SALT="+apitest.Salt), t.TempDir()
	extract, backup := filepath.Join(dir, "town.osm.pbf"), filepath.Join(dir, "map.dump")
	require.NoError(t, streets.Town(1, streets.Kampala).WriteFile(extract))
	s.run("roads", "load", extract)
	loaded := s.run("roads", "show")
	require.Contains(t, s.run("backup", backup), "leaves out the built-in roads")

	elsewhere := external(t)
	elsewhere.run("restore", backup)
	require.Contains(t, elsewhere.run("roads", "show"), "No roads are loaded")

	for _, file := range []string{backup, releasedFile(t, "backup.pgdump")} {
		s.run("restore", "--overwrite", file)
		require.Equal(t, loaded, s.run("roads", "show"))
	}
	require.Equal(t, http.StatusOK, s.serve().send("amina", "/api/route?from=0.31,32.57&to=0.33,32.59", "", nil))
}

func TestFailedBackupKeepsTheLastOne(t *testing.T) {
	t.Parallel()
	s := external(t)
	file := s.file("the last backup")
	s.fails("backup", file)
	kept, err := os.ReadFile(file)
	require.NoError(t, err)
	require.Equal(t, "the last backup", string(kept))

	require.NoError(t, os.Symlink(file, file+".link"))
	require.Contains(t, s.fails("backup", file+".link"), "name a plain file")
}

func TestRestoreKeepsToTheSchemaInTheURL(t *testing.T) {
	t.Parallel()
	first := external(t)
	_, err := dbtest.Connect(t, first.url).Exec(t.Context(), "CREATE SCHEMA second")
	require.NoError(t, err)
	second := first.with("DATABASE_URL=" + first.url + "&search_path=second")
	first.feed(rows(1), "import", "-")
	second.feed(rows(2), "import", "-")
	firstSpots, secondSpots := first.run("export"), second.run("export")

	second.feed(second.run("backup", "-"), "restore", "--overwrite", "-")
	require.Equal(t, firstSpots, first.run("export"))
	require.Equal(t, secondSpots, second.run("export"))
}

func TestARestoreThatMakesTheFollowerWaitIsNoError(t *testing.T) {
	t.Parallel()
	s := external(t)
	running := s.serve()
	require.Equal(t, http.StatusCreated, running.report("amina"))
	conn := dbtest.Connect(t, s.url)

	// A restore locks every table, and then replaces the functions.
	_, err := conn.Exec(t.Context(), "BEGIN; LOCK change_outbox")
	require.NoError(t, err)
	require.NoError(t, running.Await(func() (waiting bool) {
		require.NoError(t, conn.QueryRow(t.Context(), `SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND relation = 'change_outbox'::regclass
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))`).Scan(&waiting))
		return waiting
	}))
	_, err = conn.Exec(t.Context(), `
		DO $$ DECLARE definition text := pg_get_functiondef('publish_changes'::regproc);
		BEGIN DROP FUNCTION publish_changes; EXECUTE definition; END $$;
		COMMIT`)
	require.NoError(t, err)
	require.Equal(t, http.StatusCreated, running.report("okello"))
	running.awaitSpots(2)
	require.NotContains(t, running.Output(), "cache lookup failed")
}
