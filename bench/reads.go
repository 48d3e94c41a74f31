package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"net/url"
	"slices"
	"sync"
	"time"

	"spotwatch/geo"
	"spotwatch/internal/demo"
	"spotwatch/internal/live/tile"
	"spotwatch/internal/spot"
)

// distinctQueries is more than any candidate answers in a run of the usual length.
const distinctQueries = 100_000

// A read is one kind of query. The peer answers the same paths from Postgres.
type read struct {
	name     string
	overPeer float64 // the target
	requests func(random *rand.Rand, spots []spot.Spot) []request
}

// reads has search first.
var reads = []read{
	{"search", 20, searches},
	{"bbox page", 3, around(func(random *rand.Rand, p geo.Point, spots int) string {
		// In degrees: from a box that about fills a page in the city, to one that holds the whole city.
		half := 0.1 * math.Pow(float64(spots)/250, -random.Float64()/2)
		return fmt.Sprintf("/api/spots?limit=100&bbox=%.5f,%.5f,%.5f,%.5f", p.Lng-half, p.Lat-half, p.Lng+half, p.Lat+half)
	})},
	{"near page", 3, around(func(_ *rand.Rand, p geo.Point, _ int) string {
		return fmt.Sprintf("/api/spots?limit=100&radius=50000&near=%.5f,%.5f", p.Lat, p.Lng)
	})},
	{"vector tile", 3, around(tilePath("mvt"))},
	{"GeoJSON tile", 3, around(tilePath("geojson"))},
}

func searches(random *rand.Rand, spots []spot.Spot) []request {
	var queries [][]string
	for _, kind := range demo.QueryKinds {
		queries = append(queries, kind.Queries(random.Uint64(), distinctQueries/len(demo.QueryKinds)+1, spots))
	}
	return gets(distinctQueries, func(i int) string {
		return "/api/search?places=0&q=" + url.QueryEscape(queries[i%len(queries)][i/len(queries)])
	})
}

// around asks about points near spots, so that queries are as packed as the map is.
func around(path func(*rand.Rand, geo.Point, int) string) func(*rand.Rand, []spot.Spot) []request {
	return func(random *rand.Rand, spots []spot.Spot) []request {
		return gets(distinctQueries, func(int) string {
			p := spots[random.IntN(len(spots))].Point()
			return path(random, geo.Point{Lat: p.Lat + random.NormFloat64()/500, Lng: p.Lng + random.NormFloat64()/500}, len(spots))
		})
	}
}

// tilePath zooms in as the map grows, which keeps the replies near one size.
func tilePath(format string) func(*rand.Rand, geo.Point, int) string {
	return func(random *rand.Rand, p geo.Point, spots int) string {
		zoom := 9 + random.Uint32N(5)
		for ; spots > 1000; spots /= 4 {
			zoom++
		}
		id := tile.At(tile.Project(p), zoom)
		return fmt.Sprintf("/api/tiles/%d/%d/%d.%s", id.Z, id.X, id.Y, format)
	}
}

// readsSuite times the reads at three sizes of map, while votes arrive.
func readsSuite(h *harness) {
	var smaller []timing
	for _, size := range []int{1000, 10_000, 100_000} {
		spots := inventedSpots(size)
		ours := h.serve(h.database(spots)).URL
		peer := h.killAtReset(h.peer.Serve("LIMITER=none", "DATABASE_URL="+h.database(spots), "INDEX=1")).URL
		stopVoting := voteSteadily(ours, size)

		random := rand.New(rand.NewPCG(*seed, uint64(size)))
		candidates := []candidate{h.candidate("stats", load{url: ours, requests: repeated("/api/stats")})}
		var searchRequests []request
		for i, r := range reads {
			requests := r.requests(random, spots)
			if i == 0 {
				searchRequests = requests
			}
			candidates = append(candidates,
				h.candidate(r.name, load{url: ours, requests: requests}),
				h.candidate(r.name+", from Postgres", load{url: peer, requests: requests}))
		}
		candidates = append(candidates, h.candidate("search, from Postgres by tsvector", load{url: peer, requests: under("/tsvector", searchRequests)}))
		times := compare(fmt.Sprint(size, " spots"), candidates...)
		stopVoting()
		h.reset()

		last := len(times) - 1
		printRatio("search against tsvector, which forgives no typo", times[1].perSecond/times[last].perSecond)
		for i, r := range reads {
			atLeast(r.name+" against Postgres", times[1+2*i].perSecond/times[2+2*i].perSecond, r.overPeer)
			atLeast(r.name+" against stats", times[1+2*i].perSecond/times[0].perSecond, 0.2)
		}
		for i := range smaller {
			if i == 0 || i%2 == 1 {
				atMost(candidates[i].name+", time against a tenth of the spots", smaller[i].perSecond/times[i].perSecond, 2)
			}
		}
		smaller = times[:last]
	}
}

// under returns requests with a prefix on their paths.
func under(prefix string, requests []request) []request {
	requests = slices.Clone(requests)
	for i := range requests {
		requests[i].path = prefix + requests[i].path
	}
	return requests
}

// voteSteadily sends 50 votes a second until it is stopped.
func voteSteadily(server string, spots int) (stop func()) {
	ctx, cancel := context.WithCancel(background)
	var voters sync.WaitGroup
	voters.Go(func() {
		for ticks, voter := time.Tick(time.Second/50), visitors; ctx.Err() == nil; voter++ {
			<-ticks
			voters.Go(func() { fetch(server, vote(voter, 1+rand.IntN(spots))) })
		}
	})
	return func() {
		cancel()
		voters.Wait()
	}
}
