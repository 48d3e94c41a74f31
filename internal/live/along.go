package live

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"spotwatch/geo"
)

// ErrTooComplex is DangersAlong's refusal of a line that would take too long to score, or whose answer would be too large.
var ErrTooComplex = errors.New("the line passes too many spots, or the same ones too often; check it in shorter parts")

const (
	maxDangers = 30_000
	// maxSteps bounds a search to about a tenth of a second. Counting steps, unlike time, gives a line the same
	// answer on a busy server. A step is one estimate of a distance; measuring it takes measureSteps.
	maxSteps     = 20_000_000
	measureSteps = 20
)

// Danger is a spot beside a line.
type Danger struct {
	*Entry
	Meters      float64 // from the nearest point of the line
	AlongMeters float64 // from the line's start to that point; to the first, if several are as near
}

// DangersAlong returns the spots that line passes within reach of, in the order that a traveller meets them.
// reach gives a spot's in metres, at most bufferMeters, or a negative number to leave the spot out.
// It fails with [ErrTooComplex] or the context's error.
func (m *Map) DangersAlong(ctx context.Context, line geo.Line, bufferMeters float64, reach func(*Entry) float64) ([]Danger, error) {
	root := m.current.Load().byPlace
	if root == nil || len(line) == 0 {
		return nil, nil
	}
	if len(line) == 1 {
		line = geo.Line{line[0], line[0]}
	}
	s := lineSearch{line: line, bufferMeters: bufferMeters, reach: reach, plane: newPlane(line, bufferMeters)}
	var meters float64
	for i := range len(line) - 1 {
		s.segments = append(s.segments, s.plane.segment(line[i], line[i+1]))
		s.stack = append(s.stack, int32(i))
		s.starts = append(s.starts, meters)
		meters += geo.Distance(line[i], line[i+1])
	}
	if err := s.visit(ctx, root, s.stack); err != nil {
		return nil, err
	}
	slices.SortFunc(s.dangers, func(a, b Danger) int {
		if a.AlongMeters != b.AlongMeters {
			return cmp.Compare(a.AlongMeters, b.AlongMeters)
		}
		return cmp.Compare(a.ID, b.ID)
	})
	return s.dangers, nil
}

// lineSearch goes down the tree, carrying to each node only the segments that come near it.
type lineSearch struct {
	line         geo.Line
	bufferMeters float64
	reach        func(*Entry) float64
	plane        plane
	segments     []segment
	starts       []float64 // metres along the line at which each segment starts

	stack     []int32   // the segments near each node on the way down, one list after another
	estimates []float64 // the last result of estimate
	steps     int
	dangers   []Danger
}

func (s *lineSearch) visit(ctx context.Context, n *node, nearParent []int32) error {
	base := len(s.stack)
	defer func() { s.stack = s.stack[:base] }()
	center, meters := n.box.Center(), s.bufferMeters
	bestGuess, _ := s.estimate(center, nearParent)
	if radius := n.radiusMeters(); radius < meters {
		// Each spot here is about this near to one segment, so no segment that is farther off can be its nearest.
		const slack = 1.01 // geo.DistanceToSegment's nearest point is a close approximation
		toCenter, _ := s.measure(center, bestGuess)
		meters = min(meters, (toCenter+radius)*slack)
	}
	limit := s.plane.squaredReach(n.box, meters)
	for k, i := range nearParent {
		if s.estimates[k] <= limit {
			s.stack = append(s.stack, i)
		}
	}
	near := s.stack[base:]
	if len(near) == 0 {
		return nil
	}

	if !n.isLeaf() {
		if err := s.visit(ctx, n.children[0], near); err != nil {
			return err
		}
		return s.visit(ctx, n.children[1], near)
	}
	for i := range n.items {
		s.check(&n.items[i], near)
	}
	if s.steps > maxSteps || len(s.dangers) > maxDangers {
		return ErrTooComplex
	}
	return ctx.Err()
}

// check adds the item to the dangers if it is one. It measures only the segments whose estimate leaves them
// a chance to be the nearest.
func (s *lineSearch) check(it *item, near []int32) {
	bestGuess, least := s.estimate(it.point, near)
	if least > squaredDegrees(s.bufferMeters) {
		return
	}
	reach := s.reach(it.entry)
	if reach < 0 || least > squaredDegrees(reach) {
		return
	}

	nearest := bestGuess
	meters, share := s.measure(it.point, bestGuess)
	worthMeasuring := squaredDegrees(min(meters, reach))
	for k, i := range near {
		if s.estimates[k] > worthMeasuring || i == bestGuess {
			continue
		}
		if m, sh := s.measure(it.point, i); m < meters || m == meters && i < nearest {
			nearest, meters, share = i, m, sh
		}
	}
	if meters <= reach {
		along := s.starts[nearest] + share*geo.Distance(s.line[nearest], s.line[nearest+1])
		s.dangers = append(s.dangers, Danger{Entry: it.entry, Meters: meters, AlongMeters: along})
	}
}

// estimate fills s.estimates with the squared distances on the plane from p to segments, and returns the least.
func (s *lineSearch) estimate(p geo.Point, segments []int32) (bestGuess int32, least float64) {
	s.steps += len(segments)
	s.estimates = s.estimates[:0]
	bestGuess, least = segments[0], math.Inf(1)
	for _, i := range segments {
		estimate := s.plane.squaredDistance(p, &s.segments[i])
		s.estimates = append(s.estimates, estimate)
		if estimate < least {
			bestGuess, least = i, estimate
		}
	}
	return bestGuess, least
}

func (s *lineSearch) measure(p geo.Point, segment int32) (meters, share float64) {
	s.steps += measureSteps
	return geo.DistanceToSegment(p, s.line[segment], s.line[segment+1])
}
