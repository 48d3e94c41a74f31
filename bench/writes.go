package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"

	"spotwatch/internal/spot"
)

// The statements that the server runs, with made-up values.
var (
	//go:embed vote.sql
	voteSQL []byte
	//go:embed report.sql
	reportSQL []byte
)

// writesSuite times votes and reports beside pgbench. All commits are durable.
func writesSuite(h *harness) {
	spots := inventedSpots(100_000)
	ours, bare := h.serve(h.database(spots)).URL, h.database(spots)
	// At these rates the server is in a surge throughout, and pgbench's statements must find one too.
	execute(bare, `INSERT INTO surges (kind, started_at, ends_at) SELECT unnest('{reports,votes}'::text[]), now(), now() + interval '1 day'`)

	times := compare("100000 spots",
		h.writer("votes", ours, votesOn(spots)),
		h.pgbench("votes, by pgbench", bare, voteSQL),
		h.writer("reports with a key", ours, reportsOf(spots)),
		h.pgbench("reports with a key, by pgbench", bare, reportSQL),
	)
	atLeast("votes against pgbench", times[0].perSecond/times[1].perSecond, 0.35)
	atLeast("reports against pgbench", times[2].perSecond/times[3].perSecond, 0.35)
}

func votesOn(spots []spot.Spot) func(author int) request {
	return func(author int) request { return vote(author, 1+rand.IntN(len(spots))) }
}

func reportsOf(spots []spot.Spot) func(author int) request {
	return func(author int) request {
		return keyedReport(string(must(json.Marshal(spots[author%len(spots)].Report)))).from(author)
	}
}

// writer sends each write from a new visitor, so that none is a repeat.
func (h *harness) writer(name, server string, write func(author int) request) candidate {
	return candidate{name, func() timing {
		requests := make([]request, 100_000)
		for i := range requests {
			h.authors++
			requests[i] = write(h.authors)
		}
		return h.wrk(load{url: server, requests: requests})
	}}
}

// pgbench has as many connections as the server's pool.
func (h *harness) pgbench(name, database string, script []byte) candidate {
	return candidate{name, func() (t timing) {
		cmd := exec.Command("pgbench", "--no-vacuum", "--protocol=prepared", "--client=16",
			fmt.Sprint("--time=", int(duration.Seconds())), "--file", h.file("script.sql", script), database)
		_, rate, _ := strings.Cut(run(cmd), "tps = ")
		must(fmt.Sscan(rate, &t.perSecond))
		return t
	}}
}
