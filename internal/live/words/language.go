package words

import (
	"slices"
	"strings"
	"unicode"
)

// What search knows about languages. All words here are folded.

// synonyms lists, for a word, the others that mean the same. longForms gives the usual meaning of an abbreviation.
// Each group below is a word, then its abbreviations or other spellings. An earlier group has the usual meaning.
var synonyms, longForms = readSynonyms(`
	road rd, street st str, saint st, sainte ste, avenue ave av, drive dr, doctor dr, lane ln, close cl, crescent cres,
	highway hwy, expressway expy, boulevard blvd bd, place pl, square sq, terrace ter, court ct, circle cir, parkway pkwy,
	junction jn jct jctn jnc junc, roundabout rbt, bridge br, mount mt, mountain mt mtn, fort ft, upper upr, lower lwr,
	market mkt, station stn, school sch, primary pri, secondary sec, university univ uni, hospital hosp, church ch,
	centre center ctr, building bldg, apartment apt, estate est, village vlg, headquarters hq hqs, number no,
	government govt, international intl, national natl, industrial ind, extension ext,
	north n, south s, east e, west w, first 1st, second 2nd, third 3rd, fourth 4th, fifth 5th,
	route rte, chemin ch, impasse imp, carrefour crf, rue r,
	avenida av avda, rua r, estrada estr, travessa tv trav, praca pca, rodovia rod, doutor dr, professor prof, santa sta,
	santo sto, calle c, carretera ctra, strasse str, platz pl, sankt st, jalan jl,
	thief thieves, knife knives, man men, woman women, child children, person people`)

func readSynonyms(groups string) (synonyms map[string][]string, longForms map[string]string) {
	synonyms, longForms = map[string][]string{}, map[string]string{}
	for group := range strings.SplitSeq(groups, ",") {
		words := strings.Fields(group)
		for i, word := range words {
			synonyms[word] = slices.Concat(synonyms[word], words[:i], words[i+1:])
			// A single letter is as often a label, as in Block C.
			if i > 0 && len(word) > 1 && longForms[word] == "" {
				longForms[word] = words[0]
			}
		}
	}
	return synonyms, longForms
}

// expand spells out an abbreviation, and leaves any other word as it is.
func expand(word string) string {
	if long, ok := longForms[word]; ok {
		return long
	}
	return word
}

// stopWords say how a place relates to the one that is named. A query does not need them to match.
var stopWords = setOf(`the of and at in on to by near nearby next around along opposite opp behind outside past towards
	karibu kwa ya wa pres de du des la le les do da dos das perto`)

// genericWords are in the names of many unrelated places, so they do not identify one. Nor do the words in synonyms.
var genericWords = setOf(`park stage taxi boda town city area zone hill valley central main great little dark night
	shop shops store house hotel club bank police post office gate corner path swamp river lake bypass trading danger spot`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// variantsOf lists the words that mean the same as word: its synonyms, its plural or singular, and an Arabic word
// without its article. Some are not real words, which does no harm.
func variantsOf(word string) []string {
	variants := slices.Clip(synonyms[word])
	if bare, ok := strings.CutPrefix(word, "ال"); ok && len(bare) >= len("سوق") {
		return append(variants, bare)
	}
	last := len(word) - 1
	if last < 2 || word[last] < 'a' || word[last] > 'z' {
		return variants
	}
	switch {
	case strings.HasSuffix(word, "ies"):
		return append(variants, word[:last], word[:last-2]+"y")
	case strings.HasSuffix(word, "es") && takesES(word[:last-1]):
		return append(variants, word[:last], word[:last-1])
	case word[last] == 's' && word[last-1] != 's' && last > 2:
		return append(variants, word[:last])
	case takesES(word):
		return append(variants, word+"s", word+"es")
	case word[last] == 'y':
		return append(variants, word+"s", word[:last]+"ies")
	default:
		return append(variants, word+"s")
	}
}

// takesES reports whether an English plural of word may end in -es, as buses, churches and mangoes do.
func takesES(word string) bool {
	return len(word) > 2 && strings.ContainsAny(word[len(word)-1:], "sxzho")
}

var (
	// unspacedScripts put no spaces between words. Chinese and Japanese are split into characters instead.
	unspacedScripts = []*unicode.RangeTable{unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}
	// prefixingScripts write articles and prepositions as part of the next word.
	prefixingScripts = []*unicode.RangeTable{unicode.Arabic, unicode.Hebrew, unicode.Ethiopic}
)
