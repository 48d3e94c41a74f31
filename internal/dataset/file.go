package dataset

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxRowBytes = 1 << 20
	maxColumns  = 16_384 // as in Excel

	// A batch is the unit of parallel checks and of writes to the database.
	batchRows  = 2048
	batchBytes = 2 << 20
)

var (
	errLongRow  = errors.New("is over 1 MiB long")
	errEncoding = errors.New("is not UTF-8 text; save the file as UTF-8, or name its encoding, as in --encoding windows-1252")

	zipStart    = []byte("PK\x03\x04")
	officeStart = []byte("\xd0\xcf\x11\xe0")
	jsonStart   = regexp.MustCompile(`^\s*(?:\{|\[\s*[\[{\]])`)
	// A comment or a fence, then the first line of one of our JSON forms. No CSV row begins so.
	lateJSON = regexp.MustCompile(`^.*\n\s*\{\s*"(?:type|features|spots)"\s*:`)
)

// row is one line of a table, or one object of a JSON list.
type row struct {
	number int // from 1, as a spreadsheet shows it
	cells  []string
	fault  string // why the cells cannot be trusted, if so
}

// source is one pass over a file.
type source struct {
	next   func() (row, error) // io.EOF after the last
	header func() []string
	share  func() float64 // how much has been read, from 0 to 1
	close  func() error

	unit string // what a row is called in messages
	list bool   // the format itself says that this is a list of spots
	// mayBeEmpty is set if the format can tell "no rows" from "rows that were not recognised".
	mayBeEmpty bool
	workbook   *workbook // nil for text
}

// batch is a run of rows with all that is needed to read them.
type batch struct {
	rows     []row
	columns  columns
	unit     string
	share    float64
	workbook *workbook
}

// file can be read any number of times, also at once.
type file struct {
	content  *io.SectionReader
	plan     plan
	sheet    string
	encoding encoding.Encoding
}

func newFile(content *io.SectionReader, options Options) (*file, error) {
	f := &file{content: content, sheet: options.Sheet, encoding: encoding.Nop}
	var err error
	if options.Encoding != "" {
		if f.encoding, err = htmlindex.Get(options.Encoding); err != nil {
			return nil, fmt.Errorf("--encoding %q is unknown; try windows-1252, iso-8859-2 or utf-16le", options.Encoding)
		}
	}
	f.plan, err = newPlan(options)
	return f, err
}

// open tells the format from the content, since names of downloads and pipes say little.
func (f *file) open() (*source, error) {
	raw := io.NewSectionReader(f.content, 0, f.content.Size())
	magic := make([]byte, len(zipStart))
	if _, err := raw.ReadAt(magic, 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch {
	case bytes.Equal(magic, zipStart):
		return openWorkbook(raw, f.sheet, f.plan)
	case bytes.Equal(magic, officeStart):
		return nil, errors.New("this is an old .xls workbook, or one with a password; save it as .xlsx or CSV")
	case f.sheet != "":
		return nil, errors.New("--sheet is for .xlsx workbooks, and this file is not one")
	}

	text := bufio.NewReaderSize(transform.NewReader(raw, unicode.BOMOverride(f.encoding.NewDecoder())), previewBytes)
	start, err := text.Peek(previewBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	var s *source
	switch {
	case len(bytes.TrimSpace(start)) == 0 && err != nil:
		return nil, errors.New("the file is empty")
	case bytes.IndexByte(start[:min(len(start), 8)], 0) >= 0:
		return nil, errors.New("this is not CSV, xlsx or JSON; if it is UTF-16 text, pass --encoding utf-16le or utf-16be")
	case jsonStart.Match(start):
		s, err = openJSON(text)
	case lateJSON.Match(start):
		return nil, errors.New("line 1 is not part of the JSON; remove all that stands before the first { and after the last }")
	default:
		s, err = openCSV(text, start, f.plan)
	}
	if err != nil {
		return nil, err
	}
	s.close = func() error { return nil }
	s.share = func() float64 {
		offset, _ := raw.Seek(0, io.SeekCurrent) // a section reader cannot fail to stay where it is
		return float64(offset) / float64(raw.Size())
	}
	return s, nil
}

// batches reads the file from start to end.
func (f *file) batches(visit func(batch) error) (err error) {
	s, err := f.open()
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, s.close()) }()

	rows, err := s.take()
	if err != nil {
		return err
	}
	columns := f.plan.columns(s.header(), s.list)
	if len(rows) == 0 && !s.mayBeEmpty && !columns.list {
		return cmp.Or(columns.check(), errors.New("the file has a header but no rows"))
	}
	for len(rows) > 0 {
		columns.extend(s.header())
		if err := columns.check(); err != nil {
			return err
		}
		if err := visit(batch{rows, columns, s.unit, s.share(), s.workbook}); err != nil {
			return err
		}
		if rows, err = s.take(); err != nil {
			return err
		}
	}
	return nil
}

// take returns the next batch of rows, and none at the end.
func (s *source) take() ([]row, error) {
	rows := make([]row, 0, batchRows)
	for size := 0; len(rows) < batchRows && size < batchBytes; {
		r, err := s.next()
		if errors.Is(err, io.EOF) {
			s.next = func() (row, error) { return row{}, io.EOF }
			break
		}
		if err != nil {
			return nil, err
		}
		rows, size = append(rows, r), size+r.size()
	}
	return rows, nil
}

// size is about how much memory r holds.
func (r *row) size() (bytes int) {
	const stringHeader = 16
	for _, cell := range r.cells {
		bytes += stringHeader + len(cell)
	}
	return bytes
}
