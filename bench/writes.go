package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"strings"
)

// The statements that the server runs, with made-up values.
var (
	//go:embed vote.sql
	voteSQL []byte
	//go:embed report.sql
	reportSQL []byte
)

// writesSuite times votes and reports beside pgbench. All commits are durable.
func writesSuite(l *lab) {
	const size, perTurn = 100_000, 100_000
	spots := madeUpSpots(size)
	ours, bare := l.serve(l.database(spots)).URL, l.database(spots)
	// At these rates the server is in a surge throughout, and pgbench's statements must find one too.
	execute(bare, `INSERT INTO surges (kind, started_at, ends_at) SELECT unnest('{reports,votes}'::text[]), now(), now() + interval '1 day'`)

	author := 0
	fresh := func(name string, next func() request) contender {
		return contender{name, func() timing {
			requests := make([]request, perTurn)
			for i := range requests {
				author++
				requests[i] = next()
			}
			return l.wrk(load{url: ours, requests: requests})
		}}
	}
	times := race("100000 spots",
		fresh("votes", func() request { return vote(author, 1+rand.IntN(size)) }),
		l.pgbench("votes, by pgbench", bare, voteSQL),
		fresh("reports with a key", func() request {
			body := string(must(json.Marshal(spots[author%size].Report)))
			return request{method: http.MethodPost, path: "/api/spots", body: body, visitor: author, header: newIdempotencyKey()}
		}),
		l.pgbench("reports with a key, by pgbench", bare, reportSQL),
	)
	atLeast("votes against pgbench", times[0].perSecond/times[1].perSecond, 0.35)
	atLeast("reports against pgbench", times[2].perSecond/times[3].perSecond, 0.35)
}

// newIdempotencyKey returns the header that the map page sends with each report.
func newIdempotencyKey() string {
	return fmt.Sprintf("Idempotency-Key: %016x%016x", rand.Uint64(), rand.Uint64())
}

// pgbench has as many connections as the server's pool.
func (l *lab) pgbench(name, database string, script []byte) contender {
	return contender{name, func() (t timing) {
		cmd := exec.Command("pgbench", "--no-vacuum", "--protocol=prepared", "--client=16",
			fmt.Sprint("--time=", int(duration.Seconds())), "--file", l.file("script.sql", script), database)
		_, rate, _ := strings.Cut(run(cmd), "tps = ")
		must(fmt.Sscan(rate, &t.perSecond))
		return t
	}}
}
