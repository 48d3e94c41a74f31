package spot

import (
	"fmt"
	"slices"
	"strings"
)

// Issue is one fault in one field. Its message starts with the field's name and never repeats the value.
type Issue struct {
	Code    string   `json:"code"`
	Path    []string `json:"path"`
	Message string   `json:"message"`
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

func (is Issues) Error() string {
	messages := make([]string, len(is))
	for i, issue := range is {
		messages[i] = issue.Message
	}
	return strings.Join(messages, "; ")
}

// Add records that field has a fault. The complaint follows the field's name, as in "is required".
func (is *Issues) Add(code, field, complaint string) {
	*is = append(*is, Issue{Code: code, Path: []string{field}, Message: field + " " + complaint})
}

// Err is nil if there are no issues.
func (is Issues) Err() error {
	if len(is) == 0 {
		return nil
	}
	return is
}

// OneOf is the complaint about a value that is not among choices.
func OneOf[T ~string](choices []T) string {
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return fmt.Sprintf("must be one of %s", strings.Join(names, ", "))
}

func required[T any](issues *Issues, field string, value *T) (T, bool) {
	if value == nil {
		issues.Add(CodeRequired, field, "is required")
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
	is.bound(field, n, low, high, fmt.Sprintf("must be a whole number from %d to %d", low, high))
}

func (is *Issues) listOf(field string, length, limit int, things string) {
	is.bound(field, length, 1, limit, fmt.Sprintf("must list from 1 to %d %s", limit, things))
}

func (is *Issues) bound(field string, n, low, high int, complaint string) {
	if n < low {
		is.Add(CodeTooSmall, field, complaint)
	} else if n > high {
		is.Add(CodeTooBig, field, complaint)
	}
}
