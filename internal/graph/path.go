package graph

import (
	"slices"

	"spotwatch/geo"
	"spotwatch/internal/travel"
)

// Path is one way to make a trip. Its line has every node that it passes. Its steps are left to [Trip.Steps].
type Path struct {
	travel.Path
	// Weight is the sum of the charges that a corridor's path pays. One that enters a circle twice pays twice.
	Weight float64
	legs   []leg
}

// leg is an arc of a path, or a piece of one.
type leg struct {
	arc             arc
	start           geo.Point
	meters, seconds float64 // seconds include the turn onto it
}

// path joins the arcs of labels, which run from a start to a finish.
func (s *search) path(labels []uint32) Path {
	var p Path
	for i, l := range labels {
		a := s.arcOf(s.labels[l].state)
		var (
			line   geo.Line
			meters float32
		)
		if int(l) < len(s.pieces) {
			line, meters = toLine(s.pieces[l].shape), s.pieces[l].meters
		} else {
			line, meters = s.line(a), s.meters[a.segment()]
		}
		seconds := s.pace(a) * meters
		if i > 0 {
			seconds += s.timeToTurn(p.legs[i-1].arc, a)
		}
		p.legs = append(p.legs, leg{arc: a, start: line[0], meters: float64(meters), seconds: float64(seconds)})
		p.Line, p.Meters, p.Seconds = append(p.Line, line...), p.Meters+float64(meters), p.Seconds+float64(seconds)
	}
	if p.Line = slices.Compact(p.Line); len(p.Line) == 1 {
		p.Line = append(p.Line, p.Line[0])
	}
	return p
}
