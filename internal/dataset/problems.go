package dataset

import (
	"fmt"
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

// problemGroups gathers problems by cause, in the order in which the causes first appear.
type problemGroups struct {
	groups  []*problemGroup
	byCause map[cause]*problemGroup
}

type problemGroup struct {
	examples []problem
	count    int
}

func (g *problemGroups) add(p problem) {
	group := g.byCause[p.cause]
	if group == nil {
		group = &problemGroup{}
		g.groups, g.byCause[p.cause] = append(g.groups, group), group
	}
	group.count++
	if n := len(group.examples); n < firstExamples ||
		n < maxExamples && !slices.ContainsFunc(group.examples, func(shown problem) bool { return shown.value == p.value }) {
		group.examples = append(group.examples, p)
	}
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
