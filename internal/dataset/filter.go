package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"spotwatch/internal/spot"
)

// translation is one --value.
type translation struct {
	option, to string
	used       atomic.Bool
}

// condition is all that --where asks of one column: any of the wanted values, and none of the unwanted.
type condition struct {
	column           string
	wanted, unwanted []string
}

// cellKey lets an option match a cell in any case, and a number however it is written.
func cellKey(text string) string {
	text = strings.ToLower(strings.TrimSpace(plain(text)))
	if number, ok := plainNumber(text); ok && len(text) < 16 { // A longer one would lose digits.
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return text
}

func (s *settings) parseTranslations() error {
	for _, option := range s.Values {
		name, rule, _ := strings.Cut(option, ":")
		f, known := fieldNamed(name)
		equals := strings.LastIndex(rule, "=") // The first may be part of a band, as in >=3.
		switch {
		case equals < 0:
			return fmt.Errorf("--value %q: write it as field:From=To", option)
		case !known:
			return fmt.Errorf("--value %q: the part before : %w", option, spot.OneOf(fieldNames()))
		case s.translations[f] == nil:
			s.translations[f] = map[string]*translation{}
		}
		from := cellKey(rule[:equals])
		if earlier := s.translations[f][from]; earlier != nil {
			return fmt.Errorf("--value %q and %q translate the same value", earlier.option, option)
		}
		s.translations[f][from] = &translation{option: option, to: strings.TrimSpace(rule[equals+1:])}
	}
	return nil
}

func (s *settings) unusedTranslations() (options []string) {
	for _, byValue := range s.translations {
		for _, t := range byValue {
			if !t.used.Load() {
				options = append(options, t.option)
			}
		}
	}
	slices.Sort(options)
	return options
}

func (s *settings) parseConditions() error {
	for _, option := range s.Where {
		column, value, hasValue := strings.Cut(option, "=")
		column, negated := strings.CutSuffix(column, "!")
		if !hasValue || strings.TrimSpace(column) == "" {
			return fmt.Errorf("--where %q: write it as Column=Value or Column!=Value", option)
		}
		i := slices.IndexFunc(s.conditions, func(c condition) bool { return cellKey(c.column) == cellKey(column) })
		if i < 0 {
			i, s.conditions = len(s.conditions), append(s.conditions, condition{column: column})
		}
		if c := &s.conditions[i]; negated {
			c.unwanted = append(c.unwanted, cellKey(value))
		} else {
			c.wanted = append(c.wanted, cellKey(value))
		}
	}
	return nil
}

// selects reports whether r meets every --where.
func (c *columns) selects(r *row) bool {
	for i, condition := range c.conditions {
		value := cellKey(r.cell(c.conditionIndex[i]))
		if slices.Contains(condition.unwanted, value) || condition.wanted != nil && !slices.Contains(condition.wanted, value) {
			return false
		}
	}
	return true
}
