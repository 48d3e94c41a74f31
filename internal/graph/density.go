package graph

import "spotwatch/osm/pbf"

const (
	cellUnits = pbf.UnitsPerDegree / 100 // about a kilometre
	// builtUpDensity is the length of street, in km per km², from which traffic moves at town speeds.
	builtUpDensity = 11
)

// cell is a square of a grid over the Earth.
type cell struct{ row, column int32 }

func cellOf(p pbf.Position) cell {
	const lowest = -180 * pbf.UnitsPerDegree
	return cell{int32((int64(p.Lat) - lowest) / cellUnits), int32((int64(p.Lng) - lowest) / cellUnits)}
}

// density is each cell's length of street, in km per km². Few roads have a tag that says whether they are in a town.
type density map[cell]float64

func (d density) add(p pbf.Position, meters float64) {
	squareMeters := cellUnits * metersPerUnit * cellUnits * planeAt(p).eastPerUnit
	d[cellOf(p)] += meters / squareMeters * 1000
}

// builtUpCells judges each cell together with the eight around it.
func (d density) builtUpCells() map[cell]bool {
	builtUp := map[cell]bool{}
	for c := range d {
		var sum float64
		for i := range int32(9) {
			sum += d[cell{c.row + i/3 - 1, c.column + i%3 - 1}]
		}
		builtUp[c] = sum/9 >= builtUpDensity
	}
	return builtUp
}
