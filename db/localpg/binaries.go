package localpg

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
)

// The major versions of Postgres that Spotwatch supports, and the one that it downloads when any will do.
const (
	OldestMajor  = 14
	NewestMajor  = 18
	defaultMajor = 17
)

// Where packages put the server's programs when they leave them off PATH: Debian, Red Hat, Alpine and Homebrew.
var installPatterns = []string{
	"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/usr/libexec/postgresql*",
	"/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin",
}

// A folder must have all of a list, since packages split them in many ways: Homebrew's libpq has initdb and no postgres.
var (
	serverPrograms = []string{"postgres", "initdb"}
	clientPrograms = []string{"pg_dump", "pg_restore", "psql"}
)

var majorInBanner = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// installation is a folder of Postgres programs.
type installation struct {
	dir   string
	major int
}

// ClientTools returns a folder with pg_dump, pg_restore and psql, of the given major version or a later one. It
// prefers the oldest that will do, whose archives the most machines can read. If the machine has none, it downloads them.
func ClientTools(ctx context.Context, major int) (string, error) {
	for _, found := range installed(ctx, caller(), clientPrograms) {
		if found.major >= major {
			return found.dir, nil
		}
	}
	for candidate := major; candidate <= NewestMajor; candidate++ {
		if dir, err := downloaded(ctx, caller(), candidate); err == nil {
			return dir, nil
		}
	}
	dir, err := download(ctx, caller(), max(major, defaultMajor))
	if err != nil {
		return "", fmt.Errorf("this needs the programs of PostgreSQL %d or later, and %w.\n%s", major, err, howToInstall(max(major, defaultMajor)))
	}
	return dir, nil
}

// serverToolsFor returns a folder with the programs that can run a data directory of the given major version.
func serverToolsFor(ctx context.Context, as account, major int) (string, error) {
	for _, found := range installed(ctx, as, serverPrograms) {
		if found.major == major {
			return found.dir, nil
		}
	}
	dir, err := download(ctx, as, major)
	if err != nil {
		return "", fmt.Errorf("its data is intact, but only PostgreSQL %d can open it. That is not installed, and %w.\n%s\n"+
			`Then start again. docs/deploy.md says how to move on, under "A newer Postgres"`, major, err, howToInstall(major))
	}
	return dir, nil
}

// newestServerTools returns a folder with the programs for a new data directory.
func newestServerTools(ctx context.Context, as account) (string, error) {
	if all := installed(ctx, as, serverPrograms); len(all) > 0 {
		return all[len(all)-1].dir, nil
	}
	dir, err := download(ctx, as, defaultMajor)
	if err != nil {
		return "", fmt.Errorf("PostgreSQL %d or later is not installed, and %w.\n%s", OldestMajor, err, howToInstall(defaultMajor))
	}
	return dir, nil
}

// howToInstall does not rely on a system's own packages, which come in one major version only.
func howToInstall(major int) string {
	return fmt.Sprintf(`Install it in one of these ways:
  Debian, Ubuntu  apt install postgresql-common && /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh && apt install postgresql-%[1]d
  macOS           brew install postgresql@%[1]d
  any system      micromamba create -p /opt/postgres%[1]d -c conda-forge postgresql=%[1]d && export PATH=/opt/postgres%[1]d/bin:$PATH`, major)
}

// installed lists, oldest first, the supported installations that have all of programs and that the account can run.
func installed(ctx context.Context, as account, programs []string) []installation {
	dirs := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range installPatterns {
		matches, _ := filepath.Glob(pattern) // fails only for a bad pattern
		dirs = append(dirs, matches...)
	}
	var found []installation
	for _, dir := range dirs {
		path, err := filepath.EvalSymlinks(filepath.Join(dir, programs[0]))
		// Debian's links on PATH all lead to one script, which picks a version by itself.
		if err != nil || !filepath.IsAbs(path) || filepath.Base(path) != programs[0] || !hasAll(filepath.Dir(path), programs) {
			continue
		}
		banner, _ := as.command(ctx, path, "--version").Output() // one that cannot run prints no version
		if match := majorInBanner.FindSubmatch(banner); match != nil {
			if major, _ := strconv.Atoi(string(match[1])); major >= OldestMajor {
				found = append(found, installation{filepath.Dir(path), major})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b installation) int { return a.major - b.major })
	return found
}

func hasAll(dir string, programs []string) bool {
	return !slices.ContainsFunc(programs, func(program string) bool {
		_, err := os.Stat(filepath.Join(dir, program))
		return err != nil
	})
}
