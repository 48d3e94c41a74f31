package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/db"
	"spotwatch/db/localpg"
	"spotwatch/internal/demo"
	"spotwatch/internal/launch"
	"spotwatch/internal/spot"
	"spotwatch/migrations"
	"spotwatch/ratelimit"
)

const salt = "a salt for benchmarks, long enough to be accepted"

var background = context.Background()

// A harness is one Postgres, with durable commits, and the programs that run against it.
type harness struct {
	dir          string
	binary, peer launch.Binary
	postgres     *localpg.Cluster
	databases    int
	authors      int
	cleanups     []func()
}

func newHarness() *harness {
	h := &harness{dir: must(os.MkdirTemp("", "spotwatch-bench-")), binary: launch.Binary{Path: *prebuilt}}
	if *prebuilt == "" {
		h.binary = must(launch.Build(h.dir))
	}
	h.peer.Path = filepath.Join(h.dir, "peer")
	run(exec.Command("go", "build", "-o", h.peer.Path, "spotwatch/bench/peer"))
	h.postgres = must(localpg.OpenThrowaway(background, "max_connections=300"))
	return h
}

// reset stops all that a suite started, and has Postgres finish its writing, so that the next starts on a quiet machine.
func (h *harness) reset() {
	for _, cleanup := range slices.Backward(h.cleanups) {
		cleanup()
	}
	h.cleanups = nil
	execute(h.postgres.URL("postgres"), "CHECKPOINT")
}

func (h *harness) close() {
	h.reset()
	check(h.postgres.Close())
	check(os.RemoveAll(h.dir))
}

func inventedSpots(n int) []spot.Spot { return demo.Spots(*seed, n, spot.Uganda(), time.Now()) }

// database returns the URL of a new, migrated database that holds spots.
func (h *harness) database(spots []spot.Spot) string {
	url := h.emptyDatabase()
	fill(url, spots)
	return url
}

func (h *harness) emptyDatabase() string {
	h.databases++
	name := fmt.Sprint("bench_", h.databases)
	execute(h.postgres.URL("postgres"), "CREATE DATABASE "+name)
	h.cleanups = append(h.cleanups, func() { execute(h.postgres.URL("postgres"), "DROP DATABASE "+name+" WITH (FORCE)") })
	return h.postgres.URL(name)
}

func fill(url string, spots []spot.Spot) {
	check(migrations.Up(background, url))
	store := must(db.Open(background, url))
	defer store.Close()
	check(store.ImportSpots(background, spots))
	execute(url, "VACUUM ANALYZE")
}

// settings has every limit on, and too high to refuse.
func settings(databaseURL string, more ...string) []string {
	return append([]string{
		"DATABASE_URL=" + databaseURL, "HASH_SALT=" + salt, "TRUSTED_PROXIES=127.0.0.1", highLimits(func(string) bool { return true }),
	}, more...)
}

// highLimits is the setting that raises the chosen policies.
func highLimits(chosen func(policy string) bool) string {
	var limits []string
	for _, policy := range ratelimit.RATE_LIMITS {
		if chosen(policy.Name) {
			limits = append(limits, fmt.Sprintf("%s=1000000000/%dsec", policy.Name, policy.Seconds()))
		}
	}
	return "RATE_LIMITS=" + strings.Join(limits, ",")
}

func (h *harness) serve(databaseURL string, more ...string) *launch.Process {
	return h.killAtReset(h.binary.Serve(settings(databaseURL, more...)...))
}

func (h *harness) killAtReset(process *launch.Process, err error) *launch.Process {
	check(err)
	h.cleanups = append(h.cleanups, process.Kill)
	return process
}

func (h *harness) file(name string, content []byte) string {
	path := filepath.Join(h.dir, name)
	check(os.WriteFile(path, content, 0o600))
	return path
}

func execute(url string, statements ...string) {
	conn := must(pgx.Connect(background, url))
	defer conn.Close(background)
	for _, statement := range statements {
		must(conn.Exec(background, statement))
	}
}

func queryNumber(url, query string) (n float64) {
	conn := must(pgx.Connect(background, url))
	defer conn.Close(background)
	check(conn.QueryRow(background, query).Scan(&n))
	return n
}

func run(cmd *exec.Cmd) string {
	output, err := cmd.CombinedOutput()
	if err != nil {
		panic(fmt.Sprintf("%s: %v\n%s", cmd.Args[0], err, output))
	}
	return string(output)
}
