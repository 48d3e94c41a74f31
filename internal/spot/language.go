package spot

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Label names a category in a language.
func (l *CategoryList) Label(id Category, language string) string {
	return cmp.Or(inLanguage(l.Get(id).Label, language), string(id))
}

// SeverityLabel is a category's word for a severity, in a language.
func (l *CategoryList) SeverityLabel(id Category, severity int, language string) string {
	if words := inLanguage(l.Get(id).Severities, language); severity <= len(words) {
		return words[severity-1]
	}
	return ""
}

// inLanguage picks a category's words in a language. Failing that, it takes English, and then any that there are.
func inLanguage[T any](byLanguage map[string]T, code string) (words T) {
	base, _, _ := strings.Cut(code, "-")
	for _, candidate := range append([]string{code, base, "en"}, slices.Sorted(maps.Keys(byLanguage))...) {
		if words, ok := byLanguage[candidate]; ok {
			return words
		}
	}
	return words
}
