package cli_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/ratelimit"
)

func TestCommandsThatNeedNoDatabase(t *testing.T) {
	t.Parallel()
	home := embedded(t)
	require.Regexp(t, `^spotwatch \S+, built with go`, home.with("ADDR=nonsense").run("version"))
	require.Equal(t, home.run("version"), home.run("--version"))

	require.Contains(t, home.run("help"), "Save the whole database")
	require.Contains(t, home.run("help", "restore"), "--forget-voters")

	table := home.with("RATE_LIMITS=report=7/day,tiles=off").run("limits")
	require.Regexp(t, `(?m)^report +7/day +visitor`, table)
	require.Regexp(t, `(?m)^tiles +off`, table)
	require.Equal(t, len(ratelimit.RATE_LIMITS)+1, strings.Count(table, "\n"))

	for mistyped, advice := range map[string]string{
		"improt": "spotwatch --help", "import": "name the file", "import spots.csv --undo police": "--undo takes no file",
		"export --bom --format json": "--bom is for --format csv",
	} {
		output, err := home.command(strings.Fields(mistyped)...).CombinedOutput()
		require.EqualError(t, err, "exit status 2", mistyped)
		require.Contains(t, string(output), advice)
	}
	require.Contains(t, home.fails("limits", "reset", "reprot"), "choose from report")
	require.Contains(t, home.fails("import", "missing.csv"), "missing.csv: no such file")
	require.Contains(t, home.fails("import", home.dir), "is a folder")
	for _, command := range [][]string{{"backup", "-"}, {"export"}, {"salt", "rotate"}} {
		require.Contains(t, home.fails(command...), "no database here")
	}
	require.NoDirExists(t, home.dir+"/postgres")
}

func TestCommandsBesideAnEmbeddedServer(t *testing.T) {
	t.Parallel()
	home := embedded(t)
	running := home.with("RATE_LIMITS=report=1/day").serve()

	t.Log("moderator")
	_, password, _ := strings.Cut(home.run("moderator", "add", "Amina@example.org", "--role", "admin"), "Password: ")
	password = strings.TrimSpace(password)
	require.Equal(t, http.StatusOK, running.signInAmina(password))
	require.Contains(t, home.fails("moderator", "add", "amina@example.org"), "exists already")
	require.Contains(t, home.fails("moderator", "add", "okello@example.org", "--password-stdin"), "at least 10 characters")
	require.Contains(t, home.fails("moderator", "reset-password", "okello@example.org"), "no account")
	output := home.feed("a chosen password\r\n", "moderator", "reset-password", "amina@example.org", "--password-stdin")
	require.NotContains(t, output, "a chosen password")
	require.Equal(t, http.StatusUnauthorized, running.signInAmina(password))
	require.Equal(t, http.StatusOK, running.signInAmina("a chosen password"))

	t.Log("limits reset")
	require.Equal(t, http.StatusCreated, running.report("amina"))
	home.run("limits", "reset", "vote")
	require.Equal(t, http.StatusTooManyRequests, running.report("amina"))
	home.run("limits", "reset", "report")
	require.Equal(t, http.StatusCreated, running.report("amina"))

	t.Log("import and export")
	require.Contains(t, home.feed(rows(3), "import", "-"), "3 added")
	running.awaitSpots(5)
	require.Equal(t, 1+5, strings.Count(home.run("export"), "\n"))
}
