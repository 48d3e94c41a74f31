package rest

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"spotwatch/internal/i18n"
	"spotwatch/internal/spot"
)

// Query reads query parameters strictly, gathering an issue for each bad one. An empty value counts as absent.
type Query struct {
	raw    string
	Issues spot.Issues
}

// NewQuery starts reading c's query string. Check [Query.Err] after the last parameter.
func NewQuery(c echo.Context) *Query { return &Query{raw: c.Request().URL.RawQuery} }

// Err is the issues so far, or nil.
func (q *Query) Err() error { return q.Issues.Err() }

// Text is the first value of name. A value with a stray % or ; is taken as typed, where net/url would drop it unseen.
func (q *Query) Text(name string) string {
	for pair := range strings.SplitSeq(q.raw, "&") {
		if key, value, _ := strings.Cut(pair, "="); key == name {
			if decoded, err := url.QueryUnescape(value); err == nil {
				return decoded
			}
			return value
		}
	}
	return ""
}

// Param reads name with parse, whose error is an [i18n.Message] about a field. ok is false if it is absent or bad.
func Param[T any](q *Query, name string, parse func(string) (T, error)) (value T, ok bool) {
	text := q.Text(name)
	if text == "" {
		return value, false
	}
	parsed, err := parse(text)
	if err != nil {
		q.Issues.Add(spot.CodeInvalidValue, name, i18n.MessageOf(err))
		return value, false
	}
	return parsed, true
}

// Choice reads one of choices. It is empty if name is absent or bad.
func Choice[T ~string](q *Query, name string, choices []T) T {
	choice, _ := Param(q, name, func(text string) (T, error) {
		if !slices.Contains(choices, T(text)) {
			return "", spot.OneOf(choices)
		}
		return T(text), nil
	})
	return choice
}

// Int reads a whole number from low to high. It is fallback if name is absent or bad.
func (q *Query) Int(name string, low, high, fallback int) int {
	n, ok := Param(q, name, func(text string) (int, error) {
		n, err := strconv.Atoi(text)
		if err != nil || n < low || n > high {
			return 0, spot.WholeNumber(low, high)
		}
		return n, nil
	})
	if !ok {
		return fallback
	}
	return n
}

// WithID hands the path parameter "id" to a handler.
func WithID(handle func(c echo.Context, id int64) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, err := ParseID(c.Param("id"))
		if err != nil {
			return Invalid("id", i18n.MessageOf(err))
		}
		return handle(c, id)
	}
}

// ParseID reads the id of a row.
func ParseID(text string) (int64, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || id < 1 {
		return 0, i18n.M("api.issue.positive")
	}
	return id, nil
}

// Bearer is the token in the Authorization header, or empty.
func Bearer(c echo.Context) string {
	scheme, token, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// Invalid is the error for one bad field, parameter or header.
func Invalid(name string, problem i18n.Message) error {
	var issues spot.Issues
	issues.Add(spot.CodeInvalidValue, name, problem)
	return issues
}
