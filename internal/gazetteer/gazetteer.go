// Package gazetteer holds the named places of an OpenStreetMap extract. It finds them by name, and names the area
// around a point.
package gazetteer

import (
	"slices"

	"spotwatch/geo"
	"spotwatch/internal/live/words"
)

// Place is a settlement, a landmark, or the part of a road that lies in one settlement.
type Place struct {
	Names []string // its usual name first
	Kind  Kind
	geo.Point
	// Within names the settlements around it, smallest first. A search may add them to its name.
	Within string
	// Detail tells it from its namesakes: Within, after the road that a landmark stands on.
	Detail string
}

// name is the usual name of p, which may be nil.
func (p *Place) name() string {
	if p == nil {
		return ""
	}
	return p.Names[0]
}

// Gazetteer is a set of places. It never changes, and is safe for concurrent use.
type Gazetteer struct {
	areas *areas
	index *words.Index
	names []indexedName // by document id
}

// indexedName is one name of a place. It repeats what ranking needs, so that ranking reads one array.
type indexedName struct {
	place *Place
	point geo.Point
	bonus float64
}

// What is added to a match's score, which runs from 0.5 to 1. See also the importance of each kind.
const (
	maxNearBonus        = 0.1
	halfNearBonusMeters = 10_000
	otherNamePenalty    = 0.005
	penaltyPerByte      = 0.0001 // of two names that start alike, the shorter is the likelier
)

// minPartialBytes is the length below which a text finds only a place of just that name, such as Bo or the A1.
// It is in bytes, since one Chinese character says as much as three letters.
const minPartialBytes = 3

// New indexes places, which it keeps.
func New(places []Place) *Gazetteer {
	g := &Gazetteer{areas: newAreas(places), index: words.New(len(places))}
	for i, p := range places {
		for n, name := range p.Names {
			g.index.Add(words.Doc{ID: int64(len(g.names)), Title: name, Description: p.Within})
			bonus := kinds[p.Kind].importance - otherNamePenalty*float64(min(n, 1)) - penaltyPerByte*float64(min(len(name), 40))
			g.names = append(g.names, indexedName{&places[i], p.Point, bonus})
		}
	}
	return g
}

// Area names the village, neighbourhood or town that p is in. It is empty far from any.
func (g *Gazetteer) Area(p geo.Point) string { return g.areas.at(p).name() }

type match struct {
	place     *Place
	closeness words.Closeness
	score     float64
}

func (m match) beats(other match) bool {
	return m.closeness > other.closeness || m.closeness == other.closeness && m.score > other.score
}

// Search returns the places that best match text. Exact names come first, then whole words, then parts of words, and
// then typos. Within each, important places rank higher, and so do those close to near, which may be nil.
func (g *Gazetteer) Search(text string, near *geo.Point, limit int) []*Place {
	// Some spare matches stand in for the repeats that are dropped below.
	const sparePerResult, maxRepeats = 5, 3
	capacity := limit * sparePerResult
	best := make([]match, 0, capacity)
	var plane geo.Plane // exact enough to rank by, and a common word has tens of thousands of matches
	if near != nil {
		plane = geo.PlaneAt(*near)
	}
	g.index.EachMatch(text, func(hit words.Hit, closeness words.Closeness) {
		if len(text) < minPartialBytes && closeness != words.Exact {
			return
		}
		name := &g.names[hit.ID]
		m := match{name.place, closeness, hit.Score + name.bonus}
		if near != nil {
			m.score += maxNearBonus / (1 + plane.MetersTo(name.point)/halfNearBonusMeters)
		}
		if len(best) < capacity || m.beats(best[capacity-1]) {
			best = insert(best, m)
		}
	})

	// One long road must not fill the list with its parts while the user is still typing another name.
	var places, repeats []*Place
	counts := map[string]int{}
	for _, m := range best {
		if counts[m.place.name()]++; counts[m.place.name()] > maxRepeats && m.closeness != words.Exact {
			repeats = append(repeats, m.place)
		} else {
			places = append(places, m.place)
		}
	}
	places = append(places, repeats...)
	return places[:min(len(places), limit)]
}

// insert adds m to best, which stays in order and within its capacity, and has each place once.
func insert(best []match, m match) []match {
	if same := slices.IndexFunc(best, func(other match) bool { return other.place == m.place }); same >= 0 {
		if !m.beats(best[same]) {
			return best
		}
		best = slices.Delete(best, same, same+1)
	}
	best = best[:min(len(best), cap(best)-1)]
	at := len(best)
	for at > 0 && m.beats(best[at-1]) {
		at--
	}
	return slices.Insert(best, at, m)
}
