package alert

import (
	"math"

	"spotwatch/geo"
)

// cellDegrees is the side of a cell, about 1.1 km.
const cellDegrees = 0.01

const cellsPerRow = 360/cellDegrees + 1

// Cell is a square of a fixed grid. A watch keeps only cells, so that it does not say where someone lives.
type Cell int32

// CellOf returns the cell that holds p.
func CellOf(p geo.Point) Cell { return Cell(row(p.Lat)*cellsPerRow + column(p.Lng)) }

func row(lat float64) int    { return int(math.Floor((lat + 90) / cellDegrees)) }
func column(lng float64) int { return int(math.Floor((lng + 180) / cellDegrees)) }

// Area is what a visitor asks to watch: a circle, a box or a line.
type Area struct {
	Lat          *float64  `json:"lat"`
	Lng          *float64  `json:"lng"`
	RadiusMeters *float64  `json:"radius_m"`
	BBox         []float64 `json:"bbox"`
	Line         geo.Line  `json:"line"`
}

const (
	defaultRadiusMeters = 1000
	// lineMeters is how far a line's cells reach to either side, and stepMeters how closely it is followed.
	lineMeters, stepMeters = 300, 250
)

// cellSet gathers the cells of some areas within a region. It stops growing once it has too many.
type cellSet struct {
	bounds geo.Box
	cells  map[Cell]bool
	steps  int
}

func (s *cellSet) full() bool { return len(s.cells) > maxCells || s.steps > 100*maxCells }

// add reports whether the area is well formed, and has any part in the region.
func (s *cellSet) add(a Area) (ok bool) {
	switch {
	case a.Lat != nil && a.Lng != nil && a.BBox == nil && a.Line == nil:
		center, radius := geo.Point{Lat: *a.Lat, Lng: *a.Lng}, float64(defaultRadiusMeters)
		if a.RadiusMeters != nil {
			radius = *a.RadiusMeters
		}
		return radius > 0 && s.bounds.Contains(center) && s.addBox(geo.BoxAround(center, radius))
	case isBox(a.BBox) && a.Line == nil:
		return s.addBox(geo.Box{West: a.BBox[0], South: a.BBox[1], East: a.BBox[2], North: a.BBox[3]})
	case len(a.Line) >= 2:
		return s.addLine(a.Line)
	default:
		return false
	}
}

func (s *cellSet) addLine(line geo.Line) bool {
	for i, to := range line {
		if !s.bounds.Contains(to) {
			return false
		}
		from := line[max(i-1, 0)]
		steps := math.Ceil(geo.Distance(from, to)/stepMeters) + 1
		for step := 1.0; step <= steps && !s.full(); step++ {
			at := geo.Point{Lat: from.Lat + (to.Lat-from.Lat)*step/steps, Lng: from.Lng + (to.Lng-from.Lng)*step/steps}
			s.addBox(geo.BoxAround(at, lineMeters))
		}
	}
	return true
}

func (s *cellSet) addBox(b geo.Box) bool {
	south, north := max(b.South, s.bounds.South), min(b.North, s.bounds.North)
	west, east := max(b.West, s.bounds.West), min(b.East, s.bounds.East)
	if south > north || west > east {
		return false
	}
	for r := row(south); r <= row(north) && !s.full(); r++ {
		for c := column(west); c <= column(east) && !s.full(); c++ {
			s.cells[Cell(r*cellsPerRow+c)] = true
			s.steps++
		}
	}
	return true
}
