package main

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"spotwatch/geo"
	"spotwatch/internal/launch"
	"spotwatch/internal/live"
	"spotwatch/internal/route"
	"spotwatch/internal/spot"
	"spotwatch/internal/travel"
	"spotwatch/osm"
)

const (
	maxSlowdown = 1.5
	maxCalls    = 4
)

// result sums up the trips of one case.
type result struct {
	target
	plainRisk, firstRisk int
	endRisk              int     // the part of firstRisk that lies at either end, which no route can miss
	worse                int     // trips whose first route is riskier than a plain one
	saferButSlow         int     // trips whose first route is a plain one over the time allowed to detours
	slowest, slowdowns   float64 // over each trip's quickest time: the most for a first route that is a detour, and the sum for all
	calls, mostCalls     int
}

func (r result) ratio() float64 { return float64(r.firstRisk) / float64(r.plainRisk) }

func (r result) holds() bool {
	return r.ratio() <= r.maxRatio && r.worse == 0 && r.slowest <= maxSlowdown && r.mostCalls <= maxCalls
}

// trial is the server's own planner, on one town's roads.
type trial struct {
	*rand.Rand
	town
	router *osm.Router
	calls  int
}

func measureTown(ctx context.Context, town town, trips int, seed uint64) (results []result, err error) {
	valhalla, err := launch.Valhalla(town.pbf)
	if err != nil {
		return nil, err
	}
	defer valhalla.Kill()

	t := &trial{town: town}
	t.router = osm.NewRouter(osm.Settings{ValhallaURL: valhalla.URL},
		osm.Options{Now: time.Now, OnCall: func(string, string, time.Duration) { t.calls++ }})
	for _, target := range town.cases {
		t.Rand = rand.New(rand.NewPCG(seed, xxhash.Sum64String(town.name)+uint64(target.spots)))
		r, err := t.measure(ctx, target, trips)
		if err != nil {
			return nil, err
		}
		results = append(results, r)
	}
	return results, nil
}

func (t *trial) measure(ctx context.Context, target target, trips int) (result, error) {
	points, err := t.points(ctx, target.spots+2*trips)
	if err != nil {
		return result{}, err
	}
	spots := make([]spot.Spot, target.spots)
	for i := range spots {
		spots[i] = spot.Spot{ID: int64(i + 1), Report: spot.Report{Lat: points[i].Lat, Lng: points[i].Lng, Severity: 1 + t.IntN(5)}}
	}
	dangers := live.New()
	dangers.Replace(spots)
	planner := route.NewPlanner(t.router, dangers)

	r := result{target: target}
	for ends := range slices.Chunk(points[target.spots:], 2) {
		plain, err := t.plainRoutes(ctx, planner, ends[0], ends[1])
		if err != nil {
			return result{}, err
		}
		t.calls = 0
		routes, err := planner.Plan(ctx, route.Trip{From: ends[0], To: ends[1]})
		if err != nil {
			return result{}, err
		}
		r.add(plain, routes[0], t.calls)
	}
	return r, nil
}

// plainRoutes is all that Valhalla offers by itself, scored.
func (t *trial) plainRoutes(ctx context.Context, planner *route.Planner, from, to geo.Point) ([]route.Route, error) {
	paths, err := t.router.Paths(ctx, osm.Trip{From: from, To: to, Mode: travel.Car})
	if err != nil {
		return nil, err
	}
	routes := make([]route.Route, len(paths))
	for i, path := range paths {
		routes[i].Path = path
		if routes[i].Score, err = planner.Score(ctx, path.Line, ""); err != nil {
			return nil, err
		}
	}
	return routes, nil
}

func (r *result) add(plain []route.Route, first route.Route, calls int) {
	quickest := first.Seconds
	for _, p := range plain {
		quickest = min(quickest, p.Seconds)
	}
	bestRisk := math.MaxInt
	for _, p := range plain {
		bestRisk = min(bestRisk, p.Risk)
	}
	if bestRisk < first.Risk {
		r.worse++
	}
	r.plainRisk, r.firstRisk, r.endRisk = r.plainRisk+bestRisk, r.firstRisk+first.Risk, r.endRisk+riskAtEnds(first)

	slowdown := 1.0
	if quickest > 0 {
		slowdown = first.Seconds / quickest
	}
	if r.slowdowns += slowdown; first.Avoids {
		r.slowest = max(r.slowest, slowdown)
	} else if slowdown > maxSlowdown {
		r.saferButSlow++
	}
	r.calls, r.mostCalls = r.calls+calls, max(r.mostCalls, calls)
}

func riskAtEnds(r route.Route) (risk int) {
	start, end := r.Line[0], r.Line[len(r.Line)-1]
	for _, d := range r.Dangers {
		if min(geo.Distance(d.Point(), start), geo.Distance(d.Point(), end)) <= route.BufferMeters {
			risk += d.Severity
		}
	}
	return risk
}

// points draws evenly from the town's box, or in a coastal town from along the routes between such points.
func (t *trial) points(ctx context.Context, count int) ([]geo.Point, error) {
	var points []geo.Point
	for len(points) < count {
		if !t.coastal {
			points = append(points, t.anywhere())
			continue
		}
		paths, err := t.router.Paths(ctx, osm.Trip{From: t.anywhere(), To: t.anywhere(), Mode: travel.Car})
		if err == nil {
			points = append(points, paths[0].Line[t.IntN(len(paths[0].Line))])
		} else if !errors.Is(err, travel.ErrNoRoute) {
			return nil, err
		}
	}
	return points, nil
}

func (t *trial) anywhere() geo.Point {
	b := t.bounds
	return geo.Point{Lat: b.South + t.Float64()*(b.North-b.South), Lng: b.West + t.Float64()*(b.East-b.West)}
}
