package tile

import (
	"cmp"
	"slices"

	"spotwatch/internal/spot"
)

const (
	// CellZoom is how many zooms deeper than its tile a cell is: a tile of 256 px has 4 by 4 cells of 64 px.
	CellZoom = 2
	// MaxUnclustered is the most spots that a cell can show one by one. It bounds a tile at 64 marks, and so its size.
	MaxUnclustered = 4

	cellsAcross = 1 << CellZoom
	// gapZoom gives the least gap between two marks in the same way: 32 px, the room that a fingertip needs.
	gapZoom = 3
)

// Group sums up some spots.
type Group struct {
	Count       int
	MaxSeverity int
	SumX, SumY  uint64 // of their positions
}

// One is the group of a single spot.
func One(at Position, severity int) Group {
	return Group{Count: 1, MaxSeverity: severity, SumX: uint64(at.X), SumY: uint64(at.Y)}
}

// Add joins other to g.
func (g *Group) Add(other Group) {
	g.Count += other.Count
	g.MaxSeverity = max(g.MaxSeverity, other.MaxSeverity)
	g.SumX += other.SumX
	g.SumY += other.SumY
}

// Center is the mean position of a group that is not empty.
func (g *Group) Center() Position {
	return Position{X: uint32(g.SumX / uint64(g.Count)), Y: uint32(g.SumY / uint64(g.Count))}
}

// Mark is one thing to draw: a single spot, or a cluster, whose Spot is nil.
type Mark struct {
	Group
	Spot *spot.Spot
}

// Grid gathers the spots of one tile. The order in which they arrive does not change the result.
type Grid struct {
	id    ID
	cells [cellsAcross * cellsAcross]cell
}

type cell struct {
	all Group
	few [MaxUnclustered]*spot.Spot // the members, while there are no more than fit
}

// NewGrid starts an empty tile.
func NewGrid(id ID) *Grid { return &Grid{id: id} }

// Add counts a mark of the tile. A cluster must lie in one cell, and hold more than [MaxUnclustered] spots.
func (g *Grid) Add(m Mark) {
	in := At(m.Center(), g.id.Z+CellZoom)
	c := &g.cells[in.Y%cellsAcross*cellsAcross+in.X%cellsAcross]
	if c.all.Count < MaxUnclustered {
		c.few[c.all.Count] = m.Spot
	}
	c.all.Add(m.Group)
}

// Tile turns each dense cell into a cluster, then joins the marks that would cover one another.
func (g *Grid) Tile() Tile {
	marks := make([]Mark, 0, len(g.cells))
	gap := int64(1) << (g.id.sizeBits() - gapZoom)
	for i := range g.cells {
		c := &g.cells[i]
		if c.all.Count > MaxUnclustered {
			marks = place(marks, Mark{Group: c.all}, gap)
			continue
		}
		few := c.few[:c.all.Count]
		slices.SortFunc(few, func(a, b *spot.Spot) int { return cmp.Compare(a.ID, b.ID) })
		for _, s := range few {
			marks = place(marks, Mark{Group: One(Project(s.Point()), s.Severity), Spot: s}, gap)
		}
	}
	return Tile{ID: g.id, Marks: marks}
}

// place adds m to marks that are all at least gap apart, and keeps them so.
func place(marks []Mark, m Mark, gap int64) []Mark {
	for {
		at := m.Center()
		i := slices.IndexFunc(marks, func(other Mark) bool {
			there := other.Center()
			dx, dy := float64(at.X)-float64(there.X), float64(at.Y)-float64(there.Y)
			return dx*dx+dy*dy < float64(gap*gap)
		})
		if i < 0 {
			return append(marks, m)
		}
		m.Add(marks[i].Group)
		m.Spot = nil
		marks = slices.Delete(marks, i, i+1)
	}
}
