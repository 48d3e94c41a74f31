package words

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheTrieFindsEveryWordThatWasMistyped(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("abcdefghijklmnopqrstuvwxyzдж")
	letter := func() rune { return alphabet[random.IntN(len(alphabet))] }
	forgiven := 0
	for range 2000 {
		word := make([]rune, 4+random.IntN(10))
		for i := range word {
			word[i] = letter()
		}
		x := build([]Doc{{ID: 1, Title: string(word)}})

		typed := slices.Clone(word[:max(4, len(word)-random.IntN(3))])
		for range 1 + random.IntN(2) {
			switch at := random.IntN(len(typed) - 1); random.IntN(4) {
			case 0:
				typed[at] = letter()
			case 1:
				typed = slices.Insert(typed, at, letter())
			case 2:
				typed = slices.Delete(typed, at, at+1)
			default:
				typed[at], typed[at+1] = typed[at+1], typed[at]
			}
		}
		term := &parseQuery(string(typed) + " next").terms[0]
		if grade := term.inName(string(word)); grade != unmatched && grade <= typo {
			forgiven++
			require.Len(t, x.vocabulary.resembling(term), 1, "%s typed as %s", string(word), term.text)
		}
	}
	require.Greater(t, forgiven, 500)
}
