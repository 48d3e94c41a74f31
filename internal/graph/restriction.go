package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"spotwatch/osm/pbf"
)

// restrictionRelation is a turn restriction as the map gives it, for the modes that share one value of its tag.
type restrictionRelation struct {
	modes             modeSet
	value             string // such as no_left_turn or only_straight_on
	from, viaWays, to []int64
	viaNode           int64
}

func readRestrictions(r *pbf.Relation) (found []restrictionRelation) {
	if !strings.HasPrefix(r.Tags.Get("type"), "restriction") {
		return nil
	}
	var members restrictionRelation
	for _, m := range r.Members {
		switch {
		case m.Type == pbf.NodeMember && m.Role == "via":
			members.viaNode = m.ID
		case m.Type != pbf.WayMember:
		case m.Role == "from":
			members.from = append(members.from, m.ID)
		case m.Role == "via":
			members.viaWays = append(members.viaWays, m.ID)
		case m.Role == "to":
			members.to = append(members.to, m.ID)
		}
	}
	for m := range modeCount {
		value := restrictionFor(r.Tags, m)
		if !strings.HasPrefix(value, "no_") && !strings.HasPrefix(value, "only_") || strings.HasSuffix(value, "_on_red") {
			continue
		}
		if last := len(found) - 1; last >= 0 && found[last].value == value {
			found[last].modes |= m.bit()
		} else {
			members.modes, members.value = m.bit(), value
			found = append(found, members)
		}
	}
	return found
}

// restrictionFor returns the value that binds m, if any. A restriction for certain hours is obeyed at all hours.
func restrictionFor(tags pbf.Tags, m mode) string {
	read := func(key string) string {
		conditional, _, _ := strings.Cut(tags.Get(key+":conditional"), "@")
		return cmp.Or(tags.Get(key), strings.TrimSpace(conditional))
	}
	exempt := strings.FieldsFunc(tags.Get("except"), func(r rune) bool { return r == ';' || r == ',' || r == ' ' })
	for _, key := range modes[m].keys {
		if slices.Contains(exempt, key) {
			return ""
		}
		if value := read("restriction:" + key); value != "" {
			return value
		}
	}
	// The older form names the vehicle in the type, as in type=restriction:hgv.
	vehicle, named := strings.CutPrefix(tags.Get("type"), "restriction:")
	if named && !slices.Contains(modes[m].keys, vehicle) || !named && m == foot {
		return ""
	}
	return read("restriction")
}

// resolveRestrictions turns relations into sequences of arcs that may not be travelled, in their stored form.
// It leaves out those whose members are missing or do not meet.
func resolveRestrictions(g *Graph, relations []restrictionRelation, wayIDs []int64, junctionOf func(node int64) (junction, bool)) []uint32 {
	fromArcs := map[int64][]arc{}
	for _, r := range relations {
		for _, id := range r.from {
			fromArcs[id] = nil
		}
	}
	for s, id := range wayIDs {
		if arcs, wanted := fromArcs[id]; wanted {
			fromArcs[id] = append(arcs, forward(segment(s)), forward(segment(s)).reverse())
		}
	}

	var packed []uint32
	for _, r := range relations {
		via, hasVia := junctionOf(r.viaNode)
		for _, id := range r.from {
			for _, from := range fromArcs[id] {
				if len(r.viaWays) == 0 && (!hasVia || g.head(from) != via) {
					continue
				}
				sequences := r.follow(g, from, wayIDs)
				if strings.HasPrefix(r.value, "only_") {
					sequences = g.departuresFrom(sequences)
				}
				for _, arcs := range sequences {
					packed = append(packed, uint32(r.modes), uint32(len(arcs)))
					for _, a := range arcs {
						packed = append(packed, uint32(a))
					}
				}
			}
		}
	}
	return packed
}

// follow returns the sequences of arcs that begin with from, pass along every via way, and end on a to way.
func (r *restrictionRelation) follow(g *Graph, from arc, wayIDs []int64) (found [][]arc) {
	const maxSteps = 200 // a relation that needs more is a mapping error
	pending := [][]arc{{from}}
	for i := 0; i < min(len(pending), maxSteps); i++ {
		arcs := pending[i]
		last := arcs[len(arcs)-1]
		viaDone := !slices.ContainsFunc(r.viaWays, func(id int64) bool {
			return !slices.ContainsFunc(arcs[1:], func(a arc) bool { return wayIDs[a.segment()] == id })
		})
		for _, next := range g.exitsOf(g.head(last)) {
			id, longer := wayIDs[next.segment()], append(slices.Clip(arcs), next)
			// A way may run through the junction, so that "from it to itself" has two meanings.
			meant := id != wayIDs[last.segment()] || (next == last.reverse()) == strings.HasSuffix(r.value, "u_turn")
			if viaDone && meant && slices.Contains(r.to, id) {
				found = append(found, longer)
			} else if slices.Contains(r.viaWays, id) && !slices.Contains(arcs, next) && !slices.Contains(arcs, next.reverse()) {
				pending = append(pending, longer)
			}
		}
	}
	return found
}

// departuresFrom returns every sequence that begins like one of those allowed, and then leaves them all.
func (g *Graph) departuresFrom(allowed [][]arc) (departures [][]arc) {
	for _, arcs := range allowed {
		for length := 1; length < len(arcs); length++ {
			for _, next := range g.exitsOf(g.tail(arcs[length])) {
				taken := append(slices.Clone(arcs[:length]), next)
				if !slices.ContainsFunc(allowed, func(other []arc) bool { return slices.Equal(other[:min(len(other), len(taken))], taken) }) {
					departures = append(departures, taken)
				}
			}
		}
	}
	return departures
}

// restrictedTurns is an automaton that spots forbidden sequences of arcs, as Aho and Corasick's spots words in a text.
type restrictedTurns struct {
	rules    map[turn]turnRule // any other turn is allowed, and leads to the state of its arc
	lastArcs []arc             // of the states that are numbered after the arcs
}

type turn struct {
	from state
	onto arc
}

type turnRule struct {
	forbidden modeSet
	next      state
}

func (g *Graph) stateCount() int { return len(g.tails) + len(g.turns.lastArcs) }

func (g *Graph) arcOf(s state) arc {
	if int(s) < len(g.tails) {
		return arc(s)
	}
	return g.turns.lastArcs[int(s)-len(g.tails)]
}

// indexRestrictions gives a state to every beginning of a forbidden sequence, and a rule to each turn from one.
func (g *Graph) indexRestrictions() {
	var (
		key        = func(arcs []arc) string { return fmt.Sprint(arcs) }
		forbidden  = map[string]modeSet{}
		states     = map[string]state{}
		beginnings [][]arc
	)
	for packed := g.restrictions; len(packed) > 0; packed = packed[2+packed[1]:] {
		var arcs []arc
		for _, a := range packed[2 : 2+packed[1]] {
			if _, known := states[key(arcs)]; len(arcs) > 0 && !known {
				s := state(arcs[0])
				if len(arcs) > 1 {
					s, g.turns.lastArcs = state(g.stateCount()), append(g.turns.lastArcs, arcs[len(arcs)-1])
				}
				states[key(arcs)], beginnings = s, append(beginnings, slices.Clip(arcs))
			}
			arcs = append(arcs, arc(a))
		}
		forbidden[key(arcs)] |= modeSet(packed[0])
	}

	g.turns.rules = map[turn]turnRule{}
	for _, arcs := range beginnings {
		at := g.head(arcs[len(arcs)-1])
		g.junctionInfo[at].restricted = true
		for _, onto := range g.exitsOf(at) {
			rule, taken := turnRule{next: state(onto)}, append(slices.Clone(arcs), onto)
			// Restrictions can overlap, so every ending of the sequence counts. The longest gives the next state.
			for start := len(taken) - 2; start >= 0; start-- {
				ending := key(taken[start:])
				rule.forbidden |= forbidden[ending]
				if next, ok := states[ending]; ok {
					rule.next = next
				}
			}
			g.turns.rules[turn{states[key(arcs)], onto}] = rule
		}
	}
}
