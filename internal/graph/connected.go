package graph

import (
	"context"
	"math"
	"slices"
)

// mainNetworkStates is the size from which a strongly connected component is a main network. There can be several,
// as on a large island. On a map that has none so large, the largest is.
const mainNetworkStates = 2000

// The two ends of a trip, as indexes.
const (
	atStart = iota
	atFinish
)

// markConnected notes, for each mode, the segments that lead to a main network and those to which one leads.
func (g *Graph) markConnected(ctx context.Context) error {
	g.connected = [2][]modeSet{make([]modeSet, len(g.meters)), make([]modeSet, len(g.meters))}
	for m := range g.profiles {
		if err := ctx.Err(); err != nil {
			return err
		}
		if largest := g.profiles[m].markConnected(mainNetworkStates); largest < mainNetworkStates {
			g.profiles[m].markConnected(max(2, largest))
		}
	}
	return nil
}

// markConnected returns the size of the largest component.
func (p *profile) markConnected(mainSize int) (largest int) {
	var (
		marked  = [2][]bool{make([]bool, p.stateCount()), make([]bool, p.stateCount())}
		reached []state
		moves   []move
	)
	mark := func(end int, s state) {
		marked[end][s] = true
		p.connected[end][p.arcOf(s).segment()] |= p.bit
	}
	leadsToMain := func(s state) bool {
		moves = p.moves(s, moves)
		return slices.ContainsFunc(moves, func(m move) bool { return marked[atStart][m.to] })
	}
	// A component comes after all those that it leads to.
	p.eachComponent(func(component []state) {
		largest = max(largest, len(component))
		if len(component) >= mainSize {
			reached = append(reached, component[0])
		} else if !slices.ContainsFunc(component, leadsToMain) {
			return
		}
		for _, s := range component {
			mark(atStart, s)
		}
	})
	for len(reached) > 0 {
		moves, reached = p.moves(reached[len(reached)-1], moves), reached[:len(reached)-1]
		for _, m := range moves {
			if !marked[atFinish][m.to] {
				mark(atFinish, m.to)
				reached = append(reached, m.to)
			}
		}
	}
	return largest
}

// eachComponent finds the strongly connected components by Gabow's path-based algorithm. It keeps its own stack,
// since the search goes millions deep.
func (p *profile) eachComponent(visit func([]state)) {
	const (
		done    = math.MaxUint32
		leaving = 1 << 31 // marks, in work, the return from a state
	)
	var (
		depths     = make([]uint32, p.stateCount()) // 1 + the state's index in path, or 0 if it is unseen
		path, work []state
		roots      []uint32 // the depths at which the open components begin
		moves      []move
	)
	for a := range p.tails {
		if p.isOpen(arc(a)) {
			work = append(work, state(a))
		}
		for len(work) > 0 {
			s := work[len(work)-1]
			work = work[:len(work)-1]
			switch depth := depths[s&^leaving]; {
			case s&leaving != 0:
				if roots[len(roots)-1] == depth {
					visit(path[depth-1:])
					for _, member := range path[depth-1:] {
						depths[member] = done
					}
					path, roots = path[:depth-1], roots[:len(roots)-1]
				}
			case depth == 0:
				path, work = append(path, s), append(work, s|leaving)
				depths[s], roots = uint32(len(path)), append(roots, uint32(len(path)))
				moves = p.moves(s, moves)
				for _, m := range moves {
					work = append(work, m.to)
				}
			case depth != done:
				for roots[len(roots)-1] > depth {
					roots = roots[:len(roots)-1]
				}
			}
		}
	}
}
