package dataset

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	maxRowBytes = 1 << 20
	maxColumns  = 16_384 // as in Excel
)

var errLongRow = errors.New("is over 1 MiB long")

// file can be read any number of times, also at once.
type file struct {
	*settings
	newPass  func() (*pass, error)
	workbook *workbook // nil for text
	// facts costs a pass of its own, so it is called only when a row cannot be read without it.
	facts func() (fileFacts, error)
}

// pass reads a file's rows once.
type pass struct {
	next     func() (row, error) // io.EOF after the last
	header   func() []string
	progress func() float64 // from 0 to 1
	unit     string         // what a row is called in messages
	list     bool           // the format itself says that this is a server's list
	// mayBeEmpty is set if the format can tell "no rows" from "rows that were not recognised".
	mayBeEmpty bool
}

// row is one line of a table, or one object of a JSON list.
type row struct {
	number  int // from 1, as a spreadsheet shows it
	cells   []string
	problem string // why the cells cannot be trusted, if so
}

// openFile tells the format from the content, since the names of downloads and pipes say little.
func openFile(ctx context.Context, content *io.SectionReader, options Options) (*file, error) {
	s, err := parseOptions(options)
	if err != nil {
		return nil, err
	}
	f := &file{settings: s}
	f.facts = sync.OnceValues(func() (fileFacts, error) { return f.scan(ctx) })

	var magic [4]byte
	if _, err := content.ReadAt(magic[:], 0); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch string(magic[:]) {
	case "PK\x03\x04":
		err = f.openArchive(content)
	case "\xd0\xcf\x11\xe0":
		err = errors.New("this is an old .xls workbook, or one with a password; save it as .xlsx or CSV")
	default:
		f.newPass = func() (*pass, error) {
			return openText(io.NewSectionReader(content, 0, content.Size()), content.Size(), s)
		}
	}
	if err == nil && s.Sheet != "" && f.workbook == nil {
		err = errors.New("--sheet is for .xlsx workbooks, and this file is not one")
	}
	return f, err
}

// openArchive opens an xlsx workbook or a KMZ file.
func (f *file) openArchive(content *io.SectionReader) error {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return damaged(err)
	}
	if slices.ContainsFunc(archive.File, func(part *zip.File) bool { return strings.HasSuffix(part.Name, "workbook.xml") }) {
		f.workbook, err = openWorkbook(archive, content.Size(), f.settings)
		f.newPass = f.workbook.newPass
		return err
	}
	documents := slices.DeleteFunc(archive.File, func(part *zip.File) bool {
		return !strings.EqualFold(path.Ext(part.Name), ".kml") || strings.HasPrefix(part.Name, "__MACOSX/")
	})
	if len(documents) != 1 {
		return errors.New("this is a zip archive but no .xlsx workbook, nor a KMZ file with one document; unpack it, and import what it holds")
	}
	f.newPass = func() (*pass, error) {
		text, err := documents[0].Open() // It holds nothing that needs closing.
		if err != nil {
			return nil, damaged(err)
		}
		return openText(text, int64(documents[0].UncompressedSize64), f.settings)
	}
	return checkUnpackedSize(documents, content.Size())
}

func (f *file) close() error {
	if f.workbook == nil {
		return nil
	}
	return f.workbook.close()
}

// calendar reads times that name no zone in zone, or in the region's if that is nil.
func (f *file) calendar(zone *time.Location) calendar {
	return calendar{zone: cmp.Or(zone, f.Region.Zone), now: f.Now, workbook: f.workbook}
}

// cell is empty past the end of a short row.
func (r *row) cell(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(r.cells[column])
}

// size is about how much memory r holds.
func (r *row) size() (bytes int) {
	const stringHeader = 16
	for _, cell := range r.cells {
		bytes += stringHeader + len(cell)
	}
	return bytes
}

// fileFacts are what only the whole file can tell.
type fileFacts struct {
	highestID  int64
	dateOrders [fieldCount]dateOrders // those that fit every date in a column
	hasTimes   bool                   // Some incident has a time other than midnight.
}

func (f *file) scan(ctx context.Context) (fileFacts, error) {
	var facts fileFacts
	for _, date := range dateFields {
		facts.dateOrders[date] = anyOrder
	}
	err := f.eachBatch(func(b *batch) error {
		for _, row := range b.rows {
			if row.problem != "" {
				continue
			}
			if id, ok := parseWhole(b.columns.text(&row, fieldID)); ok && id <= maxID {
				facts.highestID = max(facts.highestID, id)
			}
			for _, date := range dateFields {
				if text := b.columns.text(&row, date); text != "" {
					d, valid, _ := f.calendar(nil).parse(text, anyOrder)
					facts.dateOrders[date] &= cmp.Or(valid, anyOrder)
					facts.hasTimes = facts.hasTimes || date == fieldIncidentDate && valid != 0 && !d.isMidnight()
				}
			}
		}
		return ctx.Err()
	})
	return facts, err
}
