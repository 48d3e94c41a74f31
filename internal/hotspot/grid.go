package hotspot

import (
	"container/heap"
	"math"
	"slices"
	"sort"

	"spotwatch/geo"
)

const (
	// cellsPerRadius makes a cell 50 m across. That many rows of cells make a band, so a circle touches three bands.
	cellsPerRadius = 3
	radiusDegrees  = RadiusMeters / geo.MetersPerDegree
	cellDegrees    = radiusDegrees / cellsPerRadius

	// Cells are numbered by band, then column, then row within the band. The cells that a circle touches in one band
	// are therefore one run of numbers. A band has room for the columns of the equator, and a margin.
	columnStep = cellsPerRadius
	bandStep   = 1_000_000 * columnStep
	// A cell's number takes 39 bits, which leaves this many of a sort key for a point's index.
	indexBits = 25

	// Weights and positions are summed as whole millionths, since those add up the same in any order.
	weightScale = 1e6
	degreeScale = 1e6
)

// grid holds points sorted by cell.
type grid struct {
	columnsPerDegree float64
	points           []gridPoint
	cells            []cell      // those that have points
	scratch          []gridPoint // for climb
}

type gridPoint struct {
	geo.Point
	weight int64
	left   int64 // its weight, or 0 once a circle has taken it
	index  int
}

type cell struct {
	number int64
	own    span
	near   [3]span // the points that a circle from this cell may reach, band by band
}

// A span is a range of grid.points.
type span struct{ from, to int32 }

func newGrid(points []Point) *grid {
	var farthest float64
	for i := range points {
		farthest = max(farthest, math.Abs(points[i].Lat))
	}
	g := &grid{
		// Columns have a cell's width at the latitude where they are narrowest.
		columnsPerDegree: math.Cos(farthest*math.Pi/180) / cellDegrees,
		points:           make([]gridPoint, len(points)),
	}
	keys := make([]uint64, len(points))
	for i, p := range points {
		keys[i] = uint64(g.cellNumber(p.Point))<<indexBits | uint64(i)
	}
	slices.Sort(keys)

	cells := min(len(keys), 1)
	for i := 1; i < len(keys); i++ {
		if keys[i]>>indexBits != keys[i-1]>>indexBits {
			cells++
		}
	}
	g.cells = make([]cell, 0, cells)
	for i, key := range keys {
		number, index := int64(key>>indexBits), int(key&(1<<indexBits-1))
		weight := max(1, int64(points[index].Weight*weightScale+0.5))
		g.points[i] = gridPoint{Point: points[index].Point, weight: weight, left: weight, index: index}
		if len(g.cells) == 0 || g.cells[len(g.cells)-1].number != number {
			g.cells = append(g.cells, cell{number: number, own: span{from: int32(i)}})
		}
		g.cells[len(g.cells)-1].own.to = int32(i + 1)
	}
	return g
}

func (g *grid) cellNumber(p geo.Point) int64 {
	row, column := int64((p.Lat+90)/cellDegrees), int64((p.Lng+180)*g.columnsPerDegree)
	return row/cellsPerRadius*bandStep + column*columnStep + row%cellsPerRadius
}

// reach is the run of cell numbers, so many bands north of a cell, that may lie within some radii of it.
func reach(number int64, bands, radii int) (from, to int64) {
	column, columns := number-number%columnStep+int64(bands)*bandStep, int64(radii*cellsPerRadius)
	return column - columns*columnStep, column + (columns+1)*columnStep
}

// firstPoint is where the points of a cell start. The cell may be one past the last.
func (g *grid) firstPoint(cell int) int32 {
	if cell == len(g.cells) {
		return int32(len(g.points))
	}
	return g.cells[cell].own.from
}

// around returns the points that may lie within some radii of center.
func (g *grid) around(center geo.Point, radii int) (near []span) {
	find := func(number int64) int32 {
		return g.firstPoint(sort.Search(len(g.cells), func(i int) bool { return g.cells[i].number >= number }))
	}
	for band := -radii; band <= radii; band++ {
		from, to := reach(g.cellNumber(center), band, radii)
		near = append(near, span{find(from), find(to)})
	}
	return near
}

// candidates does what around does for every cell in one sweep, and bounds each cell's circle by the weight near it.
func (g *grid) candidates() candidates {
	weightBefore := make([]int64, len(g.points)+1)
	for i := range g.points {
		weightBefore[i+1] = weightBefore[i] + g.points[i].weight
	}
	advance := func(cursor *int, number int64) int32 {
		for *cursor < len(g.cells) && g.cells[*cursor].number < number {
			*cursor++
		}
		return g.firstPoint(*cursor)
	}

	var starts, ends [3]int
	queue := make(candidates, len(g.cells))
	for i := range g.cells {
		c := &g.cells[i]
		queue[i].id = i
		for band := range c.near {
			from, to := reach(c.number, band-1, 1)
			c.near[band] = span{advance(&starts[band], from), advance(&ends[band], to)}
			queue[i].bound += weightBefore[c.near[band].to] - weightBefore[c.near[band].from]
		}
	}
	heap.Init(&queue)
	return queue
}

func (g *grid) in(s span) []gridPoint { return g.points[s.from:s.to] }

func millionths(degrees float64) int64 { return int64(math.Round(degrees * degreeScale)) }

// center is the centre of weight of a cell's points, to six decimals.
func (g *grid) center(cell int) geo.Point {
	var (
		own                = g.in(g.cells[cell].own)
		lat, lng           = millionths(own[0].Lat), millionths(own[0].Lng) // sums of offsets from here cannot overflow
		north, east, total int64
	)
	for _, p := range own {
		north, east, total = north+p.weight*(millionths(p.Lat)-lat), east+p.weight*(millionths(p.Lng)-lng), total+p.weight
	}
	mean := func(origin, sum int64) float64 {
		return (float64(origin) + math.Floor(float64(sum)/float64(total)+0.5)) / degreeScale
	}
	return geo.Point{Lat: mean(lat, north), Lng: mean(lng, east)}
}

// weighCell is the weight of the circle round a cell's centre, or 0 if other circles have the cell's own points.
func (g *grid) weighCell(cell int) int64 {
	if !slices.ContainsFunc(g.in(g.cells[cell].own), func(p gridPoint) bool { return p.left > 0 }) {
		return 0
	}
	return g.weigh(g.center(cell), g.cells[cell].near[:])
}

// weigh sums the weight that is left in a circle.
func (g *grid) weigh(center geo.Point, near []span) (weight int64) {
	ruler := newRuler(center)
	for _, band := range near {
		points := g.in(band)
		for i := range points {
			left := points[i].left
			if ruler.squaredRadii(points[i].Point) > 1 {
				left = 0
			}
			weight += left
		}
	}
	return weight
}

// take removes the points that are left in a circle, and returns their indexes.
func (g *grid) take(center geo.Point) (members []int) {
	ruler := newRuler(center)
	for _, band := range g.around(center, 1) {
		points := g.in(band)
		for i := range points {
			if p := &points[i]; p.left > 0 && ruler.squaredRadii(p.Point) <= 1 {
				members, p.left = append(members, p.index), 0
			}
		}
	}
	return members
}

func (g *grid) putBackAll() {
	for i := range g.points {
		g.points[i].left = g.points[i].weight
	}
}

// A ruler measures from one point on a flat map, which over a circle's radius is right to millimetres.
type ruler struct {
	from              geo.Point
	radiiPerDegreeLng float64
}

func newRuler(from geo.Point) ruler {
	return ruler{from, math.Cos(from.Lat*math.Pi/180) / radiusDegrees}
}

func (r ruler) squaredRadii(p geo.Point) float64 {
	north, east := (p.Lat-r.from.Lat)*(1/radiusDegrees), (p.Lng-r.from.Lng)*r.radiiPerDegreeLng
	return north*north + east*east
}
