package dataset

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	firstExamples = 5  // of a group, whatever they hold
	maxExamples   = 12 // The others each show a new value, which helps to write --value.
)

// problem is one reason why a row cannot be imported.
type problem struct {
	cause
	number int
	value  string // the cell's text, if the problem lies in one
}

// cause is what problems of one kind have in common.
type cause struct {
	unit    string
	column  string // empty if no column holds the field
	message string // starts with the field's name, or with a verb if it is about the whole row
	inCell  bool
}

func (p problem) place() string {
	place := fmt.Sprint(p.unit, " ", p.number)
	if p.column != "" {
		place += ", column " + quote(p.column)
	}
	if p.value != "" {
		place += ", value " + quote(p.value)
	}
	return place
}

func (p problem) String() string {
	if p.inCell {
		return p.place() + ": " + p.message
	}
	return p.place() + " " + p.message
}

// problemGroups gathers problems by cause.
type problemGroups map[cause]*problemGroup

type problemGroup struct {
	examples []problem
	count    int
	rank     int // among the groups, by first appearance
}

func (groups problemGroups) add(p problem) {
	if groups[p.cause] == nil {
		groups[p.cause] = &problemGroup{rank: len(groups)}
	}
	g := groups[p.cause]
	g.count++
	isNewValue := !slices.ContainsFunc(g.examples, func(shown problem) bool { return shown.value == p.value })
	if len(g.examples) < firstExamples || len(g.examples) < maxExamples && isNewValue {
		g.examples = append(g.examples, p)
	}
}

func (groups problemGroups) inOrder() []*problemGroup {
	return slices.SortedFunc(maps.Values(groups), func(a, b *problemGroup) int { return a.rank - b.rank })
}

func (g *problemGroup) String() string {
	first := g.examples[0]
	if g.count == 1 {
		return first.String()
	}
	heading := fmt.Sprintf("%d %ss", g.count, first.unit)
	if first.column != "" {
		heading += ", column " + quote(first.column)
	}
	if heading += ": "; !first.inCell {
		heading += "each "
	}
	var rows []string
	for _, p := range g.examples {
		if rows = append(rows, fmt.Sprint(p.unit, " ", p.number)); p.value != "" {
			rows[len(rows)-1] += " " + quote(p.value)
		}
	}
	if more := g.count - len(rows); more > 0 {
		rows = append(rows, fmt.Sprintf("and %d more, which --list-bad names", more))
	}
	return heading + first.message + "\n  " + strings.Join(rows, ", ")
}

// quote makes a file's text safe and short enough for a terminal.
func quote(text string) string {
	const limit = 40
	if text = strings.TrimSpace(text); len([]rune(text)) > limit {
		return fmt.Sprintf("%.*q…", limit, text)
	}
	return fmt.Sprintf("%q", text)
}

func quoteAll(texts []string) string {
	const limit = 40
	var shown []string
	for _, text := range texts[:min(len(texts), limit)] {
		shown = append(shown, quote(text))
	}
	if len(texts) > limit {
		shown = append(shown, fmt.Sprintf("and %d more", len(texts)-limit))
	}
	return strings.Join(shown, ", ")
}
