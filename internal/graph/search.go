package graph

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"spotwatch/geo"
	"spotwatch/internal/travel"
)

// lastResortSeconds is the penalty for a U-turn or for entering a road that is closed to through traffic. It steers the
// search, and is no part of a path's time.
const lastResortSeconds = 1800

// Trip is a journey whose quickest path is known. It is for one goroutine.
type Trip struct {
	Quickest Path

	*profile
	from, to    geo.Point
	pieces      []piece
	bounds      *lowerBounds
	lastResorts []turn // those that the quickest path takes
}

// Plan finds the quickest path between two points. It fails with travel.ErrNoRoute or the context's error.
func (g *Graph) Plan(ctx context.Context, from, to geo.Point, by travel.Mode) (*Trip, error) {
	t := &Trip{profile: &g.profiles[slices.Index(travel.Modes, by)], from: from, to: to}
	starts, finishes := t.snapEnd(from, anySegment), t.snapEnd(to, anySegment)

	// An island's roads serve a trip that stays on it.
	if t.onIsland(atStart, starts) && t.onIsland(atFinish, finishes) {
		if err := t.findQuickest(ctx, starts, finishes); !errors.Is(err, travel.ErrNoRoute) {
			return t, err
		}
	}
	return t, t.findQuickest(ctx, t.leaveIsland(atStart, from, starts), t.leaveIsland(atFinish, to, finishes))
}

func (t *Trip) findQuickest(ctx context.Context, starts, finishes []roadPoint) error {
	if len(starts) == 0 || len(finishes) == 0 {
		return travel.ErrNoRoute
	}
	t.pieces = t.profile.pieces(starts, finishes)
	t.bounds = newLowerBounds(t.profile, t.from, t.pieces)
	if err := t.bounds.extendToStart(ctx, t.pieces); err != nil {
		return err
	}

	s := t.newSearch(false)
	defer s.Close()
	for s.queue.least() < infinity {
		from, err := s.settleNext(ctx)
		switch {
		case err != nil:
			return err
		case from == none:
			continue
		case s.finishes(from):
			var labels []uint32
			for l := from; l != none; l = s.labels[l].previous {
				labels = append(labels, l)
			}
			slices.Reverse(labels)
			t.Quickest, t.lastResorts = s.path(labels), s.lastResortsAlong(labels)
			return nil
		}
		for _, m := range s.movesFrom(from) {
			if m.lastResort {
				m.turnSeconds += lastResortSeconds
			}
			s.take(from, m)
		}
	}
	return travel.ErrNoRoute
}

func (s *search) lastResortsAlong(labels []uint32) (turns []turn) {
	for i, l := range labels[:len(labels)-1] {
		for _, m := range s.movesFrom(l) {
			if m.lastResort && m.arc == s.arcOf(s.labels[labels[i+1]].state) {
				turns = append(turns, turn{s.labels[l].state, m.arc})
			}
		}
	}
	return turns
}

// none stands for no label or link.
const none = math.MaxUint32

// label is a state that a search has reached. The first labels stand for the trip's pieces, in their order.
type label struct {
	state    state
	seconds  float32 // from the start
	previous uint32
	lastLink uint32 // the newest of the links that lead here
	settled  bool
}

// link is a move that a search has tried. Those into one label form a linked list, for searching backwards.
type link struct {
	from, next uint32
	seconds    float32
}

// search is A* over states, from the start towards the finish. Its labels and links are the part of the graph that it saw.
type search struct {
	*Trip
	*workspace
	keepLinks bool
	labelOf   sparse[uint32] // by state
	queue     queue
	settled   int
	buffer    []move
}

// workspace is the megabytes that a search writes. Reusing them spares the server a garbage collection for each trip.
type workspace struct {
	labels []label
	links  []link
	visits []visit // by label, in a corridor
}

// maxReusedLabels keeps short trips from holding on to the memory of a long one.
const maxReusedLabels = 150_000

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Close frees the search's memory for another. It cannot be used again.
func (s *search) Close() {
	if cap(s.labels) <= maxReusedLabels {
		s.labels, s.links = s.labels[:0], s.links[:0]
		workspaces.Put(s.workspace)
	}
	s.workspace = nil
}

func (t *Trip) newSearch(keepLinks bool) *search {
	s := &search{Trip: t, workspace: workspaces.Get().(*workspace), keepLinks: keepLinks, labelOf: newSparse[uint32](t.stateCount(), none)}
	for i, piece := range t.pieces {
		s.labels = append(s.labels, label{state: state(piece.arc), seconds: infinity, lastLink: none})
		if piece.starts {
			s.improve(uint32(i), none, t.pace(piece.arc)*piece.meters)
		}
	}
	return s
}

func (s *search) starts(l uint32) bool   { return int(l) < len(s.pieces) && s.pieces[l].starts }
func (s *search) finishes(l uint32) bool { return int(l) < len(s.pieces) && s.pieces[l].finishes }

// settleNext takes the first label off the queue, or none if that was settled before.
func (s *search) settleNext(ctx context.Context) (uint32, error) {
	_, l := s.queue.pop()
	if s.labels[l].settled {
		return none, nil
	}
	s.labels[l].settled = true
	if s.settled++; s.settled%checkEvery == 1 {
		return l, ctx.Err()
	}
	return l, nil
}

// movesFrom returns the legal moves from a label. They last until the next call.
func (s *search) movesFrom(l uint32) []move {
	s.buffer = s.moves(s.labels[l].state, s.buffer)
	return s.buffer
}

// take follows a move to the head of its arc, and to any finish on the way.
func (s *search) take(from uint32, m move) {
	for i := range s.pieces {
		if piece := &s.pieces[i]; piece.arc == m.arc && !piece.starts {
			s.connect(from, uint32(i), m.turnSeconds+s.pace(m.arc)*piece.meters)
		}
	}
	to := s.labelOf.at(uint32(m.to))
	if *to == none {
		*to, s.labels = uint32(len(s.labels)), appendDoubling(s.labels, label{state: m.to, seconds: infinity, lastLink: none})
	}
	s.connect(from, *to, m.turnSeconds+s.seconds(m.arc))
}

func (s *search) connect(from, to uint32, seconds float32) {
	if s.keepLinks {
		s.links = appendDoubling(s.links, link{from: from, next: s.labels[to].lastLink, seconds: seconds})
		s.labels[to].lastLink = uint32(len(s.links) - 1)
	}
	s.improve(to, from, s.labels[from].seconds+seconds)
}

func (s *search) improve(id, previous uint32, seconds float32) {
	l := &s.labels[id]
	if l.settled || seconds >= l.seconds {
		return
	}
	l.seconds, l.previous = seconds, previous
	if !s.finishes(id) {
		seconds += s.bounds.toFinish(s.head(s.arcOf(l.state)))
	}
	s.queue.push(seconds, id)
}

// appendDoubling spares a long search most of the garbage of append, which grows a large slice by only a quarter.
func appendDoubling[T any](s []T, element T) []T {
	if len(s) == cap(s) {
		s = slices.Grow(s, len(s))
	}
	return append(s, element)
}
