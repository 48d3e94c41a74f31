package words

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/demo"
	"spotwatch/internal/spot"
)

// readDoc is a document taken apart, so that the tests can score it with no index.
type readDoc struct {
	Doc
	title, name, description []string
	joined                   string
}

// labels has a few words of the demo's spots, and of the crowded ones.
var labels = map[string][]string{"robbery": {"Robbery", "Wizi"}, "mob_action": {"Mob action"}, "abab": {"abc caab", "ббба"}}

func build(docs []Doc) *Index {
	x := New(len(docs))
	for _, doc := range docs {
		x.Add(doc)
	}
	return x
}

// inName grades t against one word of a name.
func (t *term) inName(word string) grade {
	switch {
	case word == t.text:
		return whole
	case slices.Contains(t.variants, word):
		return variant
	case strings.HasPrefix(word, t.text):
		return prefix
	case t.length >= t.minInside && strings.Contains(word, t.text):
		return inside
	default:
		inName, _ := t.typoGrades(word)
		return inName
	}
}

func wordsOf(text string) (words []string) {
	eachWord(text, func(word string) { words = append(words, word) })
	return words
}

func read(doc Doc) readDoc {
	return readDoc{doc, wordsOf(doc.Title), append(wordsOf(doc.Title), wordsOf(doc.Area)...), wordsOf(doc.Description), joinName(doc)}
}

func (d readDoc) hasWordStarting(text string) bool {
	return slices.ContainsFunc(d.name, func(word string) bool { return strings.HasPrefix(word, text) })
}

func (d readDoc) describes(word string) bool { return slices.Contains(d.description, word) }

func (d readDoc) grade(q query, i int, label []string) grade {
	t := q.terms[i]
	best := t.inLabel(label)
	for _, word := range d.name {
		best = max(best, t.inName(word))
	}
	for _, word := range d.description {
		best = max(best, t.inDescription(word))
	}
	for left, right := range t.halves() {
		if slices.Contains(d.name, left) && d.hasWordStarting(right) {
			best = max(best, respaced)
		}
		if couldBeCompound(left, right) && d.describes(left) && d.describes(right) {
			best = max(best, describedPartly)
		}
	}
	if slices.ContainsFunc(q.joins(i), d.hasWordStarting) {
		best = max(best, respaced)
	}
	if slices.ContainsFunc(q.joins(i), d.describes) {
		best = max(best, describedPartly)
	}
	return best
}

func (d readDoc) score(q query, label []string) int {
	total, weakest, spare := 0, whole, 0
	for i, t := range q.terms {
		best := d.grade(q, i, label)
		switch weakest = min(weakest, best); {
		case best == unmatched:
			total, spare = total+q.sparePoints(i), spare+1
		case best != guess && len(d.title) > 0 && t.inName(d.title[0]) == best:
			total += points(i, best, firstWord)
		default:
			total += points(i, best, name)
		}
	}
	if spare > 1 || len(q.terms) == 0 {
		return 0
	}
	return q.score(total, weakest, q.isPhraseIn(d.joined))
}

func scoreEvery(x *Index, docs map[int64]readDoc, text string, limit int) []Hit {
	q := parseQuery(text)
	var hits []Hit
	for id, doc := range docs {
		if score := float64(doc.score(q, x.labels[doc.Category])) / fullScore; score > 0.5 {
			hits = append(hits, Hit{id, score})
		}
	}
	slices.SortFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(docs[b.ID].Severity, docs[a.ID].Severity), cmp.Compare(b.ID, a.ID))
	})
	return hits[:min(limit, len(hits))]
}

func demoDocs(seed uint64, n int) []Doc {
	docs := make([]Doc, n)
	for i, s := range demo.Spots(seed, n, spot.Uganda(), time.Now()) {
		docs[i] = Doc{s.ID, s.Title, s.Area, s.Description, string(s.Category), s.Severity}
	}
	return docs
}

// indexSize is how many documents the property test starts with. It draws changes from twice as many.
const indexSize = 400

// crowdedDocs spells everything with a few characters, so that near misses of every kind abound.
func crowdedDocs(random *rand.Rand, alphabet []rune) []Doc {
	text := func(words int) string {
		var runes []rune
		for range random.IntN(words + 1) {
			for range 1 + random.IntN(1+random.IntN(12)) {
				runes = append(runes, alphabet[random.IntN(len(alphabet))])
			}
			runes = append(runes, ' ')
		}
		return string(runes)
	}
	docs := make([]Doc, 2*indexSize)
	for i := range docs {
		docs[i] = Doc{int64(i + 1), text(4), text(2), text(5), []string{"abab", "other"}[random.IntN(2)], 1 + random.IntN(5)}
	}
	return docs
}

// garble makes a query out of a stretch of doc's text, with up to three slips of any kind.
func garble(random *rand.Rand, doc Doc) string {
	words := strings.Fields(doc.Title + " " + doc.Area + " " + doc.Description + " end")
	words = words[random.IntN(1+random.IntN(len(words))):]
	words = words[:min(len(words), 1+random.IntN(1+random.IntN(1+random.IntN(12))))]
	if random.IntN(4) == 0 {
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	}
	text := []rune(strings.Join(words, " "))
	for slips := random.IntN(4); slips > 0 && len(text) > 1; slips-- {
		i, other := random.IntN(len(text)-1), text[random.IntN(len(text))]
		switch random.IntN(8) {
		case 0:
			text[i] = other
		case 1:
			text[i], text[i+1] = text[i+1], text[i]
		case 2:
			text = slices.Delete(text, i, i+1)
		case 3:
			text = slices.Insert(text, i, other)
		case 4:
			text = slices.Insert(text, i, ' ')
		case 5:
			text = []rune(strings.Replace(string(text), " ", "", 1))
		case 6:
			text = text[:i+1]
		case 7:
			text = text[i:]
		}
	}
	return string(text)
}

func TestSearchEqualsScoringEveryDocument(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for kind, pool := range map[string][]Doc{
		"demo spots":     demoDocs(3, 2*indexSize),
		"three letters":  crowdedDocs(random, []rune("abc")),
		"abbreviations":  crowdedDocs(random, []rune("rdstoa'.")),
		"mixed scripts":  crowdedDocs(random, []rune("aaéбббббकि1_東🔥")),
		"embedded words": crowdedDocs(random, []rune("الรถ")),
	} {
		t.Run(kind, func(t *testing.T) {
			random := rand.New(rand.NewPCG(3, 4))
			anyDoc := func() Doc { return pool[random.IntN(len(pool))] }
			x, docs := build(pool[:indexSize]), map[int64]readDoc{}
			x.SetLabels(labels)
			for _, doc := range pool[:indexSize] {
				docs[doc.ID] = read(doc)
			}
			remove := func(id int64) {
				if doc, ok := docs[id]; ok {
					x.Remove(doc.Doc)
					delete(docs, id)
				}
			}
			const searches = 400
			answered := 0
			for range searches {
				// Additions, and edits of text or severity.
				edited, regraded, gone := anyDoc(), anyDoc(), anyDoc().ID
				edited.ID, regraded.Severity = anyDoc().ID, 1+random.IntN(5)
				for _, doc := range []Doc{anyDoc(), edited, regraded} {
					remove(doc.ID)
					x.Add(doc)
					docs[doc.ID] = read(doc)
				}
				remove(gone)

				text, limit := garble(random, anyDoc()), []int{1, 8, 8, len(pool)}[random.IntN(4)]
				want, got := scoreEvery(x, docs, text, limit), x.Search(text, limit)
				require.True(t, slices.Equal(want, got), "%q, limit %d:\nwant %v\ngot  %v", text, limit, want, got)
				x.EachMatch(text, func(hit Hit, _ Closeness) {
					require.Equal(t, float64(docs[hit.ID].score(parseQuery(text), x.labels[docs[hit.ID].Category]))/fullScore, hit.Score)
				})
				answered += min(len(want), 1)
			}
			assert.Greater(t, answered, searches/2)

			for id := range maps.Keys(docs) {
				remove(id)
			}
			assert.Empty(t, x.vocabulary.byText, "no word outlives its documents")
			assert.Empty(t, x.vocabulary.prefixes)
			assert.Empty(t, x.vocabulary.trie.children)
		})
	}
}

func TestSearchesRunTogether(t *testing.T) {
	// Indexes of different sizes, since searches pass their bitsets on to one another.
	var group sync.WaitGroup
	for _, size := range []int{100, 2000} {
		x := build(demoDocs(1, size))
		for _, text := range []string{"kalerw", "old taxi", "nansna road", "phone"} {
			want := x.Search(text, 8)
			group.Go(func() {
				for range 200 {
					assert.Equal(t, want, x.Search(text, 8))
				}
			})
		}
	}
	group.Wait()
}

func TestEditsDoNotGrowTheIndex(t *testing.T) {
	x := New(0)
	for _, doc := range demoDocs(1, 2000) {
		doc.ID = 1
		x.Add(doc)
		x.Remove(doc)
	}
	assert.LessOrEqual(t, len(x.ids), spot.MaxSeverity*blockSize)
	assert.LessOrEqual(t, len(x.vocabulary.byNumber), 2*blockSize)
}
