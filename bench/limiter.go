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
	spotwatch := func(database string) func() string { return func() string { return h.serve(database).URL } }
	lone := h.serve(h.database(inventedSpots(1000))).URL
	stats, redis := string(fetch(lone, request{path: "/api/stats"})), h.startRedis()
	peer := func(limiter string) func() string {
		return func() string {
			return h.killAtReset(h.peer.Serve("LIMITER="+limiter, "STATS="+stats, "DATABASE_URL="+database, "REDIS_SOCKET="+redis)).URL
		}
	}

	busy := compare("Two replicas, 64 connections",
		h.twoReplicas("Spotwatch", spotwatch(database), byAddress),
		h.twoReplicas("Redis, one pipelined Lua script", peer("lua"), byAddress),
		h.twoReplicas("Redis, redis_rate for each policy", peer("redis_rate"), byAddress),
		h.twoReplicas("Postgres upserts", peer("upsert"), byAddress),
		h.twoReplicas("No limiter", peer("none"), byAddress),
		h.twoReplicas("Spotwatch, visitors spread at random", spotwatch(h.database(inventedSpots(1000))), atRandom),
	)
	atLeast("rate against the Lua script", busy[0].perSecond/busy[1].perSecond, 1.1)
	printRatio("p99 against the Lua script", busy[0].p99.Seconds()/busy[1].p99.Seconds())
	atLeast("rate against redis_rate", busy[0].perSecond/busy[2].perSecond, 2)
	atMost("p99 against redis_rate", busy[0].p99.Seconds()/busy[2].p99.Seconds(), 1)
	atLeast("rate against upserts", busy[0].perSecond/busy[3].perSecond, 5)
	atLeast("rate against no limiter", busy[0].perSecond/busy[4].perSecond, 0.5)

	requests := repeated("/api/stats")
	alone := compare("One connection",
		h.candidate("Spotwatch", load{url: lone, requests: requests, connections: 1}),
		h.candidate("Postgres upserts", load{url: peer("upsert")(), requests: requests, connections: 1}),
	)
	atMost("median against upserts", alone[0].median.Seconds()/alone[1].median.Seconds(), 1)

	h.flood(peer("none")())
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
