package i18n

import (
	"errors"
	"slices"
	"strings"
)

// fieldArgument is the argument of every message under api.issue that names the faulty field.
const fieldArgument = "field"

// Message is something to tell a person, in a language that is chosen later.
type Message struct {
	key       string
	arguments []any
}

// M names a message by its file and key, followed by the name and value of each argument:
//
//	i18n.M("api.body.tooLarge", "size", 64)
//
// An argument may be another Message. Write the key and the names as literals, so that the tests can check them.
func M(key string, arguments ...any) Message { return Message{key: key, arguments: arguments} }

// About names the field that m finds fault with. A parser knows what is wrong, but only its caller knows where.
func (m Message) About(field string) Message {
	return M(m.key, slices.Concat(m.arguments, []any{fieldArgument, field})...)
}

// Error is m in English. Until its field is named, a fault starts at its verb, as in "must be 0 or 1".
func (m Message) Error() string {
	return strings.TrimSpace(English().Text(M(m.key, slices.Concat([]any{fieldArgument, ""}, m.arguments)...)))
}

// MessageOf returns the Message in a parser's error, or a general one if it holds none.
func MessageOf(err error) Message {
	if m, ok := errors.AsType[Message](err); ok {
		return m
	}
	return M("api.issue.invalid")
}
