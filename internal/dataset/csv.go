package dataset

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"spotwatch/geo"
)

const (
	separators  = ",;\t|"
	quoteAdvice = `write a quote that is part of the text as "" inside quotes`
)

var (
	endsLinesWithCR = regexp.MustCompile(`^[^\r\n]*\r+[^\r\n]`)
	quotedCell      = regexp.MustCompile(`^ *"((?:[^"]|"")*)" *`)
)

// openCSV takes the separator under which the start of the text has the likeliest header.
func openCSV(text io.Reader, start []byte, s *settings) (*pass, error) {
	var (
		best      *table
		separator rune
		crOnly    = endsLinesWithCR.Match(start)
	)
	for _, candidate := range separators {
		sample := newCSVReader(bytes.NewReader(start), candidate, crOnly)
		t, err := findTable(func() (row, error) {
			if r, err := sample.next(); err == nil {
				return r, nil
			}
			return row{}, io.EOF // The sample may end inside a row, or need another separator.
		}, s)
		if err != nil {
			return nil, err
		}
		if best == nil || t.compare(best) > 0 {
			best, separator = t, candidate
		}
	}
	t, err := findTable(newCSVReader(text, separator, crOnly).next, s)
	if err != nil {
		return nil, err
	}

	p := t.pass()
	width := len(t.header.cells)
	fewest, most := allowedWidths(t)
	p.next = func() (row, error) {
		r, err := t.next()
		switch count := len(r.cells); {
		case err != nil, r.problem != "":
		case count < fewest:
			r.problem = fmt.Sprintf("has %d cells where the header has %d", count, width)
		case count > most, slices.ContainsFunc(r.cells[min(count, width):], filled):
			r.problem = fmt.Sprintf("has %d cells where the header has %d; put quotes round any value that holds a %q", count, width, string(separator))
		case swallowsRows(r, string(separator), &t.columns):
			r.problem = "opens a quote that only a later row closes; " + quoteAdvice
		}
		return r, err
	}
	return p, nil
}

// allowedWidths says how many cells a row may have. One too few or too many means that values have moved to other
// columns, unless the header or all the rows just end in a separator.
func allowedWidths(t *table) (fewest, most int) {
	fewest = len(t.header.cells)
	for fewest > 0 && !filled(t.header.cells[fewest-1]) {
		fewest--
	}
	narrowest := maxColumns
	for _, r := range t.ahead {
		narrowest = min(narrowest, len(r.cells))
	}
	return fewest, max(narrowest, len(t.header.cells))
}

// swallowsRows finds two stray quotes, such as ditto marks, that make one well-formed row of several, each with a
// position of its own. A server's list has no stray quotes, and may hold any text.
func swallowsRows(r row, separator string, c *columns) bool {
	if c.list || !slices.ContainsFunc(r.cells, func(cell string) bool { return strings.Contains(cell, "\n") || strings.Contains(cell, "\r") }) {
		return false
	}
	positions := 0
	for line := range strings.FieldsFuncSeq(strings.Join(r.cells, separator), isLineBreak) {
		inner := &row{cells: strings.Split(line, separator)}
		point, ok := geo.ParseCoordinates(c.text(inner, fieldPosition) + c.text(inner, fieldLat) + " " + c.text(inner, fieldLng))
		if ok && point.Lng != math.Trunc(point.Lng) && len(inner.cells) >= c.count() { // Prose has lists of whole numbers.
			positions++
		}
	}
	return positions > 1
}

func isLineBreak(r rune) bool { return r == '\n' || r == '\r' }

// csvReader numbers rows as a spreadsheet does, and reads those whose quotes encoding/csv refuses.
type csvReader struct {
	buffer *rowBuffer
	parser *csv.Reader
	crOnly bool
	number int
}

func newCSVReader(text io.Reader, separator rune, crOnly bool) *csvReader {
	if crOnly {
		text = transform.NewReader(text, runes.Map(swapLineBreak))
	}
	c := &csvReader{buffer: newRowBuffer(text), crOnly: crOnly}
	c.parser = csv.NewReader(c.buffer)
	c.parser.Comma, c.parser.FieldsPerRecord, c.parser.TrimLeadingSpace = separator, -1, separator != '\t'
	return c
}

// swapLineBreak lets encoding/csv read the lone CR with which Excel for Mac ends a row.
func swapLineBreak(r rune) rune {
	if isLineBreak(r) {
		return '\r' + '\n' - r
	}
	return r
}

func (c *csvReader) next() (row, error) {
	cells, err := c.parser.Read()
	raw := c.buffer.endRow(c.parser.InputOffset())
	line := bytes.TrimLeft(raw, "\r\n")
	c.number += 1 + bytes.Count(raw[:len(raw)-len(line)], []byte("\n"))

	r := row{number: c.number, cells: cells}
	// Each of several joined files may start with the mark.
	if line, marked := bytes.CutPrefix(line, []byte(byteOrderMark)); marked || errors.Is(err, csv.ErrQuote) || errors.Is(err, csv.ErrBareQuote) {
		err = c.splitLoosely(&r, strings.TrimRight(string(line), "\r\n"))
	}
	switch {
	case errors.Is(err, errLongRow):
		return row{}, fmt.Errorf("row %d %w, or opens a quote that is never closed", r.number, errLongRow)
	case err != nil:
		return row{}, readError(fmt.Sprint("row ", r.number), err)
	case c.number == 1 && bytes.HasPrefix(line, []byte("sep=")): // Excel does not show this hint as a row.
		c.number--
	case c.crOnly:
		for i, cell := range r.cells {
			r.cells[i] = strings.Map(swapLineBreak, cell)
		}
	}
	return r, nil
}

// splitLoosely takes a quote as text unless it encloses a whole cell, as in: A 5" nail. The parser's LazyQuotes would
// let such a quote swallow the rows after it.
func (c *csvReader) splitLoosely(r *row, line string) error {
	separator := string(c.parser.Comma)
	r.cells = nil
	for more := true; more; {
		var cell string
		switch match := quotedCell.FindStringSubmatch(line); {
		case match != nil && (line == match[0] || strings.HasPrefix(line[len(match[0]):], separator)):
			cell = strings.ReplaceAll(match[1], `""`, `"`)
			line, more = strings.CutPrefix(line[len(match[0]):], separator)
		case match == nil && strings.HasPrefix(strings.TrimLeft(line, " "), `"`), match != nil && strings.Contains(match[1], "\n"):
			return fmt.Errorf("row %d opens a quote that is never closed; %s", r.number, quoteAdvice)
		default:
			if match != nil && strings.HasSuffix(match[1], `\`) {
				r.problem = `has \" inside quotes; write it as ""`
			}
			cell, line, more = strings.Cut(line, separator)
		}
		r.cells = append(r.cells, cell)
	}
	return nil
}
