package cli_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/internal/launch"
	"spotwatch/internal/streets"
)

func rows(count int) string {
	var csv strings.Builder
	csv.WriteString("title,lat,lng,category,severity\n")
	for i := range count {
		fmt.Fprintf(&csv, "=Stage %d,-0.6072,30.6545,other,2\n", i)
	}
	return csv.String()
}

func TestImportOptionsAndSummary(t *testing.T) {
	t.Parallel()
	s := external(t)
	file := s.file("What;lat;lng\nMarket;0,3476;32,5825\nNowhere;;32,5\n")
	args := []string{"import", file, "--map", "title=What", "--set", "category=other", "--set", "severity=2", "--set", "area=Kira, Wakiso"}

	require.Contains(t, s.fails(args...), `row 3, column "lat"`)
	args = append(args, "--skip-bad")
	require.Equal(t, "Dry run, nothing written: 1 added, 0 unchanged, 1 skipped.\n", s.run(append(args, "--dry-run")...))
	require.Equal(t, "Imported: 1 added, 0 unchanged, 1 skipped.\n", s.run(args...))
	require.Equal(t, "Imported: 0 added, 1 unchanged, 1 skipped.\n", s.run(args...))
	require.Contains(t, s.run("export"), `Market,,0.3476,32.5825,"Kira, Wakiso",other,2,any`)
}

func TestExportPipesIntoAnotherDatabase(t *testing.T) {
	t.Parallel()
	from := external(t)
	from.feed(rows(3), "import", "-")
	for _, format := range []string{"csv", "geojson", "json"} {
		exported, to := from.run("export", "--format", format), external(t)
		require.Contains(t, to.feed(exported, "import", "-"), "3 added")
		require.Equal(t, exported, to.run("export", "--format", format))
	}
}

func TestInterruptedImportLeavesNothing(t *testing.T) {
	t.Parallel()
	s := external(t)
	file, empty := s.file(rows(3000)), s.run("export")
	conn := dbtest.Connect(t, s.url)
	for signal, outcome := range map[syscall.Signal]string{syscall.SIGINT: "exit status 130", syscall.SIGKILL: "killed"} {
		// This holds the import at its last step, with all its spots written.
		_, err := conn.Exec(t.Context(), "BEGIN; LOCK imports IN SHARE MODE")
		require.NoError(t, err)
		process, err := launch.Start(s.command("import", file))
		require.NoError(t, err)
		require.NoError(t, process.Await(func() (held bool) {
			require.NoError(t, conn.QueryRow(t.Context(), `SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND relation = 'imports'::regclass
				AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))`).Scan(&held))
			return held
		}))
		require.NoError(t, syscall.Kill(process.PID, signal))
		require.ErrorContains(t, process.Wait(), outcome)
		// Taking the lock afresh waits until Postgres has ended the import's transaction.
		_, err = conn.Exec(t.Context(), "COMMIT; BEGIN; LOCK imports; COMMIT")
		require.NoError(t, err)
		require.Equal(t, empty, s.run("export"))
	}
	require.Contains(t, s.run("import", file), "3000 added")
}

func TestImportUpdateAndUndo(t *testing.T) {
	t.Parallel()
	s := external(t)
	const columns = "external_id,title,lat,lng,category,Outcome\n"
	args := []string{"import", "-", "--source", "police", "--map", "severity=Outcome", "--value", "severity:Fatal=5", "--where", "Outcome=Fatal"}
	require.Contains(t, s.feed(columns+"a,Crash,0.3,32.5,other,Fatal\nb,Dent,0.3,32.5,other,Slight\n", args...), "Imported: 1 added, 0 unchanged")
	require.Contains(t, s.feed(columns+"a,Café,0.3,32.5,other,Fatal\n", append(args, "--update")...), "Imported: 0 added, 1 updated, 0 unchanged")
	require.Regexp(t, "^\ufeffid,title.*\n1,Café,", s.run("export", "--bom"))

	require.Equal(t, "Dry run, nothing written: 1 removed.\n", s.run("import", "--undo", "police", "--dry-run"))
	require.Equal(t, "Undone: 1 removed.\n", s.run("import", "--undo", "police"))
	require.NotContains(t, s.run("export"), "Café")
	require.Contains(t, s.fails("import", "--undo", "police"), "no spots are filed under")
}

func TestImportTakesAMissingAreaFromTheRoads(t *testing.T) {
	t.Parallel()
	s, extract := external(t), filepath.Join(t.TempDir(), "town.osm.pbf")
	require.NoError(t, streets.Town(1, streets.Kampala).WriteFile(extract))
	const file = "title,lat,lng,category,severity\nStage,0.32,32.58,other,1\n"
	s.feed(file, "import", "-")
	s.run("roads", "load", extract)
	require.Contains(t, s.feed(file, "import", "-"), "0 added, 1 unchanged")
	s.feed(file, "import", "-", "--source", "with roads")
	require.Regexp(t, `\n2,Stage,,0.32,32.58,\w[^,]+,other,.*\n1,Stage,,0.32,32.58,,other,`, s.run("export"))
}
