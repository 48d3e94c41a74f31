package dataset

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/xuri/excelize/v2"
)

const (
	// Real files unpack to some 10 or 20 times their size, and a zip bomb to 1,000.
	maxUnpackRatio = 100
	smallUnpacked  = 16 << 20 // Any ratio will do below this.
	maxUnpacked    = 2 << 30

	// excelize unpacks a larger sheet or table of strings to a temporary file, and reads it piece by piece.
	unpackedInMemory = 2 << 20

	// These bound the memory that excelize takes. The costs are measured.
	maxWorkbookMemory = 128 << 20
	elementCost       = 400 // in a part that it parses whole
	stringCost        = 96  // in a table of strings that it reads piece by piece
)

var (
	// workbookPart matches all that a sheet's values need, which leaves out pictures, charts and the order of formulas.
	workbookPart = regexp.MustCompile(`(?i)(?:\.rels|(?:^\[content_types\]|workbook|styles|sharedstrings|worksheets[/\\][^/\\]+|sheet\d*)\.xml)$`)
	sheetPart    = regexp.MustCompile(`(?i)(?:worksheets[/\\][^/\\]+|sheet\d*)\.xml$`)
	stringsPart  = regexp.MustCompile(`(?i)sharedstrings\.xml$`)
	streamedPart = regexp.MustCompile(`(?i)^xl[/\\](?:worksheets[/\\]sheet|sharedstrings\.xml$)`)

	errHeavyWorkbook = errors.New("the workbook has too many styles, texts or cells to read in bounded memory; save the sheet as CSV")
)

func damaged(err error) error { return fmt.Errorf("the file is damaged: %w", err) }

// checkUnpackedSize refuses a zip bomb before it is unpacked. Package zip holds each part to its stated size.
func checkUnpackedSize(parts []*zip.File, packedSize int64) error {
	allowance := uint64(min(max(smallUnpacked, packedSize*maxUnpackRatio), maxUnpacked))
	for _, part := range parts {
		if part.UncompressedSize64 > allowance {
			return fmt.Errorf("the file unpacks to over %d times its size, or over 2 GiB; save its rows as CSV", maxUnpackRatio)
		}
		allowance -= part.UncompressedSize64
	}
	return nil
}

// workbookCost estimates the memory that excelize will take, since it has no limit of its own but the unpacked size.
type workbookCost struct {
	bytes                      int
	longestString, mostStrings int // Each cell of a row gets its own copy of its string.
}

func (c *workbookCost) tooHigh() bool {
	return c.bytes+c.longestString*c.mostStrings > maxWorkbookMemory
}

// add reads part to its end. That also proves it whole, as excelize would take a damaged sheet for a short one.
func (c *workbookCost) add(part *zip.File) error {
	isSheet, isStrings := sheetPart.MatchString(part.Name), stringsPart.MatchString(part.Name)
	size := int(part.UncompressedSize64)
	streamed := streamedPart.MatchString(part.Name) && size > unpackedInMemory
	if c.bytes += int(part.CompressedSize64); !streamed {
		c.bytes += 2 * size
	}
	content, err := part.Open()
	if err != nil {
		return damaged(err)
	}
	defer content.Close()

	buffer := newRowBuffer(content)
	decoder := newXMLDecoder(buffer)
	for depth, values := 0, 0; !c.tooHigh(); {
		token, err := decoder.RawToken()
		switch {
		case errors.Is(err, io.EOF) && depth == 0:
			return nil
		case errors.Is(err, errLongRow):
			return fmt.Errorf("a row or a text in the workbook %w", errLongRow)
		case err != nil:
			return damaged(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			switch depth++; {
			case token.Name.Local == "v" && isSheet:
				values++
			case !isSheet && !streamed:
				c.bytes += elementCost
			case token.Name.Local == "si":
				c.bytes += stringCost
			}
		case xml.EndElement:
			depth--
		}
		// A string lies at depth 2 of its table, and a row at depth 3 of its sheet.
		if isStrings && depth < 2 {
			c.longestString = max(c.longestString, len(buffer.endRow(decoder.InputOffset())))
		} else if !isStrings && (depth < 3 || !isSheet) {
			buffer.endRow(decoder.InputOffset())
			c.mostStrings, values = max(c.mostStrings, values), 0
		}
	}
	return errHeavyWorkbook
}

func newXMLDecoder(text io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(text)
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil } // It is UTF-8 by now.
	return decoder
}

// openExcelize gives excelize only the parts that it needs, once they are known to be safe to read.
func openExcelize(archive *zip.Reader, packedSize int64) (*excelize.File, error) {
	parts := slices.DeleteFunc(archive.File, func(part *zip.File) bool { return !workbookPart.MatchString(part.Name) })
	if err := checkUnpackedSize(parts, packedSize); err != nil {
		return nil, err
	}
	var cost workbookCost
	for _, part := range parts {
		if err := cost.add(part); err != nil {
			return nil, err
		}
	}
	needed, sink := io.Pipe()
	go func() {
		writer := zip.NewWriter(sink)
		var errs []error
		for _, part := range parts {
			errs = append(errs, writer.Copy(part))
		}
		sink.CloseWithError(errors.Join(append(errs, writer.Close())...))
	}()
	file, err := excelize.OpenReader(needed, excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: unpackedInMemory})
	if err != nil && file != nil {
		err = errors.Join(err, file.Close()) // It may have made temporary files.
	}
	if err != nil {
		return nil, damaged(err)
	}
	return file, nil
}
