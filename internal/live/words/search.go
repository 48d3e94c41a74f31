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
	if limit <= 0 {
		return nil
	}
	s := x.newSearch(text)
	defer s.release()
	s.limit, s.direct = limit, s.words == 1
	s.run()

	hits := make([]Hit, len(s.best))
	for i, c := range s.best {
		hits[i] = Hit{ID: c.id, Score: float64(c.score) / fullScore}
	}
	return hits
}

// Closeness sorts matches coarsely, for a caller that ranks them by more than their text.
type Closeness int

// The degrees of closeness, from the weakest.
const (
	Approximate Closeness = iota // with a typo, a spare word, or a word from the description
	Partial                      // every term is part of a word of the name
	WholeWords                   // every term is a word of the name, or a variant of one
	Exact                        // the text is the whole title, and there is no area
)

// EachMatch calls visit, in no order, for every match that has at least one term in its name.
func (x *Index) EachMatch(text string, visit func(Hit, Closeness)) {
	s := x.newSearch(text)
	defer s.release()
	s.visit = visit
	s.run()
}

// search is the state of one query.
type search struct {
	*Index
	query

	// Matches either go to visit, or compete for a place among the best.
	visit func(Hit, Closeness)
	limit int
	best  []candidate // in order
	// direct is set for a query of one word, which has no tiers to combine.
	direct bool

	tiers          [maxTerms][]tier // for each term, best first
	maxPointsAfter [maxTerms]int    // the most that the terms after each can add

	sets      []bitset
	setsInUse int
}

// searches recycles the bitsets of past searches, which are each as long as the index.
var searches = sync.Pool{New: func() any { return new(search) }}

func (x *Index) newSearch(text string) *search {
	s := searches.Get().(*search)
	s.Index, s.query = x, parseQuery(text)
	return s
}

func (s *search) release() {
	s.Index, s.query, s.visit, s.direct, s.best, s.setsInUse = nil, query{}, nil, false, s.best[:0], 0
	searches.Put(s)
}

// newSet returns room for a bit for each slot. It is not cleared.
func (s *search) newSet() bitset {
	if s.setsInUse == len(s.sets) {
		s.sets = append(s.sets, nil)
	}
	set := &s.sets[s.setsInUse]
	s.setsInUse++
	*set = slices.Grow((*set)[:0], len(s.maxRanks))[:len(s.maxRanks)]
	return *set
}

type candidate struct {
	score int
	rank
}

func (c candidate) beats(other candidate) bool {
	if c.score != other.score {
		return c.score > other.score
	}
	return c.severity > other.severity || c.severity == other.severity && c.id > other.id
}

// progress is what a group of documents has earned from the terms so far.
type progress struct {
	points             int
	weakest, strongest grade
}

func (s *search) run() {
	var (
		matched   = make([]bitset, 0, maxTerms) // for each term, the documents that have it at any grade
		suffices  []bitset                      // the documents in which one term of two is enough
		maxPoints int
	)
	for i := range slices.Backward(s.terms) {
		s.tiers[i], s.maxPointsAfter[i] = s.tiers[i][:0], maxPoints
		s.gradeTerm(i)
		tiers := s.tiers[i]
		if len(tiers) == 0 {
			maxPoints += s.sparePoints(i)
			continue
		}
		matched, maxPoints = append(matched, tiers[len(tiers)-1].docs), maxPoints+tiers[0].points
		for _, t := range slices.Backward(tiers) {
			if len(s.terms) == 2 && s.score(t.points+s.sparePoints(1-i), unmatched, false) > minScore {
				suffices = append(suffices, t.docs)
				break
			}
		}
	}
	spare := len(matched) - len(s.terms) // how many of the matched terms a document may lack
	if len(s.terms) > 2 {
		spare++
	}
	if len(matched) == 0 || spare < 0 && suffices == nil {
		return
	}

	maxScore := s.score(maxPoints, whole, true)
	for _, block := range s.blocksByRank {
		var docs uint64
		if spare == 0 {
			docs = inAll(matched, block)
		} else if spare > 0 {
			docs = inAllButOne(matched, block)
		}
		for _, set := range suffices {
			docs |= set[block]
		}
		if docs == 0 {
			continue
		}
		if !s.admits(candidate{maxScore, s.maxRanks[block]}) {
			return
		}
		s.descend(block, docs, 0, progress{weakest: whole})
	}
}

// descend takes documents of one block that have earned the same from the terms before i, and splits them by what
// they earn from term i. It prunes the groups that can no longer make the reply.
func (s *search) descend(block int, docs uint64, i int, sofar progress) {
	if i == len(s.terms) {
		s.finish(block, docs, sofar)
		return
	}
	for t := 0; docs != 0; t++ {
		group, grade, points := docs, unmatched, 0
		if t < len(s.tiers[i]) {
			tier := &s.tiers[i][t]
			if group &= tier.docs[block]; group == 0 {
				continue
			}
			grade, points = tier.grade, tier.points
		} else {
			points = s.sparePoints(i)
		}
		next := progress{sofar.points + points, min(sofar.weakest, grade), max(sofar.strongest, grade)}
		if !s.admits(candidate{s.score(next.points+s.maxPointsAfter[i], next.weakest, true), s.maxRanks[block]}) {
			return
		}
		s.descend(block, group, i+1, next)
		docs &^= group
	}
}

// finish scores documents that have earned the same from every term, and differ only in whether they hold the phrase.
func (s *search) finish(block int, docs uint64, earned progress) {
	asPhrase, otherwise := s.score(earned.points, earned.weakest, true), s.score(earned.points, earned.weakest, false)
	for docs != 0 {
		slot, score := takeLast(&docs, block), otherwise
		if asPhrase != otherwise && s.isPhraseIn(s.names[slot]) {
			score = asPhrase
		}
		if s.visit == nil {
			s.offer(slot, score)
		} else if score > minScore && earned.strongest >= looseTypo {
			s.visit(Hit{ID: s.ids[slot], Score: float64(score) / fullScore}, s.closeness(slot, earned.weakest))
		}
	}
}

func (s *search) closeness(slot uint32, weakest grade) Closeness {
	switch {
	case weakest < respaced:
		return Approximate
	case weakest == variant && s.words == 1: // "sch" is as likely to be the start of another word
		return Partial
	case len(s.names[slot]) == len(s.expandedPhrase)+len(" ") && strings.HasPrefix(s.names[slot], s.expandedPhrase):
		return Exact
	case weakest >= variant:
		return WholeWords
	default:
		return Partial
	}
}

// offerAll offers documents that share a score.
func (s *search) offerAll(docs *postings, score int) {
	for _, slot := range slices.Backward(docs.list) { // the newest first, since they win ties
		if s.admits(candidate{score, s.maxRanks[slot/blockSize]}) {
			s.offer(slot, score)
		}
	}
	if docs.dense == nil {
		return
	}
	dense := *docs.dense
	for _, block := range s.blocksByRank {
		if block >= len(dense) || dense[block] == 0 {
			continue
		}
		if !s.admits(candidate{score, s.maxRanks[block]}) {
			return
		}
		for members := dense[block]; members != 0; {
			s.offer(takeLast(&members, block), score)
		}
	}
}

// offer puts a document among the best, if it is good enough and is not there already.
func (s *search) offer(slot uint32, score int) {
	c := candidate{score, rank{s.maxRanks[slot/blockSize].severity, s.ids[slot]}}
	if !s.admits(c) || slices.ContainsFunc(s.best, func(other candidate) bool { return other.id == c.id }) {
		return
	}
	place := len(s.best)
	for place > 0 && c.beats(s.best[place-1]) {
		place--
	}
	s.best = slices.Insert(s.best[:min(len(s.best), s.limit-1)], place, c)
}

func (s *search) admits(c candidate) bool {
	return c.score > minScore && (s.visit != nil || len(s.best) < s.limit || c.beats(s.best[s.limit-1]))
}
