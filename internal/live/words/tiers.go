package words

// tier is the documents in which a term earns so many points, or more.
type tier struct {
	grade  grade
	points int
	docs   bitset
}

// grader finds the documents that match one term, from the best grade to the worst.
type grader struct {
	*search
	i    int
	term *term
}

// gradeTerm fills in the tiers of term i. For a query of one word it offers the documents directly instead, and stops as
// soon as the reply is full.
func (s *search) gradeTerm(i int) {
	g := grader{search: s, i: i, term: &s.terms[i]}
	v, t := &s.vocabulary, g.term

	exact := v.find(t.text)
	if g.addNames(whole, exact); g.done() {
		return
	}
	variants := v.find(t.variants...)
	g.addNames(variant, variants)
	starting := v.starting(t.text)
	if g.addNames(prefix, starting); g.done() {
		return
	}
	var containing []*word
	if t.length >= t.minInside {
		containing = v.containing(t.text)
	}
	g.addNames(inside, containing)
	joins := s.joins(i)
	for _, joined := range joins {
		g.addWords(respaced, name, v.starting(joined))
	}
	g.addHalves(respaced, name)
	labels := map[grade][]*postings{}
	for id, words := range s.labels {
		if grade := t.inLabel(words); grade != unmatched && s.byCategory[id] != nil {
			labels[grade] = append(labels[grade], s.byCategory[id])
		}
	}
	if g.add(category, description, labels[category]...); g.done() {
		return
	}

	inNames, inDescriptions := map[grade][]*word{}, map[grade][]*word{}
	if t.maxTypos > 0 {
		for _, w := range v.resembling(t) {
			if inName, inDescription := t.typoGrades(w.text); inName != unmatched {
				inNames[inName] = append(inNames[inName], w)
				inDescriptions[inDescription] = append(inDescriptions[inDescription], w)
			}
		}
	}
	g.addNames(typo, inNames[typo])
	g.addNames(looseTypo, inNames[looseTypo])

	g.addWords(described, description, exact)
	g.addWords(describedPartly, description, variants)
	if t.embedded {
		g.addWords(describedPartly, description, containing)
	} else if t.length >= minDescribedStart {
		g.addWords(describedPartly, description, starting)
	}
	g.addWords(describedPartly, description, v.find(joins...))
	g.addHalves(describedPartly, description)
	for _, grade := range []grade{describedTypo, guess} {
		g.addWords(grade, name, inNames[grade])
		g.addWords(grade, description, inDescriptions[grade])
		g.add(grade, description, labels[grade]...)
	}
}

// done reports that weaker grades cannot change the reply.
func (g *grader) done() bool { return g.direct && len(g.best) == g.limit }

// addHalves finds the term as two words. In a name, the second may be unfinished.
func (g *grader) addHalves(grade grade, f field) {
	var both, withRight bitset
	for left, right := range g.term.halves() {
		w := g.vocabulary.byText[left]
		if w == nil || w.in[f].empty() {
			continue
		}
		var rights []*word
		if f == name {
			rights = g.vocabulary.starting(right)
		} else if couldBeCompound(left, right) {
			rights = g.vocabulary.find(right)
		}
		if len(rights) == 0 {
			continue
		}
		if both == nil {
			both, withRight = g.newSet(), g.newSet()
		}
		clear(both)
		clear(withRight)
		w.in[f].addTo(both)
		for _, r := range rights {
			r.in[f].addTo(withRight)
		}
		for block := range both {
			both[block] &= withRight[block]
		}
		g.add(grade, f, &postings{dense: &both})
	}
}

func (g *grader) addNames(grade grade, words []*word) {
	if g.i == 0 {
		if g.addWords(grade, firstWord, words); g.done() {
			return
		}
	}
	g.addWords(grade, name, words)
}

func (g *grader) addWords(grade grade, f field, words []*word) {
	for _, w := range words {
		g.add(grade, f, &w.in[f])
	}
}

// add gives a grade to documents. Calls must come in falling order of points.
func (g *grader) add(grade grade, f field, lists ...*postings) {
	for _, docs := range lists {
		switch points := points(g.i, grade, f); {
		case docs.empty():
		case g.direct:
			g.offerAll(docs, g.score(points, grade, true))
		default:
			docs.addTo(g.tierFor(grade, points))
		}
	}
}

// tierFor returns the documents of the last tier. If that has other points, it first starts a new one as a copy.
func (g *grader) tierFor(grade grade, points int) bitset {
	tiers := g.tiers[g.i]
	last := len(tiers) - 1
	if last >= 0 && tiers[last].points == points {
		return tiers[last].docs
	}
	docs := g.newSet()
	if last >= 0 {
		copy(docs, tiers[last].docs)
	} else {
		clear(docs)
	}
	g.tiers[g.i] = append(tiers, tier{grade, points, docs})
	return docs
}
