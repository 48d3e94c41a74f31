package graph

import (
	"math"
)

// state is where a traveller stands: at the head of an arc. It is that arc's number, unless the last few arcs were the
// beginning of a turn restriction with via ways. Those states are numbered after the arcs.
type state uint32

// profile is the graph as one mode sees it.
type profile struct {
	*Graph
	*modeRules
	bit       modeSet
	byKind    []traits
	leastPace float32
}

// traits is what the innermost loops need of a kind, worked out for one mode.
type traits struct {
	paces                     [2]float32 // seconds per metre by direction, or 0 where closed
	rank                      uint8
	ferry, noThrough, builtUp bool
}

func newProfile(g *Graph, m mode) profile {
	p := profile{Graph: g, modeRules: &modes[m], bit: m.bit(), leastPace: math.MaxFloat32}
	for _, k := range g.kinds {
		c := &classes[k.Class]
		t := traits{rank: c.rank, ferry: c.isFerry(), noThrough: k.NoThrough&p.bit != 0, builtUp: k.BuiltUp}
		for direction, speed := range k.Speeds[m] {
			if speed > 0 {
				t.paces[direction] = 3.6 / float32(speed)
				p.leastPace = min(p.leastPace, t.paces[direction])
			}
		}
		p.byKind = append(p.byKind, t)
	}
	return p
}

func (p *profile) traits(a arc) *traits  { return &p.byKind[p.kindIDs[a.segment()]] }
func (p *profile) pace(a arc) float32    { return p.traits(a).paces[a.direction()] }
func (p *profile) isOpen(a arc) bool     { return p.pace(a) > 0 }
func (p *profile) seconds(a arc) float32 { return p.pace(a) * p.meters[a.segment()] }

// move is a legal way to go on from a junction.
type move struct {
	arc         arc
	to          state
	turnSeconds float32
	// lastResort marks a U-turn short of a dead end, and the entry to a road that is closed to through traffic.
	lastResort bool
}

// moves returns every legal move from a state, in the memory of buffer.
func (p *profile) moves(from state, buffer []move) []move {
	in := p.arcOf(from)
	at, moves := p.head(in), buffer[:0]
	barred, inNoThrough := p.barriers[at]&p.bit != 0, p.traits(in).noThrough
	for _, out := range p.exitsOf(at) {
		if !p.isOpen(out) || barred && out != in.reverse() {
			continue
		}
		to := state(out)
		if p.junctionInfo[at].restricted {
			if rule, ok := p.turns.rules[turn{from, out}]; ok {
				if to = rule.next; rule.forbidden&p.bit != 0 {
					continue
				}
			}
		}
		lastResort := out == in.reverse() || !inNoThrough && p.traits(out).noThrough
		moves = append(moves, move{arc: out, to: to, turnSeconds: p.timeToTurn(in, out), lastResort: lastResort})
	}
	if len(moves) == 1 && moves[0].arc == in.reverse() {
		moves[0].lastResort = false
	}
	return moves
}

// timeToTurn is the time lost between two arcs.
func (p *profile) timeToTurn(in, out arc) (seconds float32) {
	if out == in.reverse() {
		return p.uTurnSeconds
	}
	at, from, to := p.tail(out), p.traits(in), p.traits(out)
	if to.ferry && !from.ferry {
		return boardingSeconds
	}
	if len(p.exitsOf(at)) <= 2 {
		return 0
	}
	if degrees := abs(p.turnDegrees(in, out)); degrees > straightDegrees {
		seconds = p.turnSeconds * float32(degrees) / 90
	}
	if from.rank < p.junctionInfo[at].topRank {
		seconds += p.giveWaySeconds
	}
	if !from.builtUp {
		seconds /= 2 // there is less traffic to wait for
	}
	return seconds
}

// straightDegrees is the largest change of direction that counts as going straight on.
const straightDegrees = 25

// turnDegrees is the change of direction between two arcs, from -180 to 180. Right is positive.
func (g *Graph) turnDegrees(in, out arc) int {
	const halfTurn = 128
	return int(int8(g.bearings[out]-g.bearings[in.reverse()]-halfTurn)) * 180 / halfTurn
}

func abs(n int) int { return max(n, -n) }
