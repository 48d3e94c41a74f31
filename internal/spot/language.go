package spot

import (
	"maps"
	"slices"
	"strings"
)

// InLanguage picks a category's words in a language. Failing that, it takes English, and then any that there are.
func InLanguage[T any](byLanguage map[string]T, code string) (words T) {
	base, _, _ := strings.Cut(code, "-")
	for _, candidate := range append([]string{code, base, "en"}, slices.Sorted(maps.Keys(byLanguage))...) {
		if words, ok := byLanguage[candidate]; ok {
			return words
		}
	}
	return words
}
