package dataset

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// Real sheets unpack to some 10 or 20 times their size; a zip bomb to 1,000.
const (
	maxUnpackRatio  = 100
	smallUnpacked   = 16 << 20 // any ratio will do below this
	maxUnpacked     = 2 << 30
	unpackedInPlace = 16 << 20 // larger parts go to temporary files
)

// workbook is an open xlsx file, and the sheet being read.
type workbook struct {
	file     *excelize.File
	date1904 bool // day counts start in 1904, not 1900
	cursors  []*excelize.Rows
}

func openWorkbook(content *io.SectionReader, sheet string, p plan) (*source, error) {
	if err := checkArchive(content); err != nil {
		return nil, err
	}
	file, err := excelize.OpenReader(content, excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: unpackedInPlace})
	if err != nil {
		return nil, damaged(err)
	}
	w := &workbook{file: file}
	s, err := w.source(sheet, p)
	if err != nil {
		return nil, errors.Join(err, w.close())
	}
	return s, nil
}

func damaged(err error) error { return fmt.Errorf("the workbook is damaged: %w", err) }

// checkArchive refuses a zip bomb before unpacking it. Then it verifies the checksums, because excelize takes a
// damaged sheet for a short one.
func checkArchive(content *io.SectionReader) error {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return damaged(err)
	}
	allowance := uint64(min(max(smallUnpacked, content.Size()*maxUnpackRatio), maxUnpacked))
	for _, part := range archive.File {
		if part.UncompressedSize64 > allowance {
			return fmt.Errorf("the workbook unpacks to over %d times its size, or over 2 GiB; save the sheet as CSV", maxUnpackRatio)
		}
		allowance -= part.UncompressedSize64
	}
	if !slices.ContainsFunc(archive.File, func(part *zip.File) bool { return strings.HasSuffix(part.Name, "workbook.xml") }) {
		return errors.New("this is a zip archive but no .xlsx workbook; unpack it, or save it as .xlsx or CSV")
	}
	for _, part := range archive.File {
		reader, err := part.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, reader)
		}
		if err != nil {
			return damaged(err)
		}
	}
	return nil
}

func (w *workbook) source(wanted string, p plan) (*source, error) {
	properties, err := w.file.GetWorkbookProps()
	if err != nil {
		return nil, damaged(err)
	}
	w.date1904 = properties.Date1904 != nil && *properties.Date1904

	sheet, t, err := w.chooseSheet(wanted, p)
	if err != nil {
		return nil, err
	}
	shown, err := w.cursor(sheet)
	if err != nil {
		return nil, err
	}
	lastRow, reached := w.lastRow(sheet), 0

	s := t.source()
	s.workbook, s.close = w, w.close
	s.share = func() float64 { return float64(reached) / float64(max(lastRow, reached, 1)) }
	s.next = func() (row, error) {
		r, err := t.next()
		if err != nil {
			return r, err
		}
		reached = r.number
		return r, shown.restoreText(&r, &t.columns)
	}
	return s, nil
}

// chooseSheet takes the one visible sheet that has the needed columns, or else the closest, to say what it lacks.
func (w *workbook) chooseSheet(wanted string, p plan) (sheet string, best *table, err error) {
	var usable []string
	for _, name := range w.file.GetSheetList() {
		visible, err := w.file.GetSheetVisible(name)
		if err != nil {
			return "", nil, damaged(err)
		}
		if !strings.EqualFold(name, wanted) && (wanted != "" || !visible) {
			continue
		}
		stored, err := w.cursor(name)
		if err != nil {
			return "", nil, err
		}
		t, err := findTable(stored.next, p)
		if err != nil {
			return "", nil, fmt.Errorf("sheet %s: %w", excerpt(name), err)
		}
		if t.columns.check() == nil && len(t.ahead) > 0 {
			usable, sheet, best = append(usable, name), name, t
		} else if usable == nil && (best == nil || t.compare(best) > 0) {
			sheet, best = name, t
		}
	}
	switch {
	case best == nil:
		return "", nil, fmt.Errorf("--sheet must be one of %s", excerpts(w.file.GetSheetList()))
	case len(usable) > 1:
		return "", nil, fmt.Errorf("the sheets %s all hold spots; import one at a time with --sheet NAME", excerpts(usable))
	case best.header.cells == nil:
		return "", nil, errors.New("the workbook is empty")
	}
	return sheet, best, nil
}

// lastRow is for the progress bar alone, so a sheet that does not say is no fault.
func (w *workbook) lastRow(sheet string) int {
	dimension, _ := w.file.GetSheetDimension(sheet)
	_, corner, _ := strings.Cut(dimension, ":")
	if _, last, err := excelize.CellNameToCoordinates(corner); err == nil && last > 1 {
		return last
	}
	return excelize.TotalRows
}

func (w *workbook) close() error {
	var errs []error
	for _, rows := range w.cursors {
		errs = append(errs, rows.Close())
	}
	return errors.Join(append(errs, w.file.Close())...)
}

// sheetCursor goes down one sheet.
type sheetCursor struct {
	rows   *excelize.Rows
	number int
}

func (w *workbook) cursor(sheet string) (*sheetCursor, error) {
	rows, err := w.file.Rows(sheet)
	if err != nil {
		return nil, damaged(err)
	}
	w.cursors = append(w.cursors, rows)
	return &sheetCursor{rows: rows}, nil
}

// next returns values as stored: a coordinate shown as 0.35 keeps all its digits, and a date is a count of days.
func (c *sheetCursor) next() (row, error) {
	return c.read(c.number+1, excelize.Options{RawCellValue: true})
}

func (c *sheetCursor) read(number int, options excelize.Options) (row, error) {
	for ; c.number < number; c.number++ {
		if c.rows.Next() {
			continue
		}
		if err := c.rows.Error(); err != nil {
			return row{}, damaged(err)
		}
		return row{}, io.EOF
	}
	cells, err := c.rows.Columns(options)
	r := row{number: number, cells: cells}
	switch {
	case err != nil:
		return row{}, damaged(err)
	case r.size() > maxRowBytes:
		return row{}, fmt.Errorf("row %d %w", number, errLongRow)
	}
	return r, nil
}

// restoreText gives text fields what the sheet shows, where it stores a number: a note typed as "3 May" would
// otherwise arrive as 46145.
func (c *sheetCursor) restoreText(r *row, columns *columns) error {
	var shown row
	for _, f := range []field{fieldTitle, fieldDescription, fieldArea} {
		i := columns.index[f]
		if _, isNumber := plainNumber(columns.text(r, f)); i == noColumn || !isNumber {
			continue
		}
		if shown.cells == nil {
			var err error
			if shown, err = c.read(r.number, excelize.Options{}); err != nil {
				return err
			}
		}
		if i < len(shown.cells) {
			r.cells[i] = shown.cells[i]
		}
	}
	return nil
}
