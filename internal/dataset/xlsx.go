package dataset

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"
)

// workbook is an open xlsx file, and the sheet to read.
type workbook struct {
	*settings
	sheet    string
	date1904 bool // day counts start in 1904, not 1900

	mu      sync.Mutex // excelize cannot be read by two passes at once
	file    *excelize.File
	cursors []*excelize.Rows
}

func openWorkbook(archive *zip.Reader, packedSize int64, s *settings) (*workbook, error) {
	file, err := openExcelize(archive, packedSize)
	if err != nil {
		return nil, err
	}
	w := &workbook{settings: s, file: file}
	if w.sheet, err = w.chooseSheet(); err != nil {
		return nil, errors.Join(err, w.close())
	}
	properties, _ := file.GetWorkbookProps() // Listing the sheets has parsed the same part.
	w.date1904 = orZero(properties.Date1904)
	return w, nil
}

func (w *workbook) newPass() (*pass, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	t, err := w.table(w.sheet)
	if err != nil {
		return nil, err
	}
	shown, err := w.cursor(w.sheet)
	if err != nil {
		return nil, err
	}
	lastRow, reached := w.lastRow(), 0

	p := t.pass()
	p.progress = func() float64 { return float64(reached) / float64(max(lastRow, reached, 1)) }
	p.next = func() (row, error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		r, err := t.next()
		if err != nil {
			return r, err
		}
		reached = r.number
		return r, shown.restoreText(&r, &t.columns)
	}
	return p, nil
}

func (w *workbook) table(sheet string) (*table, error) {
	stored, err := w.cursor(sheet)
	if err != nil {
		return nil, err
	}
	return findTable(stored.next, w.settings)
}

// chooseSheet takes the one visible sheet that has the needed columns, or else the closest, to say what it lacks.
func (w *workbook) chooseSheet() (sheet string, err error) {
	var (
		usable []string
		best   *table
	)
	for _, name := range w.file.GetSheetList() {
		if visible, _ := w.file.GetSheetVisible(name); !strings.EqualFold(name, w.Sheet) && (w.Sheet != "" || !visible) {
			continue
		}
		t, err := w.table(name)
		if err != nil {
			return "", fmt.Errorf("sheet %s: %w", quote(name), err)
		}
		if t.columns.check() == nil && len(t.ahead) > 0 {
			usable, sheet, best = append(usable, name), name, t
		} else if usable == nil && (best == nil || t.compare(best) > 0) {
			sheet, best = name, t
		}
	}
	switch {
	case best == nil:
		err = fmt.Errorf("--sheet must be one of %s", quoteAll(w.file.GetSheetList()))
	case len(usable) > 1:
		err = fmt.Errorf("the sheets %s all hold spots; import one at a time with --sheet NAME", quoteAll(usable))
	case best.header.cells == nil:
		err = errors.New("the workbook is empty")
	}
	return sheet, err
}

// lastRow is for the progress bar alone, so a sheet that does not say is no problem.
func (w *workbook) lastRow() int {
	dimension, _ := w.file.GetSheetDimension(w.sheet)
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
		if _, isNumber := plainNumber(columns.cell(r, f)); i == noColumn || !isNumber {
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
