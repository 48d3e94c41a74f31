package dataset

import (
	"math"
	"slices"
	"strings"
)

// swallowsRows finds two stray quotes, such as ditto marks, that make one well-formed row of several.
// A server's list is exempt: it has no stray quotes, and may hold any text.
func swallowsRows(r row, separator byte, c *columns) bool {
	multiline := func(cell string) bool { return strings.Contains(cell, "\n") || strings.Contains(cell, "\r") }
	if c.list || !slices.ContainsFunc(r.cells, multiline) {
		return false
	}
	rows, isBreak := 0, func(r rune) bool { return r == '\n' || r == '\r' }
	for line := range strings.FieldsFuncSeq(strings.Join(r.cells, string(separator)), isBreak) {
		if hasPosition(&row{cells: strings.Split(line, string(separator))}, c) {
			rows++
		}
	}
	return rows > 1
}

// hasPosition asks for a fraction, since prose has lists of whole numbers.
func hasPosition(r *row, c *columns) bool {
	_, lng, ok := parsePosition(c.text(r, fieldPosition))
	if _, hasLat := parseDegrees(c.text(r, fieldLat), "NS"); hasLat {
		lng, ok = parseDegrees(c.text(r, fieldLng), "EW")
	}
	return ok && lng != math.Trunc(lng) && len(r.cells) >= c.found()
}
