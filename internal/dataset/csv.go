package dataset

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

const separators = ",;\t|"

// openCSV takes the separator under which the start of the text has the likeliest header.
func openCSV(text io.Reader, start []byte, p plan) (*source, error) {
	var (
		best      *table
		separator byte
		sample    = bytes.ToValidUTF8(start, nil) // it may end inside a character
	)
	for _, candidate := range []byte(separators) {
		t, err := findTable(newCSVReader(bytes.NewReader(sample), candidate).next, p)
		if err != nil {
			return nil, err
		}
		if best == nil || t.compare(best) > 0 {
			best, separator = t, candidate
		}
	}
	t, err := findTable(newCSVReader(text, separator).next, p)
	if err != nil {
		return nil, err
	}

	s := t.source()
	least, most := widths(t)
	s.next = func() (row, error) {
		r, err := t.next()
		count := len(r.cells)
		if err == nil && r.fault == "" && (count < least || count > most || slices.ContainsFunc(r.cells[min(count, len(t.header.cells)):], filled)) {
			r.fault = fmt.Sprintf("has %d cells where the header has %d", count, len(t.header.cells))
			if count > least {
				r.fault += fmt.Sprintf("; put quotes round any value that holds a %q", string(separator))
			}
		}
		if err == nil && r.fault == "" && swallowsRows(r, separator, &t.columns) {
			r.fault = `opens a quote that only a later row closes; write a quote that is part of the text as "" inside quotes`
		}
		return r, err
	}
	return s, nil
}

// widths says how many cells a row may have. One too few or too many means that values have moved to other
// columns, unless the header or all the rows just end in a separator.
func widths(t *table) (least, most int) {
	least = len(t.header.cells)
	for least > 0 && !filled(t.header.cells[least-1]) {
		least--
	}
	narrowest := maxColumns
	for _, r := range t.ahead {
		narrowest = min(narrowest, len(r.cells))
	}
	return least, max(narrowest, len(t.header.cells))
}

// csvReader exists because encoding/csv must either refuse a 5" nail or let one stray quote swallow the rows
// after it. Nor does that count empty rows, bound a row's size, or end lines at a lone CR.
type csvReader struct {
	scanner   *bufio.Scanner
	separator byte
	endsCell  [256]bool
	number    int
	spans     []cellSpan
	fault     string
}

// cellSpan is where a cell's text is in its row.
type cellSpan struct {
	start, end int
	quoted     bool
}

func newCSVReader(text io.Reader, separator byte) *csvReader {
	c := &csvReader{scanner: bufio.NewScanner(text), separator: separator}
	c.endsCell[separator], c.endsCell['\n'], c.endsCell['\r'] = true, true, true
	c.scanner.Buffer(make([]byte, previewBytes), maxRowBytes)
	c.scanner.Split(c.split)
	return c
}

func (c *csvReader) next() (row, error) {
	c.number++
	if !c.scanner.Scan() {
		switch err := c.scanner.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			return row{}, fmt.Errorf("row %d %w, or opens a quote that is never closed", c.number, errLongRow)
		case err != nil:
			return row{}, err
		default:
			return row{}, io.EOF
		}
	}
	line := c.scanner.Text()
	if !utf8.ValidString(line) {
		return row{}, fmt.Errorf("row %d %w", c.number, errEncoding)
	}
	if c.number == 1 && line == "sep="+string(c.separator) { // a hint for Excel, which does not show it as a row
		c.number--
		return row{}, nil
	}
	cells := make([]string, len(c.spans))
	for i, span := range c.spans {
		if cells[i] = line[span.start:span.end]; span.quoted {
			cells[i] = strings.ReplaceAll(cells[i], `""`, `"`)
		}
	}
	return row{number: c.number, cells: cells, fault: c.fault}, nil
}

// split finds one row, and notes where its cells are.
func (c *csvReader) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if len(data) == 0 {
		return 0, nil, nil
	}
	c.spans, c.fault = c.spans[:0], ""
	for at := len(data) - len(bytes.TrimPrefix(data, []byte("\ufeff"))); ; at++ { // each of several joined files has the mark
		span, end := c.cell(data, at, atEOF)
		if !atEOF && end >= len(data)-1 { // the byte after the end may be the LF of a CRLF
			return 0, nil, nil
		}
		c.spans, at = append(c.spans, span), end
		switch {
		case at == len(data):
			return at, data, nil
		case bytes.HasPrefix(data[at:], []byte("\r\n")):
			return at + 2, data[:at], nil
		case data[at] != c.separator:
			return at + 1, data[:at], nil
		}
	}
}

// cell reads the cell that starts at data[start]. It ends at a separator, a line break or the end of data.
func (c *csvReader) cell(data []byte, start int, atEOF bool) (span cellSpan, end int) {
	if open := skipSpaces(data, start); open < len(data) && data[open] == '"' {
		closing := closingQuote(data, open)
		end = skipSpaces(data, closing+1)
		switch {
		case closing < 0 && !atEOF:
			return cellSpan{}, len(data)
		case closing >= 0 && (end == len(data) || c.endsCell[data[end]]):
			return cellSpan{open + 1, closing, true}, end
		case closing < 0, bytes.ContainsAny(data[open:closing], "\r\n"):
			c.fault = "opens a quote that is never closed"
		case data[closing-1] == '\\':
			c.fault = `has \" inside quotes; write it as ""`
		}
		// Otherwise the quotes are part of the text, as in: "Black spot" junction.
	}
	for end = start; end < len(data) && !c.endsCell[data[end]]; {
		end++
	}
	return cellSpan{start: start, end: end}, end
}

// closingQuote finds the first quote after data[open] that is not doubled, or returns -1.
func closingQuote(data []byte, open int) int {
	for at := open + 1; ; at += 2 {
		offset := bytes.IndexByte(data[at:], '"')
		if offset < 0 {
			return -1
		}
		if at += offset; at+1 == len(data) || data[at+1] != '"' {
			return at
		}
	}
}

func skipSpaces(data []byte, at int) int {
	for at < len(data) && data[at] == ' ' {
		at++
	}
	return at
}
