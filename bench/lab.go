package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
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

// A lab is one Postgres, with durable commits, and the programs that run against it.
type lab struct {
	dir          string
	binary, peer launch.Binary
	postgres     *localpg.Cluster
	databases    int
	cleanups     []func()
}

func newLab() *lab {
	l := &lab{dir: must(os.MkdirTemp("", "spotwatch-bench-")), binary: launch.Binary{Path: *prebuilt}}
	if *prebuilt == "" {
		l.binary = must(launch.Build(l.dir))
	}
	l.peer.Path = filepath.Join(l.dir, "peer")
	run(exec.Command("go", "build", "-o", l.peer.Path, "spotwatch/bench/peer"))
	l.postgres = must(localpg.OpenThrowaway(background, "max_connections=300"))
	return l
}

// tidy stops all that a suite started, and has Postgres finish its writing, so that the next starts on a quiet machine.
func (l *lab) tidy() {
	for _, cleanup := range slices.Backward(l.cleanups) {
		cleanup()
	}
	l.cleanups = nil
	execute(l.postgres.URL("postgres"), "CHECKPOINT")
}

func (l *lab) close() {
	l.tidy()
	check(l.postgres.Close())
	check(os.RemoveAll(l.dir))
}

func madeUpSpots(n int) []spot.Spot { return demo.Spots(*seed, n, spot.Uganda(), time.Now()) }

// database returns the URL of a new, migrated database that holds spots.
func (l *lab) database(spots []spot.Spot) string {
	l.databases++
	name := fmt.Sprint("bench_", l.databases)
	execute(l.postgres.URL("postgres"), "CREATE DATABASE "+name)
	l.cleanups = append(l.cleanups, func() { execute(l.postgres.URL("postgres"), "DROP DATABASE "+name+" WITH (FORCE)") })
	url := l.postgres.URL(name)
	fill(url, spots)
	return url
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
	var limits []string
	for _, policy := range ratelimit.RATE_LIMITS {
		limits = append(limits, fmt.Sprintf("%s=1000000000/%dsec", policy.Name, policy.Seconds()))
	}
	return append([]string{
		"DATABASE_URL=" + databaseURL, "HASH_SALT=" + salt, "TRUSTED_PROXIES=127.0.0.1", "RATE_LIMITS=" + strings.Join(limits, ","),
	}, more...)
}

func (l *lab) serve(databaseURL string, more ...string) *launch.Process {
	return l.keep(l.binary.Serve(settings(databaseURL, more...)...))
}

func (l *lab) keep(process *launch.Process, err error) *launch.Process {
	check(err)
	l.cleanups = append(l.cleanups, process.Kill)
	return process
}

func (l *lab) file(name string, content []byte) string {
	path := filepath.Join(l.dir, name)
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

// fetch sends one request, which must succeed, and returns the body.
func fetch(base string, r request) []byte {
	reply := send(base, r)
	defer reply.Body.Close()
	body := must(io.ReadAll(reply.Body))
	if reply.StatusCode >= http.StatusBadRequest {
		panic(fmt.Sprintf("%s: %s: %s", r.path, reply.Status, body))
	}
	return body
}

var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}}

func send(base string, r request) *http.Response {
	sent := must(http.NewRequest(r.verb(), base+r.path, strings.NewReader(r.body)))
	for _, line := range r.headerLines() {
		name, value, _ := strings.Cut(line, ": ")
		sent.Header.Set(name, value)
	}
	return must(client.Do(sent))
}
