package dataset

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	// A feature's point appears to the rest of the package as two columns.
	geometryLat = "geometry.lat"
	geometryLng = "geometry.lng"

	// nested stands for an array or object, which no field can hold.
	nested = "\x00nested"

	maxJSONDepth = 64
	maxJSONNames = 1000
)

var errNoList = errors.New(`the JSON must hold a "spots" or "features" list`)

// jsonReader shows a list of objects as a table, whose columns are the names seen so far.
type jsonReader struct {
	input   *cappedReader
	decoder *jsontext.Decoder
	header  []string
	columns map[string]int
	unit    string
	number  int
	current row
}

// cappedReader fails once one row has used up its allowance, so that a giant value is never held whole.
type cappedReader struct {
	io.Reader
	left int
}

func (r *cappedReader) Read(p []byte) (int, error) {
	if r.left <= 0 {
		return 0, errLongRow
	}
	n, err := r.Reader.Read(p[:min(len(p), previewBytes)])
	r.left -= n
	return n, err
}

func openJSON(text io.Reader) (*source, error) {
	j := &jsonReader{input: &cappedReader{text, maxRowBytes}, columns: map[string]int{}, unit: "item"}
	j.decoder = jsontext.NewDecoder(j.input)
	if err := j.enterList(); err != nil {
		return nil, j.explain(err)
	}
	return &source{
		next: j.next, header: func() []string { return j.header },
		unit: j.unit, list: j.unit == "spot", mayBeEmpty: true,
	}, nil
}

// enterList reads up to the first row. A bare array is a list too.
func (j *jsonReader) enterList() error {
	if token, err := j.decoder.ReadToken(); err != nil || token.Kind() == '[' {
		return err
	}
	for j.decoder.PeekKind() != '}' {
		token, err := j.decoder.ReadToken()
		if err != nil {
			return err
		}
		if name := squash(token.String()); (name == "spots" || name == "features") && j.decoder.PeekKind() == '[' {
			j.unit = strings.TrimSuffix(name, "s")
			_, err := j.decoder.ReadToken()
			return err
		}
		if err := j.skipValue(); err != nil {
			return err
		}
	}
	return errNoList
}

func (j *jsonReader) next() (row, error) {
	j.input.left = maxRowBytes
	if j.decoder.PeekKind() == ']' {
		j.number = 0
		return row{}, j.explain(j.readToEnd())
	}
	j.number++
	j.current = row{number: j.number, cells: make([]string, len(j.header))}
	if j.decoder.PeekKind() != '{' {
		j.current.fault = "is not an object"
	}
	err := j.members(func(name []byte) error {
		switch {
		case isName(name, "properties"):
			return j.members(j.readCell)
		case isName(name, "geometry"):
			return j.readGeometry()
		case isName(name, "type") && j.unit == "feature":
			return j.skipValue()
		default:
			return j.readCell(name)
		}
	})
	return j.current, j.explain(err)
}

// readToEnd returns io.EOF only if the document is whole, and alone in the file.
func (j *jsonReader) readToEnd() error {
	for j.decoder.StackDepth() > 0 {
		if _, err := j.decoder.ReadToken(); err != nil {
			return err
		}
	}
	if _, err := j.decoder.ReadToken(); err != nil {
		return err
	}
	return errors.New("the file holds more than one JSON document; import them one at a time")
}

// members calls read for each member of an object, which must read the value. Anything else is skipped.
// The name is valid until the value is read.
func (j *jsonReader) members(read func(name []byte) error) error {
	if j.decoder.PeekKind() != '{' {
		return j.skipValue()
	}
	_, err := j.decoder.ReadToken()
	for err == nil && j.decoder.PeekKind() != '}' {
		var name jsontext.Value
		if name, err = j.decoder.ReadValue(); err != nil {
			break
		}
		if slices.Contains(name, '\\') {
			name, err = jsontext.AppendUnquote(nil, name)
		} else {
			name = name[1 : len(name)-1]
		}
		if err == nil {
			err = read(name)
		}
	}
	if err == nil {
		_, err = j.decoder.ReadToken()
	}
	return err
}

func isName(name []byte, want string) bool {
	return len(name) == len(want) && strings.EqualFold(string(name), want)
}

func (j *jsonReader) readCell(name []byte) error {
	column, known := j.columns[string(name)]
	if !known {
		if len(j.columns) == maxJSONNames {
			return fmt.Errorf("the objects use over %d different names", maxJSONNames)
		}
		column = j.addName(string(name))
	}
	if kind := j.decoder.PeekKind(); kind == '{' || kind == '[' {
		j.current.cells[column] = nested
		return j.skipValue()
	}
	token, err := j.decoder.ReadToken()
	if err == nil && token.Kind() != 'n' {
		j.current.cells[column] = token.String()
	}
	return err
}

// addName lets "Title" share the column of "title", unless this object has both.
func (j *jsonReader) addName(name string) (column int) {
	key := squash(name)
	column = slices.IndexFunc(j.header, func(known string) bool { return squash(known) == key })
	if column < 0 || j.current.cells[column] != "" {
		column = len(j.header)
		j.header, j.current.cells = append(j.header, name), append(j.current.cells, "")
	}
	j.columns[name] = column
	return column
}

func (j *jsonReader) readGeometry() error {
	return j.members(func(name []byte) error {
		switch {
		case isName(name, "coordinates") && j.decoder.PeekKind() == '[':
			return j.readCoordinates()
		case isName(name, "type") && j.decoder.PeekKind() == '"':
			token, err := j.decoder.ReadToken()
			if err == nil && squash(token.String()) != "point" {
				j.current.fault = "is a " + excerpt(token.String()) + ", not a Point"
			}
			return err
		default:
			return j.skipValue()
		}
	})
}

func (j *jsonReader) readCoordinates() error {
	axes := []string{geometryLng, geometryLat}
	_, err := j.decoder.ReadToken()
	for i := 0; err == nil && j.decoder.PeekKind() != ']'; i++ {
		if i < len(axes) {
			err = j.readCell([]byte(axes[i]))
		} else {
			err = j.skipValue()
		}
	}
	if err == nil {
		_, err = j.decoder.ReadToken()
	}
	return err
}

func (j *jsonReader) skipValue() error {
	for depth := j.decoder.StackDepth(); ; {
		switch _, err := j.decoder.ReadToken(); {
		case err != nil, j.decoder.StackDepth() == depth:
			return err
		case j.decoder.StackDepth() > maxJSONDepth:
			return fmt.Errorf("the JSON is nested over %d levels deep", maxJSONDepth)
		}
	}
}

// explain says where in the file reading failed.
func (j *jsonReader) explain(err error) error {
	if err == nil {
		return nil
	}
	place := "the JSON"
	if j.number > 0 {
		place = fmt.Sprintf("%s %d", j.unit, j.number)
	}
	syntax, broken := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, errLongRow) && j.number == 0:
		return fmt.Errorf("the JSON outside the list %w", errLongRow)
	case errors.Is(err, errLongRow):
		return fmt.Errorf("%s %w", place, errLongRow)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%s is cut short: the file ends too early", place)
	case broken && strings.Contains(syntax.Err.Error(), "UTF-8"):
		return fmt.Errorf("%s %w", place, errEncoding)
	case broken:
		return fmt.Errorf("%s is malformed at byte %d: %w", place, syntax.ByteOffset+1, syntax.Err)
	default:
		return err
	}
}
