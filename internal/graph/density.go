package graph

import "spotwatch/geo"

const (
	cellDegrees = 0.01 // about a kilometre
	// builtUpDensity is the length of street, in km per km², from which traffic moves at town speeds.
	builtUpDensity = 11
)

// cell is a square of a grid over the Earth.
type cell struct{ row, column int32 }

func cellOf(p geo.Point) cell {
	return cell{int32((p.Lat + 90) / cellDegrees), int32((p.Lng + 180) / cellDegrees)}
}

// density is each cell's length of street, in km per km². Few roads have a tag that says whether they are in a town.
type density map[cell]float64

func (d density) add(p geo.Point, meters float64) {
	squareMeters := cellDegrees * geo.MetersPerDegree * cellDegrees * geo.PlaneAt(p).MetersPerLng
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
