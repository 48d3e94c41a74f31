package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"spotwatch/db/localpg"
	"spotwatch/internal/launch"
)

// limiterSuite times GET /api/stats beside the same reply behind other limiters.
func limiterSuite(h *harness) {
	database := h.database(inventedSpots(1000))
	ours := h.serve(database)
	stats := string(fetch(ours.URL, request{path: "/api/stats"}))
	redis := h.startRedis()
	peer := func(limiter string) string {
		return h.killAtReset(h.peer.Serve("LIMITER="+limiter, "STATS="+stats, "DATABASE_URL="+database, "REDIS_SOCKET="+redis)).URL
	}
	onLua, onRedisRate, onUpserts, unlimited := peer("lua"), peer("redis_rate"), peer("upsert"), peer("none")
	requests := repeated("/api/stats")

	busy := compare("64 connections",
		h.candidate("Spotwatch", load{url: ours.URL, requests: requests}),
		h.candidate("Redis, one pipelined Lua script", load{url: onLua, requests: requests}),
		h.candidate("Redis, redis_rate for each policy", load{url: onRedisRate, requests: requests}),
		h.candidate("Postgres upserts", load{url: onUpserts, requests: requests}),
		h.candidate("No limiter", load{url: unlimited, requests: requests}),
	)
	atLeast("rate against the Lua script", busy[0].perSecond/busy[1].perSecond, 1.1)
	printRatio("p99 against the Lua script", busy[0].p99.Seconds()/busy[1].p99.Seconds())
	atLeast("rate against redis_rate", busy[0].perSecond/busy[2].perSecond, 2)
	atMost("p99 against redis_rate", busy[0].p99.Seconds()/busy[2].p99.Seconds(), 1)
	atLeast("rate against upserts", busy[0].perSecond/busy[3].perSecond, 5)
	atLeast("rate against no limiter", busy[0].perSecond/busy[4].perSecond, 0.5)

	alone := compare("One connection",
		h.candidate("Spotwatch", load{url: ours.URL, requests: requests, connections: 1}),
		h.candidate("Postgres upserts", load{url: onUpserts, requests: requests, connections: 1}),
	)
	atMost("median against upserts", alone[0].median.Seconds()/alone[1].median.Seconds(), 1)

	h.flood(unlimited)
}

// flood has a Postgres to itself, since counting statements slows them.
func (h *harness) flood(unlimited string) {
	counting := must(localpg.OpenThrowaway(background, "shared_preload_libraries=pg_stat_statements"))
	h.cleanups = append(h.cleanups, func() { check(counting.Close()) })
	database := counting.URL("postgres")
	fill(database, inventedSpots(1000))
	execute(database, "CREATE EXTENSION pg_stat_statements")
	ours, one := h.serve(database, "RATE_LIMITS=read=1/day"), []request{{path: "/api/stats"}}
	fetch(ours.URL, one[0])

	var statementRates []float64
	flooded := compare("One refused visitor",
		candidate{"Spotwatch", func() (t timing) {
			execute(database, "SELECT pg_stat_statements_reset()")
			took := timed(func() { t = h.wrk(load{url: ours.URL, requests: one, refused: true}) })
			statements := queryNumber(database, `SELECT sum(calls) FROM pg_stat_statements WHERE query NOT LIKE '%pg_stat_statements%'`)
			statementRates = append(statementRates, statements/took.Seconds())
			return t
		}},
		h.candidate("No limiter", load{url: unlimited, requests: one}),
	)
	atLeast("rate against no limiter", flooded[0].perSecond/flooded[1].perSecond, 0.65)
	atMost("Postgres statements a second", median(statementRates, func(rate float64) float64 { return rate }), 20)
}

// startRedis gives Redis its best case: a Unix socket, as Postgres has, and nothing written to disk.
func (h *harness) startRedis() (socket string) {
	socket = filepath.Join(h.dir, "redis.sock")
	cmd := exec.Command("redis-server", "--port", "0", "--unixsocket", socket, "--save", "", "--appendonly", "no")
	launch.EndWithParent(cmd)
	check(h.killAtReset(launch.Start(cmd)).Await(func() bool {
		time.Sleep(10 * time.Millisecond)
		_, err := os.Stat(socket)
		return err == nil
	}))
	return socket
}
