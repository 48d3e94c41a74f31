package graph

import (
	"context"
	"math"
)

// largeComponent is the number of arcs from which a network counts as more than an island. The largest always does.
const largeComponent = 2000

// markConnected notes, for each mode, the segments that lie in a large strongly connected component.
func (g *Graph) markConnected(ctx context.Context) error {
	g.connected = make([]modeSet, len(g.meters))
	for m := range g.profiles {
		p := &g.profiles[m]
		var largest []state
		mark := func(component []state) {
			for _, s := range component {
				g.connected[g.arcOf(s).segment()] |= p.bit
			}
		}
		anyLarge := false
		p.eachComponent(func(component []state) {
			if len(component) >= largeComponent {
				mark(component)
				anyLarge = true
			} else if len(component) > max(1, len(largest)) {
				largest = append(largest[:0], component...)
			}
		})
		if !anyLarge {
			mark(largest)
		}
		if ctx.Err() != nil {
			break
		}
	}
	return ctx.Err()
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
