package demo

import (
	"math/rand/v2"
	"slices"
	"strings"

	"spotwatch/internal/spot"
)

// QueryKind is one way in which people search.
type QueryKind struct {
	Name string
	make func(g generator, s *spot.Spot) string
}

// QueryKinds lists the ways that benchmarks try.
var QueryKinds = []QueryKind{
	{"whole words", generator.placeWord},
	{"prefixes", func(g generator, s *spot.Spot) string {
		word := g.placeWord(s)
		return word[:2+g.IntN(len(word)-2)]
	}},
	{"typos", func(g generator, s *spot.Spot) string { return g.mistype(g.placeWord(s)) }},
	{"several words", func(g generator, s *spot.Spot) string {
		words := wordsOf(s.Title + " " + s.Area)
		length := min(len(words), 2+g.IntN(2))
		return strings.Join(words[g.IntN(len(words)-length+1):][:length], " ")
	}},
	{"common words", func(g generator, _ *spot.Spot) string {
		d := pick(g, dangers)
		common := wordsOf(pick(g, landmarks) + " " + pick(g, d.headlines) + " " + pick(g, d.accounts))
		g.Shuffle(len(common), func(i, j int) { common[i], common[j] = common[j], common[i] })
		common = slices.DeleteFunc(common, func(word string) bool { return len(word) < 2 })
		return strings.Join(common[:1+g.IntN(2)], " ")
	}},
}

// Queries returns n searches of this kind for spots, which come from [Spots].
func (k QueryKind) Queries(seed uint64, n int, spots []spot.Spot) []string {
	g := generator{rand.New(rand.NewPCG(seed, 2))}
	queries := make([]string, n)
	for i := range queries {
		queries[i] = k.make(g, &spots[g.IntN(len(spots))])
	}
	return queries
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return strings.ContainsRune(" ,-", r) })
}

var ordinaryWords = func() map[string]bool {
	phrases := slices.Concat(landmarks, quarters, relations, []string{"in"})
	for _, d := range dangers {
		phrases = append(phrases, d.headlines...)
	}
	set := map[string]bool{}
	for _, word := range wordsOf(strings.Join(phrases, " ")) {
		set[word] = true
	}
	return set
}()

// placeWord is one of the proper names in a spot's title or area. Every title has one.
func (g generator) placeWord(s *spot.Spot) string {
	names := slices.DeleteFunc(wordsOf(s.Title+" "+s.Area), func(word string) bool { return ordinaryWords[word] })
	return names[g.IntN(len(names))]
}

func (g generator) mistype(word string) string {
	i, letter := g.IntN(len(word)-1), string(rune('a'+g.IntN(26)))
	switch g.IntN(4) {
	case 0:
		return word[:i] + word[i+1:]
	case 1:
		return word[:i] + letter + word[i:]
	case 2:
		return word[:i] + letter + word[i+1:]
	default:
		return word[:i] + word[i+1:i+2] + word[i:i+1] + word[i+2:]
	}
}
