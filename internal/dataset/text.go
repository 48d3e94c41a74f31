package dataset

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	jsonStart = regexp.MustCompile(`^\s*(?:\{|\[\s*[\[{\]])`)
	xmlStart  = regexp.MustCompile(`^\s*<(?:\?xml|!--|(?:\w+:)?kml\b)`)
	// lateJSON is a comment or a Markdown fence, and then the start of JSON.
	lateJSON = regexp.MustCompile(`^(?://|/\*|#|\x60{3}).*\n\s*(?:\[\s*)?\{\s*"[^"]*"\s*:`)
)

// openText starts a pass over size bytes of CSV, JSON or KML.
func openText(raw io.Reader, size int64, s *settings) (p *pass, err error) {
	unread := &io.LimitedReader{R: raw, N: size + 1}
	text := bufio.NewReaderSize(transform.NewReader(unread, unicode.BOMOverride(s.encoding.NewDecoder())), previewBytes)
	start, err := text.Peek(previewBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
	case err != nil && len(bytes.TrimSpace(start)) == 0:
		err = errors.New("the file is empty")
	case bytes.IndexByte(start[:min(len(start), 8)], 0) >= 0:
		err = errors.New("this is not CSV, xlsx, JSON or KML; if it is UTF-16 text, pass --encoding utf-16le or utf-16be")
	case jsonStart.Match(start):
		p, err = openJSON(text)
	case xmlStart.Match(start):
		p, err = openKML(text), nil
	case lateJSON.Match(start):
		err = errors.New("line 1 is not part of the JSON; remove all that stands before its first bracket and after its last")
	default:
		p, err = openCSV(text, start, s)
	}
	if err != nil {
		return nil, err
	}
	p.progress = func() float64 { return 1 - float64(unread.N)/float64(size+1) }
	return p, nil
}

// rowBuffer stands between UTF-8 text and its parser. It keeps the bytes of the row that is being parsed, and fails
// before a giant one is held whole.
type rowBuffer struct {
	text   io.Reader
	bytes  []byte
	offset int64 // of bytes in the text
}

func newRowBuffer(text io.Reader) *rowBuffer {
	return &rowBuffer{text: transform.NewReader(text, encoding.UTF8Validator)}
}

func (b *rowBuffer) Read(p []byte) (int, error) {
	if len(b.bytes) > maxRowBytes {
		return 0, errLongRow
	}
	n, err := b.text.Read(p)
	b.bytes = append(b.bytes, p[:n]...)
	return n, err
}

// endRow returns the bytes from the end of the last row up to offset.
func (b *rowBuffer) endRow(offset int64) (row []byte) {
	row, b.bytes, b.offset = b.bytes[:offset-b.offset], b.bytes[offset-b.offset:], offset
	return row
}

// readError names the part of the file, such as "row 3", at which a [rowBuffer] failed.
func readError(part string, err error) error {
	switch _, isXML := errors.AsType[*xml.SyntaxError](err); {
	case errors.Is(err, errLongRow):
		return fmt.Errorf("%s %w", part, errLongRow)
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return fmt.Errorf("%s is not UTF-8 text; save the file as UTF-8, or name its encoding, as in --encoding windows-1252", part)
	case isXML:
		return fmt.Errorf("%s is malformed: %w", part, err)
	default:
		return err
	}
}
