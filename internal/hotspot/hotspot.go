// Package hotspot groups weighted points into circles by greedy covering: take the heaviest circle, remove its points,
// and repeat. It does no I/O.
package hotspot

import (
	"container/heap"
	"math"

	"spotwatch/geo"
)

// RadiusMeters is the radius of every circle.
const RadiusMeters = 150

const squaredRadius = RadiusMeters * RadiusMeters

// Point is a position with a weight above 0, and at most 2,000.
type Point struct {
	geo.Point
	Weight float64
}

// Circle is one hotspot.
type Circle struct {
	Center geo.Point
	Weight float64
	// Members are indexes into the points: those within RadiusMeters of Center that no heavier circle has.
	Members []int
}

// Cover returns up to limit circles, heaviest first. With a limit of len(points), every point is in exactly one.
// The order of the points does not change the circles.
func Cover(points []Point, limit int) []Circle {
	g := grids.Get().(*grid)
	defer grids.Put(g)
	g.fill(points)
	centers := g.placeCircles(limit)

	// Moving a circle can make it heavier than one that was placed before it, so the points are shared out afresh.
	for i := range g.points {
		g.points[i].left = g.points[i].weight
	}
	queue := make(candidates, len(centers))
	for i := range queue {
		queue[i] = candidate{id: i, bound: math.MaxInt64}
	}
	var circles []Circle
	for {
		best, found := queue.heaviest(func(id int) int64 { return g.weigh(centers[id]) })
		if !found {
			return circles
		}
		circles = append(circles, Circle{Center: centers[best.id], Weight: float64(best.bound) / scale, Members: g.take(centers[best.id])})
	}
}

// placeCircles starts each circle at the heaviest of the cells' centres, which bounds the work however dense the
// points are, and then moves it to where it fits best.
func (g *grid) placeCircles(limit int) (centers []geo.Point) {
	g.queueCells()
	for len(centers) < limit {
		best, found := g.queue.heaviest(func(cell int) int64 {
			if center, anyLeft := g.center(cell); anyLeft {
				return g.weigh(center)
			}
			return 0
		})
		if !found {
			break
		}
		center, _ := g.center(best.id)
		center = g.climb(center)
		g.take(center)
		centers = append(centers, center)
	}
	return centers
}

// A candidate is a possible circle.
type candidate struct {
	id    int
	bound int64 // at least its weight
}

// candidates is a heap, highest bound first.
type candidates []candidate

// heaviest is the lazy greedy step. Weights only ever fall, so the last one known is an upper bound, and only the
// candidate with the highest bound needs weighing again.
func (c *candidates) heaviest(weigh func(id int) int64) (best candidate, found bool) {
	for len(*c) > 0 {
		switch top, weight := &(*c)[0], weigh((*c)[0].id); {
		case weight == 0:
			heap.Pop(c)
		case weight < top.bound:
			top.bound = weight
			heap.Fix(c, 0)
		default:
			return *top, true
		}
	}
	return candidate{}, false
}

func (c candidates) Len() int      { return len(c) }
func (c candidates) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c *candidates) Push(x any)   { *c = append(*c, x.(candidate)) }

func (c candidates) Less(i, j int) bool {
	return c[i].bound > c[j].bound || c[i].bound == c[j].bound && c[i].id < c[j].id
}

func (c *candidates) Pop() any {
	*c = (*c)[:len(*c)-1]
	return nil
}
