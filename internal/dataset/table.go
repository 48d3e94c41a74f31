package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// The header must be among a table's first rows that hold anything.
const (
	previewRows  = 50
	previewBytes = 64 << 10
)

// table is rows under a header, from a CSV file or a sheet.
type table struct {
	read    func() (row, error)
	header  row
	columns columns
	ahead   []row // read while looking for the header
}

// findTable skips titles and notes: the header is the row that names the most fields.
func findTable(read func() (row, error), s *settings) (*table, error) {
	t := &table{read: read, columns: s.newColumns(nil, false)}
	var preview []row
	for len(preview) < previewRows {
		r, err := t.next()
		if errors.Is(err, io.EOF) {
			t.read = func() (row, error) { return row{}, io.EOF }
			break
		}
		if err != nil {
			return nil, err
		}
		preview = append(preview, r)
	}
	for i, r := range preview {
		candidate := &table{read: t.read, header: r, columns: s.newColumns(r.cells, false), ahead: preview[i+1:]}
		if candidate.compare(t) > 0 {
			t = candidate
		}
	}
	return t, nil
}

// compare is positive if t has the likelier header.
func (t *table) compare(other *table) int {
	return cmp.Or(
		cmp.Compare(t.columns.count(), other.columns.count()),
		cmp.Compare(countFunc(t.header.cells, filled), countFunc(other.header.cells, filled)),
	)
}

// next passes over empty rows, and the header again where files were joined.
func (t *table) next() (r row, err error) {
	for {
		if len(t.ahead) > 0 {
			r, t.ahead = t.ahead[0], t.ahead[1:]
		} else if r, err = t.read(); err != nil {
			return row{}, err
		}
		if len(r.cells) > maxColumns {
			return row{}, fmt.Errorf("row %d has over %d cells", r.number, maxColumns)
		}
		if slices.ContainsFunc(r.cells, filled) && !slices.Equal(r.cells, t.header.cells) {
			return r, nil
		}
	}
}

func (t *table) pass() *pass {
	return &pass{next: t.next, header: func() []string { return t.header.cells }, unit: "row"}
}

func filled(cell string) bool { return strings.TrimSpace(cell) != "" }

func countFunc[T any](items []T, counts func(T) bool) (count int) {
	for _, item := range items {
		if counts(item) {
			count++
		}
	}
	return count
}
