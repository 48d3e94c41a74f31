package words

import (
	"slices"
	"strings"
	"sync"
)

// Hit is a document that matches a query. Its score is over 0.5 and at most 1.
type Hit struct {
	ID    int64
	Score float64
}

// Search returns the best matches for text: by score, then severity, then id, all descending.
func (x *Index) Search(text string, limit int) []Hit {
	q := parseQuery(text)
	if len(q.terms) == 0 || limit <= 0 {
		return nil
	}
	s := searches.Get().(*search)
	s.Index, s.query, s.limit = x, q, limit
	s.run()

	hits := make([]Hit, len(s.best))
	for i, c := range s.best {
		hits[i] = Hit{ID: c.id, Score: float64(c.score) / fullScore}
	}
	s.Index, s.query, s.best, s.setsInUse = nil, query{}, s.best[:0], 0
	searches.Put(s)
	return hits
}

// searches keeps the bitsets of past searches, which are each as long as the index.
var searches = sync.Pool{New: func() any { return new(search) }}

// search is the state of one query.
type search struct {
	*Index
	query
	limit int

	tiers          [maxTerms][]tier
	maxPointsAfter [maxTerms]int // the most points that the terms after each can add
	best           []candidate   // in order

	sets      []bitset
	setsInUse int
}

type candidate struct {
	score int
	rank
}

func (c candidate) beats(other candidate) bool {
	switch {
	case c.score != other.score:
		return c.score > other.score
	case c.severity != other.severity:
		return c.severity > other.severity
	default:
		return c.id > other.id
	}
}

// newSet returns room for a bit for each slot. It holds leftovers.
func (s *search) newSet() bitset {
	if s.setsInUse == len(s.sets) {
		s.sets = append(s.sets, nil)
	}
	set := &s.sets[s.setsInUse]
	s.setsInUse++
	*set = slices.Grow((*set)[:0], len(s.maxRanks))[:len(s.maxRanks)]
	return *set
}

func (s *search) run() {
	matched := make([]bitset, 0, maxTerms) // for each term, the documents that have it at any grade
	spare, most := s.spareTerms(), 0
	for i := range slices.Backward(s.terms) {
		tiers := s.tiersOf(i, s.tiers[i][:0])
		s.tiers[i], s.maxPointsAfter[i] = tiers, most
		if len(tiers) > 0 {
			matched = append(matched, tiers[len(tiers)-1].docs)
			most += tiers[0].points
		} else if spare--; spare < 0 {
			return
		}
	}
	// Later blocks have higher ids, which win ties, so starting there lets most of the others be dismissed.
	for block := range slices.Backward(s.maxRanks) {
		var docs uint64
		if spare == 0 {
			docs = inAll(matched, block)
		} else {
			docs = inMost(matched, block, spare)
		}
		if docs != 0 {
			s.descend(block, docs, 0, 0, whole)
		}
	}
}

// descend takes documents of one block that have earned the same from the terms before i, and parts them by what
// they earn from term i. It drops those that can no longer make the reply.
func (s *search) descend(block int, docs uint64, i, points int, weakest grade) {
	if i == len(s.terms) {
		s.offer(block, docs, points, weakest)
		return
	}
	for t := 0; docs != 0; t++ {
		earned, group := tier{grade: unmatched}, docs
		if t < len(s.tiers[i]) {
			earned = s.tiers[i][t]
			group &= earned.docs[block]
		}
		if group == 0 {
			continue
		}
		points, weakest := points+earned.points, min(weakest, earned.grade)
		if !s.admits(candidate{s.score(points+s.maxPointsAfter[i], weakest, true), s.maxRanks[block]}) {
			return
		}
		s.descend(block, group, i+1, points, weakest)
		docs &^= group
	}
}

// offer puts those of docs that are good enough among the best.
func (s *search) offer(block int, docs uint64, points int, weakest grade) {
	asPhrase, otherwise := s.score(points, weakest, true), s.score(points, weakest, false)
	for docs != 0 {
		slot := takeLast(&docs, block)
		c := candidate{otherwise, s.maxRanks[block]}
		if asPhrase != otherwise && strings.Contains(s.names[slot], s.phrase) {
			c.score = asPhrase
		}
		if !s.admits(c) {
			continue
		}
		if c.id = s.docs[slot].ID; s.admits(c) {
			place := len(s.best)
			for place > 0 && c.beats(s.best[place-1]) {
				place--
			}
			s.best = slices.Insert(s.best[:min(len(s.best), s.limit-1)], place, c)
		}
	}
}

func (s *search) admits(c candidate) bool {
	return c.score > minScore && (len(s.best) < s.limit || c.beats(s.best[s.limit-1]))
}
