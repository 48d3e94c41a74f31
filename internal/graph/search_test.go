package graph

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/travel"
	"spotwatch/osm/pbf"
)

// randomTown is a ragged grid in which each way joins two neighbours through a bend of its own. It keeps what it
// tagged in plain form, so that paths can be judged without the code that reads tags.
type randomTown struct {
	extract
	*rand.Rand
	nodeAt    map[geo.Point]int64
	allowed   map[[2]int64]modeSet // from one node to the next
	barred    map[int64]modeSet
	forbidden [][]int64 // runs of nodes that no vehicle may take
}

const townSide, blockMeters = 7, 200

func newRandomTown(seed uint64) *randomTown {
	town := &randomTown{Rand: rand.New(rand.NewPCG(seed, 0)), nodeAt: map[geo.Point]int64{}, allowed: map[[2]int64]modeSet{}, barred: map[int64]modeSet{}}
	corner := geo.Point{Lat: 120*town.Float64() - 60, Lng: 60}
	addNode := func(row, column float64) int64 {
		n := pbf.Node{ID: int64(len(town.nodes))}
		n.Position = pbf.At(corner.Offset(blockMeters*(row+0.4*town.Float64()), blockMeters*(column+0.4*town.Float64())))
		if town.IntN(25) == 0 {
			n.Tags, town.barred[n.ID] = tagsOf("barrier=bollard"), motors
		}
		town.nodes, town.nodeAt[n.Point()] = append(town.nodes, n), n.ID
		return n.ID
	}
	for i := range townSide * townSide {
		addNode(float64(i/townSide), float64(i%townSide))
	}
	for i := range int64(townSide * townSide) {
		row, column := float64(i/townSide), float64(i%townSide)
		if column < townSide-1 {
			town.addWay(i, addNode(row, column+0.5), i+1)
		}
		if row < townSide-1 {
			town.addWay(i, addNode(row+0.5, column), i+townSide)
		}
	}
	for range 40 {
		town.addRestriction()
	}
	return town
}

func (town *randomTown) addWay(nodes ...int64) {
	choices := []struct {
		tags          string
		forward, back modeSet
	}{
		{"highway=residential", everyone, everyone},
		{"highway=residential", everyone, everyone},
		{"highway=tertiary surface=dirt", everyone, everyone},
		{"highway=primary", everyone, everyone},
		{"highway=primary maxspeed:backward=20", everyone, everyone},
		{"highway=secondary oneway=yes", everyone, walkers},
		{"highway=residential oneway=-1 oneway:bicycle=no", bicycles | walkers, everyone},
		{"highway=service motor_vehicle=destination", everyone, everyone},
		{"highway=service access=private", 0, 0},
		{"highway=footway", walkers, walkers},
		{"highway=motorway oneway=no", motors, motors},
	}
	choice := choices[town.IntN(len(choices))]
	town.ways = append(town.ways, pbf.Way{ID: int64(len(town.ways)), Nodes: nodes, Tags: tagsOf(choice.tags)})
	for i := range 2 {
		town.allowed[[2]int64{nodes[i], nodes[i+1]}], town.allowed[[2]int64{nodes[i+1], nodes[i]}] = choice.forward, choice.back
	}
}

// waysFrom returns each usable way that ends at a node, with its nodes in order from there.
func (town *randomTown) waysFrom(node int64) (ways []pbf.Way) {
	for _, w := range town.ways {
		if w.Nodes = slices.Clone(w.Nodes); w.Nodes[2] == node {
			slices.Reverse(w.Nodes)
		}
		if w.Nodes[0] == node && town.allowed[[2]int64(w.Nodes)] != 0 {
			ways = append(ways, w)
		}
	}
	return ways
}

// addRestriction walks along two to four ways, and forbids that walk or else every departure from it.
func (town *randomTown) addRestriction() {
	var (
		walk       = []int64{town.Int64N(townSide * townSide)}
		r          = pbf.Relation{}
		departures [][]int64
	)
	for length := 2 + town.IntN(3); len(r.Members) < length; {
		ways := town.waysFrom(walk[len(walk)-1])
		if len(ways) == 0 {
			return
		}
		taken := ways[town.IntN(len(ways))]
		if slices.Contains(walk, taken.Nodes[2]) {
			return
		}
		for _, other := range ways {
			if len(walk) > 1 && other.ID != taken.ID {
				departures = append(departures, append(slices.Clone(walk), other.Nodes[1]))
			}
		}
		walk, r.Members = append(walk, taken.Nodes[1:]...), append(r.Members, pbf.Member{Type: pbf.WayMember, ID: taken.ID, Role: "via"})
	}
	r.Members[0].Role, r.Members[len(r.Members)-1].Role = "from", "to"
	if len(r.Members) == 2 {
		r.Members = append(r.Members, pbf.Member{Type: pbf.NodeMember, ID: walk[2], Role: "via"})
	}
	town.Shuffle(len(r.Members), func(i, j int) { r.Members[i], r.Members[j] = r.Members[j], r.Members[i] })

	value, runs := "no_left_turn", [][]int64{walk[:len(walk)-1]}
	if town.IntN(4) == 0 {
		value, runs = "only_left_turn", departures
	}
	r.Tags = tagsOf("type=restriction restriction=" + value)
	town.relations = append(town.relations, r)
	for _, run := range runs {
		town.forbidden = append(town.forbidden, run[1:])
	}
}

// mayEnd reports whether the last step of a run of nodes is legal.
func (town *randomTown) mayEnd(nodes []int64, m mode) bool {
	last := len(nodes) - 1
	passesBarrier := last >= 2 && town.barred[nodes[last-1]]&m.bit() != 0 && nodes[last] != nodes[last-2]
	return town.allowed[[2]int64(nodes[last-1:])]&m.bit() != 0 && !passesBarrier &&
		(m == foot || !slices.ContainsFunc(town.forbidden, func(run []int64) bool { return slices.Equal(run, nodes[max(0, len(nodes)-len(run)):]) }))
}

func (town *randomTown) nodesOf(t *testing.T, line geo.Line) (nodes []int64) {
	for _, p := range line {
		id, ok := town.nodeAt[p]
		require.True(t, ok, "the line leaves the road")
		nodes = append(nodes, id)
	}
	return nodes
}

type hazard struct {
	center         geo.Point
	radius, weight float64
}

func (h hazard) meets(line geo.Line) bool {
	for i := range line {
		if meters, _ := geo.DistanceToSegment(h.center, line[max(i-1, 0)], line[i]); meters <= h.radius+marginMeters {
			return true
		}
	}
	return false
}

// reference is plain Dijkstra, with no bounds, corridor, automaton or index: a walker remembers its last nodes.
// Only the times of arcs and turns are the graph's own.
type reference struct {
	*randomTown
	*profile
	t       *testing.T
	by      mode
	hazards []hazard
	price   float64
	// lastResort is the cost of one.
	lastResort func(in, out arc) float64
}

type walker struct {
	nodes []int64
	last  arc
	cost  float64
}

// onward returns a walker for each legal next arc.
func (r *reference) onward(w walker, at junction) (next []walker) {
	for _, out := range r.exitsOf(at) {
		line := r.line(out)
		n, legal := walker{nodes: slices.Clone(w.nodes), last: out, cost: w.cost + float64(r.seconds(out))}, true
		for _, node := range r.nodesOf(r.t, line)[1:] {
			n.nodes = append(n.nodes, node)
			legal = legal && r.mayEnd(n.nodes, r.by)
		}
		for _, h := range r.hazards {
			if h.meets(line) && !h.meets(line[:1]) {
				n.cost += r.price * h.weight
			}
		}
		if legal {
			next = append(next, n)
		}
	}
	if len(w.nodes) == 1 {
		return next
	}
	for i := range next {
		in, out := w.last, next[i].last
		next[i].cost += float64(r.timeToTurn(in, out))
		if out == in.reverse() && len(next) > 1 || r.kind(out).NoThrough&^r.kind(in).NoThrough&r.bit != 0 {
			next[i].cost += r.lastResort(in, out)
		}
	}
	return next
}

func (r *reference) start(from junction) walker {
	return walker{nodes: []int64{r.nodeAt[r.position(from).Point()]}}
}

// memory is the end of a walk that could still grow into a forbidden run, and at least its last arc.
func (r *reference) memory(w walker) string {
	longest := 0
	for _, run := range r.forbidden {
		for n := longest + 1; n < len(run) && n <= len(w.nodes); n++ {
			if slices.Equal(run[:n], w.nodes[len(w.nodes)-n:]) {
				longest = n
			}
		}
	}
	return fmt.Sprint(w.last, w.nodes[len(w.nodes)-longest:])
}

func (r *reference) leastCost(from, to junction) float64 {
	seen := map[string]bool{}
	for open := r.onward(r.start(from), from); len(open) > 0; {
		best := 0
		for i := range open {
			if open[i].cost < open[best].cost {
				best = i
			}
		}
		w := open[best]
		open = slices.Delete(open, best, best+1)
		if r.head(w.last) == to {
			return w.cost
		}
		if key := r.memory(w); !seen[key] {
			seen[key], open = true, append(open, r.onward(w, r.head(w.last))...)
		}
	}
	return math.Inf(1)
}

// costOf walks a path, and fails the test if any step is illegal or its line is not that of its roads.
func (r *reference) costOf(p Path, from junction) float64 {
	w, at := r.start(from), from
	for _, l := range p.legs {
		if l.meters > 0 {
			next := r.onward(w, at)
			i := slices.IndexFunc(next, func(n walker) bool { return n.last == l.arc })
			require.GreaterOrEqual(r.t, i, 0, "an illegal move after %v", w.nodes)
			w, at = next[i], r.head(l.arc)
		}
	}
	require.Equal(r.t, w.nodes, r.nodesOf(r.t, p.Line))
	return w.cost
}

func TestSearchesMatchPlainDijkstra(t *testing.T) {
	var found, unreachable, detours, viaWayStates int
	for seed := range uint64(25) {
		town := newRandomTown(seed)
		g := town.build(t, earth)
		viaWayStates += len(g.turns.lastArcs)
		for i := range 12 {
			by := mode(i) % modeCount
			r := &reference{randomTown: town, profile: &g.profiles[by], t: t, by: by, lastResort: func(arc, arc) float64 { return lastResortSeconds }}
			from, to := town.Uint32N(uint32(len(g.lats))), town.Uint32N(uint32(len(g.lats)))
			name := fmt.Sprintf("seed %d, trip %d", seed, i)
			if from == to {
				continue
			}

			want := r.leastCost(from, to)
			trip := &Trip{profile: r.profile, from: g.position(from).Point(), to: g.position(to).Point()}
			err := trip.findQuickest(t.Context(), g.snap(trip.from, 1, anySegment), g.snap(trip.to, 1, anySegment))
			if math.IsInf(want, 1) {
				require.ErrorIs(t, err, travel.ErrNoRoute, name)
				unreachable++
				continue
			}
			require.NoError(t, err, name)
			require.InDelta(t, want, r.costOf(trip.Quickest, from), 0.01, name)
			require.InDelta(t, want, trip.Quickest.Seconds+float64(len(trip.lastResorts))*lastResortSeconds, 0.01, name)
			require.InDelta(t, trip.Quickest.Line.Length(), trip.Quickest.Meters, 0.01, name)
			found++
			if len(trip.lastResorts) == 0 && r.checkDetours(trip, from, to, name) {
				detours++
			}
		}
	}
	for name, count := range map[string]int{"routes": found, "trips with none": unreachable, "detours": detours, "via way states": viaWayStates} {
		assert.Greater(t, count, 20, "too few %s were tried", name)
	}
}

// checkDetours reports whether hazards moved the cheapest path off the quickest.
func (r *reference) checkDetours(trip *Trip, from, to junction, name string) bool {
	t := r.t
	const unlimited = 1e6
	wide, err := trip.Corridor(t.Context(), unlimited)
	require.NoError(t, err)
	limit := (1 + r.Float64()/2) * trip.Quickest.Seconds
	narrow, err := trip.Corridor(t.Context(), limit)
	require.NoError(t, err)

	for range 12 {
		center := r.nodes[r.IntN(len(r.nodes))].Point().Offset(60*r.NormFloat64(), 60*r.NormFloat64())
		h := hazard{center: center, radius: 10 + 200*r.Float64(), weight: 5 * r.Float64()}
		circle := r.Circle(h.center, h.radius)
		wide.Charge(&circle, h.weight)
		narrow.Charge(&circle, h.weight)
		if !h.meets(geo.Line{trip.from}) && !h.meets(geo.Line{trip.to}) {
			r.hazards = append(r.hazards, h)
		}
	}
	r.price, r.lastResort = trip.Quickest.Seconds*r.Float64(), func(arc, arc) float64 { return math.Inf(1) }

	cheapest, err := wide.Cheapest(t.Context(), r.price, unlimited)
	require.NoError(t, err)
	want := r.leastCost(from, to)
	require.InEpsilon(t, want, r.costOf(cheapest, from), 1e-5, name)

	limited, err := narrow.Cheapest(t.Context(), r.price, limit)
	require.NoError(t, err)
	require.LessOrEqual(t, limited.Seconds, limit+0.01, name)
	if cost := r.costOf(limited, from); cheapest.Seconds < limit-0.01 {
		require.InEpsilon(t, want, cost, 1e-5, "%s: a limit that does not bind", name)
	}
	return !slices.Equal(cheapest.Line, trip.Quickest.Line)
}

func TestChargesOnTheFirstAndLastRoad(t *testing.T) {
	s := draw(strings.Join([]string{
		"    v        w",
		"a      p  x      b",
		"",
		"c         y  q   d",
	}, "\n"), "apxb", "bd", "dqyc", "ca")
	for circles, want := range map[string]string{
		"":   "pxbdq",
		"v":  "pxbdq", // behind the start
		"y":  "pxbdq", // beyond the finish
		"x":  "pacyq",
		"w":  "pacyq",
		"pq": "pxbdq",
		"d":  "pacyq",
	} {
		trip, err := s.plan(t, "pq", travel.Car)
		require.NoError(t, err)
		corridor, err := trip.Corridor(t.Context(), 1000)
		require.NoError(t, err)
		for _, letter := range circles {
			circle := trip.Circle(s.points[letter], 120)
			corridor.Charge(&circle, 1)
		}
		path, err := corridor.Cheapest(t.Context(), 1000, 1000)
		require.NoError(t, err)
		assert.Equal(t, want, s.spell(path), circles)
	}
}
