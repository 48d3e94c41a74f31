package words

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var examples = []Doc{
	{Title: "Kalerwe Market", Area: "Kawempe", Severity: 2},
	{Title: "Footbridge", Area: "Kalerwe", Severity: 4, Description: "Thieves wait under it after dark."},
	{Title: "Kalerwa Close", Severity: 5},
	{Title: "Nansana Junction", Area: "Wakiso", Severity: 3},
	{Title: "Kansanga Stage", Severity: 5},
	{Title: "Old Taxi Park", Area: "Central", Severity: 1},
	{Title: "Old Kampala taxi stage", Severity: 5},
	{Title: "Dark alley", Area: "Kabalagala", Severity: 3},
	{Title: "100% unlit", Severity: 1},
	{Title: "1000 steps", Severity: 5},
	{Title: "Plot 100", Severity: 5},
	{Title: "Gate a_b", Severity: 1},
	{Title: "Gate axb", Severity: 5},
	{Title: "Café São João", Severity: 1},
	{Title: "St Mary’s Straße", Severity: 1},
	{Title: "Eŋŋoma corner", Severity: 1},
	{Title: "Улица Ленина", Severity: 1},
	{Title: "سُوق الخميس", Severity: 1},
	{Title: "चांदनी चौक", Severity: 1},
	{Title: "東京駅の北口", Severity: 1, Description: "夜は暗い道です"},
	{Title: "Fire🔥⚠️here", Severity: 1},
}

func TestWhatAQueryFinds(t *testing.T) {
	x := New()
	for i, doc := range examples {
		doc.ID = int64(i)
		x.Put(doc)
	}
	for _, c := range []struct{ name, query, want string }{
		{"a title's start leads, then the area, then a typo", "kalerwe", "Kalerwe Market|Footbridge|Kalerwa Close"},
		{"equal prefixes go by severity", "kalerw", "Kalerwa Close|Kalerwe Market|Footbridge"},
		{"the middle of a word", "lerwe", "Kalerwe Market|Footbridge"},
		{"two characters", "na", "Nansana Junction"},
		{"a dropped letter", "nansna", "Nansana Junction"},
		{"swapped letters", "nasnana", "Nansana Junction"},
		{"a wrong first letter", "mansana", "Nansana Junction"},
		{"two typos in a long word", "kabaragara", "Dark alley"},
		{"a typo in an unfinished word", "kabarag", "Dark alley"},
		{"two typos in a short word are another place", "nansana", "Nansana Junction"},
		{"a swap in four letters", "prak", "Old Taxi Park"},
		{"a wrong letter in four is another word", "park", "Old Taxi Park"},
		{"a phrase leads", "old taxi", "Old Taxi Park|Old Kampala taxi stage"},
		{"an unfinished phrase", "old t", "Old Taxi Park|Old Kampala taxi stage"},
		{"any order", "junction nansana", "Nansana Junction"},
		{"across title and area", "wakiso, junction", "Nansana Junction"},
		{"across name and description", "kalerwe thieves", "Footbridge"},
		{"one word of two is weak", "nansana swamp", ""},
		{"two words of three will do", "nansana junction uganda", "Nansana Junction"},
		{"a missing space", "taxipark", "Old Taxi Park"},
		{"an extra space", "nansa na", "Nansana Junction"},
		{"a name leads a description", "dark", "Dark alley|Footbridge"},
		{"an unfinished word of a description", "thiev", "Footbridge"},
		{"no typos in descriptions", "thievse", ""},
		{"percent is no wildcard", "100%", "100% unlit"},
		{"underscore is no wildcard", "a_b", "Gate a_b"},
		{"wildcards alone", "%%", ""},
		{"punctuation alone", `.*\`, ""},
		{"no typos in numbers", "1001", ""},
		{"NUL", "\x00\x00", ""},
		{"bytes that are not text", "\xffnansana\x00\xc3", "Nansana Junction"},
		{"accents left off", "CAFE sao", "Café São João"},
		{"accents added", "Na\u0301nsäna", "Nansana Junction"},
		{"apostrophes and sharp s", "mary's STRASSE", "St Mary’s Straße"},
		{"a letter that keyboards lack", "engngoma", "Eŋŋoma corner"},
		{"full-width letters", "ｎａｎｓａｎａ", "Nansana Junction"},
		{"Cyrillic, with a typo", "ЛЕНЕНА", "Улица Ленина"},
		{"Arabic without its vowel marks", "سوق", "سُوق الخميس"},
		{"Hindi", "चौक", "चांदनी चौक"},
		{"Japanese", "北口", "東京駅の北口"},
		{"Japanese in a description", "暗い", "東京駅の北口"},
		{"emoji", "🔥⚠", "Fire🔥⚠️here"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var titles []string
			for _, hit := range x.Search(c.query, 8) {
				titles = append(titles, examples[hit.ID].Title)
			}
			assert.Equal(t, c.want, strings.Join(titles, "|"))
		})
	}
}

func TestLongTitlesAreToldApartByTheirLastWord(t *testing.T) {
	const start = "On the way from the old market to the new "
	x := Build([]Doc{{ID: 1, Title: start + "school", Severity: 1}, {ID: 2, Title: start + "clinic", Severity: 5}})
	assert.Equal(t, []Hit{{1, 1}, {2, 0.88}}, x.Search(start+"school", 8))
}

// editDistances is the textbook table's last row: the distance from typed to each prefix of word.
func editDistances(typed, word []rune) []int {
	d := make([][]int, len(typed)+1)
	for i := range d {
		d[i] = make([]int, len(word)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case typed[i-1] == word[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && typed[i-1] == word[j-2] && typed[i-2] == word[j-1]:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1], d[i-2][j-2])
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
			}
		}
	}
	return d[len(typed)]
}

func TestMistypedAgreesWithEditDistance(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(5, 6)), []rune("aбв")
	anyWord := func() []rune {
		word := make([]rune, random.IntN(8))
		for i := range word {
			word[i] = alphabet[random.IntN(len(alphabet))]
		}
		return word
	}
	for range 20_000 {
		typed, word, typos := anyWord(), anyWord(), random.IntN(3)
		distances := editDistances(typed, word)
		require.Equal(t,
			[2]bool{distances[len(word)] <= typos, slices.Min(distances) <= typos},
			[2]bool{mistyped(string(typed), string(word), typos, false), mistyped(string(typed), string(word), typos, true)},
			"%c for %c with %d typos", typed, word, typos)
	}
}
