package graph

import (
	"context"
	"iter"
	"slices"

	"spotwatch/geo"
	"spotwatch/internal/travel"
)

// These bound the work that detours cost. Each is a number of states or junctions, beyond those that the quickest
// path needed. Only a long trip reaches them.
const (
	// allRoadsBudget takes in every road, the smallest detours first.
	allRoadsBudget = 60_000
	// mainRoadsBudget then takes in larger detours, on main roads alone.
	mainRoadsBudget = 30_000
	boundsBudget    = 100_000
)

// Corridor is the part of the graph that a trip can pass through within a time limit, with the charges on it.
// It is small, and knows the exact time from the start to each of its states, so searching it again and again is cheap.
type Corridor struct {
	*search
	ends         [2]tripEnd
	arcWeights   sparse[float32]
	pieceWeights []float32
}

// visit is what Cheapest knows of the way from a label to the finish.
type visit struct {
	cost, seconds float32
	next          uint32
	settled       bool
}

// Corridor finds the roads for paths of up to maxSeconds. Close it when done. It fails only with the context's error.
func (t *Trip) Corridor(ctx context.Context, maxSeconds float64) (*Corridor, error) {
	limit, settled := float32(maxSeconds), 0
	err := t.bounds.extend(ctx, func(_ junction, tripSeconds float32) bool {
		settled++
		return tripSeconds > limit || settled > boundsBudget
	})
	if err != nil {
		return nil, err
	}
	line := t.Quickest.Line
	c := &Corridor{
		search: t.newSearch(true), ends: [2]tripEnd{t.newEnd(t.from, line[0], true), t.newEnd(t.to, line[len(line)-1], false)},
		arcWeights: newSparse[float32](len(t.tails), 0), pieceWeights: make([]float32, len(t.pieces)),
	}
	if err := c.grow(ctx, limit); err != nil {
		return nil, err
	}
	c.visits = slices.Grow(c.visits[:0], len(c.labels))[:len(c.labels)]
	return c, nil
}

// grow settles states in the order of the quickest trip through each.
func (c *Corridor) grow(ctx context.Context, limit float32) error {
	spent := 0
	for c.queue.least() <= limit && spent < allRoadsBudget+mainRoadsBudget {
		if c.queue.least() > float32(c.Quickest.Seconds) {
			spent++
		}
		from, err := c.settleNext(ctx)
		if err != nil {
			return err
		}
		if from == none || c.finishes(from) {
			continue
		}
		for _, m := range c.movesFrom(from) {
			// A detour makes a U-turn, or cuts through a closed road, only where the quickest path does.
			if m.lastResort && !slices.Contains(c.lastResorts, turn{c.labels[from].state, m.arc}) {
				continue
			}
			if spent < allRoadsBudget || c.traits(m.arc).rank >= mainRoadRank || c.labelOf.get(uint32(m.to)) != none {
				c.take(from, m)
			}
		}
	}
	return nil
}

// Boxes yields boxes that together hold every road of the corridor.
func (c *Corridor) Boxes() iter.Seq[geo.Box] {
	return func(yield func(geo.Box) bool) {
		seen := newSparse(len(c.tree[0]), false)
		for i, l := range c.labels {
			if leaf := c.arcOf(l.state).segment() / fanout; (l.settled || i < len(c.pieces)) && !seen.get(leaf) {
				if *seen.at(leaf) = true; !yield(c.tree[0][leaf]) {
					return
				}
			}
		}
	}
}

// Cheapest returns the path with the least sum of its seconds and secondsPerWeight times the weight of the circles
// that it enters. It drops each partial path that cannot finish within maxSeconds. Where that limit binds, the path
// keeps to it, but may not be the cheapest that does. It fails with travel.ErrNoRoute or the context's error.
func (c *Corridor) Cheapest(ctx context.Context, secondsPerWeight, maxSeconds float64) (Path, error) {
	price, limit := float32(secondsPerWeight), float32(maxSeconds)
	for i := range c.visits {
		c.visits[i] = visit{cost: infinity}
	}
	// This A* runs backwards, so that the times from the start are its heuristic.
	c.queue = c.queue[:0]
	reach := func(l, next uint32, cost, seconds float32) {
		v, before := &c.visits[l], c.labels[l].seconds
		if cost += price * c.weight(l); cost < v.cost && !v.settled && before+seconds <= limit {
			*v = visit{cost: cost, seconds: seconds, next: next}
			c.queue.push(before+cost, l)
		}
	}
	for l := range uint32(len(c.pieces)) {
		if c.finishes(l) {
			reach(l, none, 0, 0)
		}
	}
	for steps := 0; len(c.queue) > 0; steps++ {
		if steps%checkEvery == 0 && ctx.Err() != nil {
			return Path{}, ctx.Err()
		}
		_, l := c.queue.pop()
		v := &c.visits[l]
		if v.settled {
			continue
		}
		v.settled = true
		if c.starts(l) {
			return c.pathFrom(l), nil
		}
		for i := c.labels[l].lastLink; i != none; i = c.links[i].next {
			link := &c.links[i]
			reach(link.from, l, v.cost+link.seconds, v.seconds+link.seconds)
		}
	}
	// Rounding can leave nothing within a limit that is barely above the quickest time.
	return Path{}, travel.ErrNoRoute
}

func (c *Corridor) pathFrom(start uint32) Path {
	var (
		labels []uint32
		weight float64
	)
	for l := start; l != none; l = c.visits[l].next {
		labels, weight = append(labels, l), weight+float64(c.weight(l))
	}
	path := c.path(labels)
	path.Weight = weight
	return path
}
