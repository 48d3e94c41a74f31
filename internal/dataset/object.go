package dataset

import (
	"fmt"
	"slices"
)

const (
	// A feature's point appears to the rest of the package as two columns.
	geometryLat = "geometry.lat"
	geometryLng = "geometry.lng"

	maxNames = 1000
)

// objectTable shows JSON objects or KML placemarks as the rows of a table, whose columns are the names seen so far.
type objectTable struct {
	header  []string
	columns map[string]int
	current row
}

func newObjectTable() objectTable { return objectTable{columns: map[string]int{}} }

func (t *objectTable) startRow() {
	t.current = row{number: t.current.number + 1, cells: make([]string, len(t.header))}
}

// set lets "Title" share the column of "title", unless this object has both.
func (t *objectTable) set(name, text string) {
	column, known := t.columns[name]
	if !known && len(t.columns) == maxNames {
		t.current.problem = fmt.Sprintf("brings the names in the file to over %d", maxNames)
		return
	}
	if !known {
		key := normalize(name)
		column = slices.IndexFunc(t.header, func(known string) bool { return normalize(known) == key })
		if column < 0 || t.current.cells[column] != "" || name == surveyNotes || t.header[column] == surveyNotes {
			column = len(t.header)
			t.header, t.current.cells = append(t.header, name), append(t.current.cells, "")
		}
		t.columns[name] = column
	}
	if text != "" {
		t.current.cells[column] = text
	}
}

func (t *objectTable) setPoint(lng, lat string) {
	t.set(geometryLng, lng)
	t.set(geometryLat, lat)
}

// refuseGeometry gives the row empty coordinates, so that a file of nothing but lines is told that, and not that it
// lacks a column.
func (t *objectTable) refuseGeometry(problem string) {
	t.current.problem = problem
	t.setPoint("", "")
}
