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
	{Title: "Gaba Road", Severity: 1},
	{Title: "Gaba Market, Port Bell Rd", Severity: 5},
	{Title: "Jinja Rd", Severity: 1},
	{Title: "Jinja Roadside Inn", Severity: 5},
	{Title: "Wandegeya bar", Severity: 1},
	{Title: "Wandegeya", Severity: 5},
	{Title: "Twin churches", Severity: 1, Description: "Two robberies by the K.C.C.A. yard."},
	{Title: "K. C. C. A. depot", Severity: 1, Description: "A boda boda rider was hit n'ennyondo."},
	{Title: "UNRA weighbridge", Severity: 1, Description: "Ennyondo. Bodaboda riders wait in the gully."},
	{Title: "Boda gang", Severity: 1},
	{Title: "Deep gully", Severity: 1},
	{Title: "Bus park", Severity: 1},
	{Title: "The Hub", Severity: 1},
	{Title: "Hub cafe", Severity: 5},
	{Title: "Bottom of the quarry", Severity: 1, Category: "murder"},
	{Title: "Murder mile", Severity: 1},
	{Title: "Clock tower", Severity: 1, Category: "mob_action"},
	{Title: "سرقة ١٥", Severity: 1, Description: "بالقرب من المدرسة"},
	{Title: "ሠፈር", Severity: 1, Description: "በሐይቅ"},
	{Title: "ตลาด", Severity: 1, Description: "มีโจรหน้าโรงเรียนขโมยรถ"},
	{Title: "שׁוּק", Severity: 1},
	{Title: "コンビニ", Severity: 1},
	{Title: "Fire🔥⚠️here", Severity: 1},
}

func TestADoubledWordIsNotTheWordAlone(t *testing.T) {
	x := build([]Doc{
		{ID: 1, Title: "Boda boda stage"},
		{ID: 2, Title: "Depot", Description: "Boda-boda riders wait here"},
		{ID: 3, Title: "Boda gang", Description: "A boda was stolen", Severity: 5},
	})
	var found []int64
	for _, hit := range x.Search("bodaboda", 8) {
		found = append(found, hit.ID)
	}
	assert.Equal(t, []int64{1, 2}, found)
}

func TestWhatAQueryFinds(t *testing.T) {
	x := New(0)
	x.SetLabels(map[string][]string{"murder": {"Killing", "Mauaji"}, "mob_action": nil})
	for i, doc := range examples {
		doc.ID = int64(i)
		x.Add(doc)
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
		{"a swap in four letters", "prak", "Bus park|Old Taxi Park"},
		{"a wrong first letter in four is another word", "bark", ""},
		{"a phrase leads", "old taxi", "Old Taxi Park|Old Kampala taxi stage"},
		{"an unfinished phrase", "old t", "Old Taxi Park|Old Kampala taxi stage"},
		{"any order", "junction nansana", "Nansana Junction"},
		{"across title and area", "wakiso, junction", "Nansana Junction"},
		{"across name and description", "kalerwe thieves", "Footbridge|Kalerwe Market"},
		{"a name with a spare word", "kalerwe kampala", "Kalerwe Market|Footbridge|Old Kampala taxi stage"},
		{"a generic word with a spare one", "zebra junction", ""},
		{"the start of a name with a spare word", "nansa zebra", ""},
		{"a word of a description with a spare one", "yard zebra", ""},
		{"unrelated words", "purple elephant", ""},
		{"a stop word", "near nansna", "Nansana Junction"},
		{"a stop word in the name", "the hub", "The Hub|Hub cafe"},
		{"an abbreviation", "gaba rd", "Gaba Road|Gaba Market, Port Bell Rd"},
		{"an abbreviation in the name", "jinja road", "Jinja Rd|Jinja Roadside Inn"},
		{"an abbreviation with two meanings", "saint marys", "St Mary’s Straße"},
		{"a plural", "wandegeya bars", "Wandegeya bar|Wandegeya"},
		{"a singular", "twin church", "Twin churches"},
		{"a singular for a description", "robbery", "Twin churches"},
		{"an irregular singular", "thief", "Footbridge"},
		{"initials", "kcca", "K. C. C. A. depot|Twin churches"},
		{"initials in the query", "U.N.R.A", "UNRA weighbridge"},
		{"a missing space, in a description", "bodaboda", "UNRA weighbridge|K. C. C. A. depot"},
		{"an extra space, in a description", "boda boda", "Boda gang|K. C. C. A. depot|UNRA weighbridge"},
		{"a word after an apostrophe", "ennyondo", "UNRA weighbridge|K. C. C. A. depot"},
		{"an apostrophe in the query", "n’ennyondo", "K. C. C. A. depot|UNRA weighbridge"},
		{"a wrong letter in a short word", "buda gang", "Boda gang"},
		{"a wrong first letter, borne out", "fark alley", "Dark alley"},
		{"a wrong letter in a short word alone", "gamg", "Boda gang"},
		{"a dropped letter in a short word", "guly", "Deep gully|UNRA weighbridge"},
		{"a swap in three letters", "bsu park", "Bus park"},
		{"a category, after a name", "murder", "Murder mile|Bottom of the quarry"},
		{"a category of two words", "mob action", "Clock tower"},
		{"a category's label in any language", "mauaji", "Bottom of the quarry"},
		{"a category and a place", "killings quarry", "Bottom of the quarry"},
		{"Arabic letters that are interchanged", "سرقه", "سرقة ١٥"},
		{"Arabic digits", "15", "سرقة ١٥"},
		{"an Arabic article in the query", "السرقة", "سرقة ١٥"},
		{"an Arabic article in a description", "مدرسه", "سرقة ١٥"},
		{"Amharic letters that are interchanged", "ሰፈር", "ሠፈር"},
		{"an Amharic preposition in a description", "ሃይቅ", "ሠፈር"},
		{"Thai in a description", "โรงเรียน", "ตลาด"},
		{"a Thai word of two letters", "รถ", "ตลาด"},
		{"Hebrew without its points", "שוק", "שׁוּק"},
		{"Hiragana for Katakana", "こんびに", "コンビニ"},
		{"two words of three will do", "nansana junction uganda", "Nansana Junction"},
		{"a missing space", "taxipark", "Old Taxi Park"},
		{"an extra space", "nansa na", "Nansana Junction"},
		{"a name leads a description", "dark", "Dark alley|Footbridge"},
		{"an unfinished word of a description", "thiev", "Footbridge"},
		{"a typo in a description", "thievse", "Footbridge"},
		{"but not in its first letter", "shieves", ""},
		{"percent is no wildcard", "100%", "100% unlit"},
		{"underscore is no wildcard", "a_b", "Gate a_b"},
		{"wildcards alone", "%%", ""},
		{"punctuation alone", `.*\`, ""},
		{"no typos in numbers", "1001", ""},
		{"NUL", "\x00\x00", ""},
		{"bytes that are not text", "\xffnansana\x00\xc3", "Nansana Junction"},
		{"accents left off", "SAO joao", "Café São João"},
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
	const start = "Long way round from old Kalerwe market towards new "
	x := build([]Doc{{ID: 1, Title: start + "school", Severity: 1}, {ID: 2, Title: start + "clinic", Severity: 5}})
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
