package hotspot

import (
	"container/heap"
	"iter"
	"math"
	"slices"
	"sync"

	"spotwatch/geo"
)

const (
	// cellsPerRadius makes a cell 50 m across. That many rows of cells make a band, so a circle touches three bands.
	cellsPerRadius = 3
	cellMeters     = RadiusMeters / cellsPerRadius

	// Cells are numbered by band, then column, then row within the band. The cells that a circle touches in one band
	// are therefore one run of numbers. A band has room for the columns of the equator, and a margin.
	columnStep = cellsPerRadius
	bandStep   = 1_000_000 * columnStep
	// A key is a cell's number, which takes 39 bits, and then a point's index in this many.
	indexBits = 24

	// Weights and positions are summed as whole millionths, since those add up the same in any order.
	scale = 1e6
)

// grid holds points sorted by cell.
type grid struct {
	columnsPerDegree float64
	keys             []int64
	points           []gridPoint // one for each key
	queue            candidates
	scratch          []gridPoint // for climb
}

// grids spares each call megabytes of garbage, which would raise the server's peak of memory by a tenth.
var grids = sync.Pool{New: func() any { return new(grid) }}

type gridPoint struct {
	geo.Point
	weight int32
	left   int32 // its weight, or 0 once a circle has taken it
}

func (g *grid) fill(points []Point) {
	var farthest float64
	for _, p := range points {
		farthest = max(farthest, math.Abs(p.Lat))
	}
	// Columns have a cell's width at the latitude where they are narrowest.
	g.columnsPerDegree = geo.PlaneAt(geo.Point{Lat: farthest}).MetersPerLng / cellMeters
	g.keys, g.points = slices.Grow(g.keys[:0], len(points)), slices.Grow(g.points[:0], len(points))
	for i, p := range points {
		g.keys = append(g.keys, g.cellAt(p.Point)<<indexBits|int64(i))
	}
	slices.Sort(g.keys)
	for i := range g.keys {
		p := points[g.index(i)]
		weight := int32(max(1, millionths(p.Weight)))
		g.points = append(g.points, gridPoint{Point: p.Point, weight: weight, left: weight})
	}
}

func millionths(n float64) int64 { return int64(math.Round(n * scale)) }

// cell is the number of the i-th point's cell, and index is that point's place among those given to fill.
func (g *grid) cell(i int) int64 { return g.keys[i] >> indexBits }
func (g *grid) index(i int) int  { return int(g.keys[i] & (1<<indexBits - 1)) }

func (g *grid) cellAt(p geo.Point) int64 {
	row, column := int64((p.Lat+90)*(geo.MetersPerDegree/cellMeters)), int64((p.Lng+180)*g.columnsPerDegree)
	return row/cellsPerRadius*bandStep + column*columnStep + row%cellsPerRadius
}

// keysNear is the range of keys, so many bands north of a cell, that may lie within some radii of it.
func keysNear(cell int64, bands, radii int) (from, to int64) {
	column, columns := cell-cell%columnStep+int64(bands)*bandStep, int64(radii*cellsPerRadius)
	return (column - columns*columnStep) << indexBits, (column + (columns+1)*columnStep) << indexBits
}

// around yields the runs of points that may lie within some radii of center, each with the place where it starts.
func (g *grid) around(center geo.Point, radii int) iter.Seq2[int, []gridPoint] {
	return func(yield func(int, []gridPoint) bool) {
		for band := -radii; band <= radii; band++ {
			from, to := keysNear(g.cellAt(center), band, radii)
			first, _ := slices.BinarySearch(g.keys, from)
			end := first
			for end < len(g.keys) && g.keys[end] < to {
				end++
			}
			if !yield(first, g.points[first:end]) {
				return
			}
		}
	}
}

// queueCells makes a candidate of each cell, whose id is the cell's first point. Its bound is the weight in the cells around,
// which a sliding window over each of the three bands keeps count of.
func (g *grid) queueCells() {
	g.queue = slices.Grow(g.queue[:0], len(g.keys)/2)
	var (
		windows [3]struct{ first, end int }
		weight  int64
	)
	for i := range g.keys {
		if i > 0 && g.cell(i) == g.cell(i-1) {
			continue
		}
		for band := range windows {
			w := &windows[band]
			from, to := keysNear(g.cell(i), band-1, 1)
			for ; w.end < len(g.keys) && g.keys[w.end] < to; w.end++ {
				weight += int64(g.points[w.end].weight)
			}
			for ; w.first < w.end && g.keys[w.first] < from; w.first++ {
				weight -= int64(g.points[w.first].weight)
			}
		}
		g.queue = append(g.queue, candidate{id: i, bound: weight})
	}
	heap.Init(&g.queue)
}

// center is the centre of weight, to six decimals, of the cell whose points start at first. anyLeft is false if circles
// have taken them all.
func (g *grid) center(first int) (center geo.Point, anyLeft bool) {
	var (
		lat, lng           = millionths(g.points[first].Lat), millionths(g.points[first].Lng) // sums of offsets from here cannot overflow
		north, east, total int64
	)
	for i := first; i < len(g.keys) && g.cell(i) == g.cell(first); i++ {
		p, weight := &g.points[i], int64(g.points[i].weight)
		north, east, total = north+weight*(millionths(p.Lat)-lat), east+weight*(millionths(p.Lng)-lng), total+weight
		anyLeft = anyLeft || p.left > 0
	}
	mean := func(origin, sum int64) float64 {
		return (float64(origin) + math.Floor(float64(sum)/float64(total)+0.5)) / scale
	}
	return geo.Point{Lat: mean(lat, north), Lng: mean(lng, east)}, anyLeft
}

// weigh sums the weight that is left in a circle.
func (g *grid) weigh(center geo.Point) (weight int64) {
	plane := geo.PlaneAt(center)
	for _, points := range g.around(center, 1) {
		for i := range points {
			left := points[i].left
			if plane.SquaredMetersTo(points[i].Point) > squaredRadius {
				left = 0 // this form compiles to no branch, which would often be mispredicted
			}
			weight += int64(left)
		}
	}
	return weight
}

// take removes the points that are left in a circle, and returns their indexes.
func (g *grid) take(center geo.Point) (members []int) {
	plane := geo.PlaneAt(center)
	for first, points := range g.around(center, 1) {
		for i := range points {
			if p := &points[i]; p.left > 0 && plane.SquaredMetersTo(p.Point) <= squaredRadius {
				members, p.left = append(members, g.index(first+i)), 0
			}
		}
	}
	return members
}
