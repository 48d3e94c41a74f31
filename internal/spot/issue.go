package spot

import (
	"slices"
	"strings"

	"spotwatch/internal/i18n"
)

// Issue is one fault in one field. Its message names the field and never repeats the value.
type Issue struct {
	Code    string
	Path    []string
	Problem i18n.Message
}

// Message words the problem, with the field's name in it.
func (i Issue) Message(language *i18n.Language) string {
	return language.Text(i.Problem.About(strings.Join(i.Path, ".")))
}

// The codes of issues.
const (
	CodeRequired     = "required"
	CodeInvalidType  = "invalid_type"
	CodeInvalidValue = "invalid_value"
	CodeTooSmall     = "too_small"
	CodeTooBig       = "too_big"
	CodeOutOfRegion  = "out_of_region"
)

// Issues is every fault in one input. As an error, it means that nothing was stored.
type Issues []Issue

func (is Issues) Error() string { return is.Message(i18n.English()) }

// Message joins the issues' messages.
func (is Issues) Message(language *i18n.Language) string {
	messages := make([]string, len(is))
	for i, issue := range is {
		messages[i] = issue.Message(language)
	}
	return strings.Join(messages, "; ")
}

// Add records that field has a fault.
func (is *Issues) Add(code, field string, problem i18n.Message) {
	*is = append(*is, Issue{Code: code, Path: []string{field}, Problem: problem})
}

// Err is nil if there are no issues.
func (is Issues) Err() error {
	if len(is) == 0 {
		return nil
	}
	return is
}

// OneOf is the problem of a value that is not among choices.
func OneOf[T ~string](choices []T) i18n.Message {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return i18n.M("api.issue.oneOf", "choices", strings.Join(names, ", "))
}

// WholeNumber is the problem of a value that is not a whole number from low to high.
func WholeNumber(low, high int) i18n.Message {
	return i18n.M("api.issue.wholeNumber", "min", low, "max", high)
}

func required[T any](issues *Issues, field string, value *T) (T, bool) {
	if value == nil {
		issues.Add(CodeRequired, field, i18n.M("api.issue.required"))
		return *new(T), false
	}
	return *value, true
}

// checkChoice returns the listed copy of the value, which all spots then share in memory.
func checkChoice[T ~string](issues *Issues, field string, value *T, choices []T) T {
	choice, ok := required(issues, field, value)
	if !ok {
		return ""
	}
	i := slices.Index(choices, choice)
	if i < 0 {
		issues.Add(CodeInvalidValue, field, OneOf(choices))
		return ""
	}
	return choices[i]
}

func (is *Issues) between(field string, n, low, high int) {
	is.bound(field, n, low, high, WholeNumber(low, high))
}

func (is *Issues) bound(field string, n, low, high int, problem i18n.Message) {
	if n < low {
		is.Add(CodeTooSmall, field, problem)
	} else if n > high {
		is.Add(CodeTooBig, field, problem)
	}
}
