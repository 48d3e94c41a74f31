package graph

import (
	"context"
	"slices"

	"spotwatch/geo"
)

// checkEvery is how many steps a search takes between looks at its context.
const checkEvery = 1 << 12

// lowerBounds knows the least time in which the finish can be reached from any junction. It is an A* search backwards
// from the finish, which ignores turns and barriers and can be resumed. Those and charges only ever add to a cost,
// so its times are a valid heuristic for every later search of the trip.
type lowerBounds struct {
	*profile
	times sparse[float32]
	queue queue
	start geo.Plane // around the start of the trip
}

func newLowerBounds(p *profile, start geo.Point, pieces []piece) *lowerBounds {
	b := &lowerBounds{profile: p, times: newSparse(len(p.lats), infinity)}
	// A degree of longitude takes its least width in the graph, so that no distance on the plane is too long.
	area := p.tree.bounds()
	b.start = geo.PlaneAt(geo.Point{Lat: max(area.North, -area.South)})
	b.start.Origin = start
	for _, piece := range pieces {
		if piece.finishes {
			b.reach(p.tail(piece.arc), p.pace(piece.arc)*piece.meters)
		}
	}
	return b
}

// fromStart is the time of a straight line to j at top speed, less a margin for rounding.
func (b *lowerBounds) fromStart(j junction) float32 {
	return float32(0.999 * b.start.MetersTo(b.point(j)) * float64(b.leastPace))
}

func (b *lowerBounds) reach(j junction, seconds float32) {
	if known := b.times.at(j); seconds < *known {
		*known = seconds
		b.queue.push(seconds+b.fromStart(j), j)
	}
}

// extend searches on until done is true of a junction that it has settled, or until there are no more.
// No trip through that junction, or any later one, can take less than tripSeconds.
func (b *lowerBounds) extend(ctx context.Context, done func(j junction, tripSeconds float32) bool) error {
	for steps := 0; len(b.queue) > 0; steps++ {
		if steps%checkEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		tripSeconds, j := b.queue.pop()
		seconds := b.times.get(j)
		if tripSeconds > seconds+b.fromStart(j) { // a quicker way to j was found after this one
			continue
		}
		for _, out := range b.exitsOf(j) {
			if pace := b.pace(out.reverse()); pace > 0 {
				b.reach(b.head(out), seconds+pace*b.meters[out.segment()])
			}
		}
		if done(j, tripSeconds) {
			break
		}
	}
	return nil
}

// extendToStart searches on until it meets a start.
func (b *lowerBounds) extendToStart(ctx context.Context, pieces []piece) error {
	var heads []junction
	for _, piece := range pieces {
		if piece.starts && piece.finishes {
			return nil
		} else if piece.starts {
			heads = append(heads, b.head(piece.arc))
		}
	}
	return b.extend(ctx, func(j junction, _ float32) bool { return slices.Contains(heads, j) })
}

// toFinish is exact for a settled junction. Any other is at least as far as the front of the search.
func (b *lowerBounds) toFinish(j junction) float32 {
	return max(0, min(b.times.get(j), b.queue.least()-b.fromStart(j)))
}
