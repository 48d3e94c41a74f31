package words

// tier is the documents in which a term earns so many points, or more.
type tier struct {
	grade  grade
	points int
	docs   bitset
}

// grader sorts the documents into tiers for one term.
type grader struct {
	*search
	term  term
	first bool
	tiers []tier // best first
}

// tiersOf grades every document for term i.
func (s *search) tiersOf(i int, tiers []tier) []tier {
	g := grader{search: s, term: s.terms[i], first: i == 0, tiers: tiers}
	v, t := &s.vocabulary, g.term

	var exact []*word
	if w := v.byText[t.text]; w != nil {
		exact = []*word{w}
	}
	if g.addNamed(whole, exact); g.enough() {
		return g.tiers
	}
	starting := v.starting(nil, t.text)
	if g.addNamed(prefix, starting); g.enough() {
		return g.tiers
	}

	if t.length >= minInside {
		var containing []*word
		for w := range v.mayContain(t.text) {
			if !w.in[name].empty() && t.inName(w.text) == inside {
				containing = append(containing, w)
			}
		}
		g.addNamed(inside, containing)
	}
	if g.addRespaced(s.joins(i)); g.enough() {
		return g.tiers
	}
	if t.typos > 0 {
		g.addTypos()
	}

	g.add(described, description, exact)
	var continuing []*word
	for _, w := range starting {
		if t.inDescription(w.text) == describedStart {
			continuing = append(continuing, w)
		}
	}
	g.add(describedStart, description, continuing)
	return g.tiers
}

// enough reports that weaker tiers cannot matter: this is the only term, and its tiers already fill the reply.
func (g *grader) enough() bool {
	return len(g.terms) == 1 && len(g.tiers) > 0 && g.tiers[len(g.tiers)-1].docs.count() >= g.limit
}

func (g *grader) addTypos() {
	var near, loose []*word
	for w := range g.vocabulary.mayResemble(g.term) {
		switch g.term.inName(w.text) {
		case typo:
			near = append(near, w)
		case looseTypo:
			loose = append(loose, w)
		}
	}
	g.addNamed(typo, near)
	g.addNamed(looseTypo, loose)
}

func (g *grader) addRespaced(joins []string) {
	v := &g.vocabulary
	for _, joined := range joins {
		g.add(respaced, name, v.starting(nil, joined))
	}
	var withLeft, withRight bitset
	for left, right := range g.term.halves() {
		w := v.byText[left]
		if w == nil || w.in[name].empty() {
			continue
		}
		rights := v.starting(nil, right)
		if len(rights) == 0 {
			continue
		}
		if withLeft == nil {
			withLeft, withRight = g.newSet(), g.newSet()
		}
		clear(withLeft)
		clear(withRight)
		w.in[name].addTo(withLeft)
		for _, r := range rights {
			r.in[name].addTo(withRight)
		}
		docs := g.tierFor(respaced, name)
		for block := range docs {
			docs[block] |= withLeft[block] & withRight[block]
		}
	}
}

func (g *grader) addNamed(grade grade, words []*word) {
	if g.first {
		g.add(grade, firstWord, words)
	}
	g.add(grade, name, words)
}

// add gives a grade to the documents that hold any of words in f. Calls must come in falling order of points.
func (g *grader) add(grade grade, f field, words []*word) {
	for _, w := range words {
		if !w.in[f].empty() {
			w.in[f].addTo(g.tierFor(grade, f))
		}
	}
}

// tierFor returns the documents of the last tier, which it first opens if that has other points.
func (g *grader) tierFor(grade grade, f field) bitset {
	points := int(grade)
	if g.first && f != firstWord {
		points -= notFirstWordCost
	}
	last := len(g.tiers) - 1
	if last >= 0 && g.tiers[last].points == points {
		return g.tiers[last].docs
	}
	docs := g.newSet()
	if last >= 0 {
		copy(docs, g.tiers[last].docs)
	} else {
		clear(docs)
	}
	g.tiers = append(g.tiers, tier{grade, points, docs})
	return docs
}
