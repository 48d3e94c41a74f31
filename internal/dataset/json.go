package dataset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// nested stands for an array or object, which no field can hold.
const nested = "\x00nested"

// jsonReader reads a list one object at a time. encoding/json finds the end of each and checks its syntax, and gjson
// walks its members, in their order and with no map in between.
type jsonReader struct {
	objectTable
	buffer  *rowBuffer
	decoder *json.Decoder
	unit    string
}

func openJSON(text io.Reader) (*pass, error) {
	j := &jsonReader{objectTable: newObjectTable(), buffer: newRowBuffer(text), unit: "item"}
	j.decoder = json.NewDecoder(j.buffer)
	if err := j.enterList(); err != nil {
		return nil, j.explain("the JSON", err)
	}
	return &pass{next: j.next, header: func() []string { return j.header }, unit: j.unit, list: j.unit == "spot", mayBeEmpty: true}, nil
}

// enterList reads up to the first row. A bare array is a list too.
func (j *jsonReader) enterList() error {
	token, err := j.decoder.Token()
	if err == nil && token == json.Delim('{') {
		if j.unit, err = j.skipMembers("spots", "features"); err == nil && j.unit != "" {
			token, err = j.decoder.Token()
		}
	}
	if err == nil && token != json.Delim('[') {
		return errors.New(`the JSON must hold a "spots" or "features" list`)
	}
	j.unit = strings.TrimSuffix(j.unit, "s")
	return err
}

// skipMembers reads the outer object up to the value of one of names, which it returns, or else to its end.
func (j *jsonReader) skipMembers(names ...string) (string, error) {
	for {
		token, err := j.decoder.Token()
		name, isName := token.(string)
		if name = normalize(name); !isName || slices.Contains(names, name) {
			return name, err
		}
		value, err := j.readValue()
		if err == nil && name == "crs" {
			err = checkGeoJSONCRS(value)
		}
		if err != nil {
			return "", err
		}
	}
}

func (j *jsonReader) readValue() (gjson.Result, error) {
	var raw json.RawMessage
	err := j.decoder.Decode(&raw)
	return gjson.Parse(string(raw)), err
}

// checkGeoJSONCRS reads the member with which GeoJSON named its reference system before RFC 7946.
func checkGeoJSONCRS(crs gjson.Result) error {
	if crs.Type == gjson.Null {
		return nil
	}
	if code := crs.Get("properties.code").String(); code != "" {
		return checkCRS("EPSG:" + code)
	}
	return checkCRS(cmp.Or(crs.Get("properties.name").Str, crs.Get("properties.href").Str, crs.String()))
}

func (j *jsonReader) next() (row, error) {
	j.buffer.endRow(j.decoder.InputOffset())
	if !j.decoder.More() {
		return row{}, j.readToEnd()
	}
	j.startRow()
	object, err := j.readValue()
	if err != nil {
		return row{}, j.explain(fmt.Sprint(j.unit, " ", j.current.number), err)
	}
	if !object.IsObject() {
		j.current.problem = "is not an object"
		return j.current, nil
	}
	var properties gjson.Result
	for name, value := range object.ForEach {
		switch key := strings.ToLower(name.Str); {
		case key == "properties":
			properties = value
		case key == "geometry" && value.Type != gjson.String: // A string is well-known text, which is read as a cell.
			err = cmp.Or(err, j.setGeometry(value))
		case key == "crs" && j.unit == "feature":
			err = cmp.Or(err, checkGeoJSONCRS(value))
		case key != "type" || j.unit != "feature":
			j.setMember(name, value)
		}
	}
	if properties.IsObject() {
		for name, value := range properties.ForEach {
			j.setMember(name, value)
		}
	}
	return j.current, err
}

// readToEnd returns io.EOF only if the document is whole, and alone in the file.
func (j *jsonReader) readToEnd() error {
	_, err := j.decoder.Token()
	if err == nil && j.unit != "item" {
		_, err = j.skipMembers()
	}
	if err != nil {
		return j.explain("the JSON", err)
	}
	if _, err := j.decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("the file holds more than one JSON document, or text after its end; import one document at a time")
	}
	return io.EOF
}

func (j *jsonReader) setGeometry(geometry gjson.Result) error {
	kind, coordinates := member(geometry, "type").Str, member(geometry, "coordinates").Array()
	if normalize(kind) == "multipoint" && len(coordinates) == 1 { // GIS programs save every point of a layer so.
		kind, coordinates = "Point", coordinates[0].Array()
	}
	if kind != "" && normalize(kind) != "point" {
		j.refuseGeometry("is a " + quote(kind) + ", not a single Point")
	} else if len(coordinates) >= 2 {
		j.setPoint(cellText(coordinates[0]), cellText(coordinates[1]))
	}
	return checkGeoJSONCRS(member(geometry, "crs"))
}

// setMember gives the two nested members of KoboToolbox's JSON the form that they have in its CSV.
func (j *jsonReader) setMember(name, value gjson.Result) {
	switch {
	case name.Str == "_validation_status" && value.IsObject():
		j.set(name.Str, cellText(value.Get("uid")))
	case name.Str == "_geolocation" && len(value.Array()) == 2:
		j.set(name.Str, cellText(value.Get("0"))+" "+cellText(value.Get("1")))
	default:
		j.set(name.Str, cellText(value))
	}
}

// member finds a name in any case.
func member(object gjson.Result, name string) gjson.Result {
	for key, value := range object.ForEach {
		if strings.EqualFold(key.Str, name) {
			return value
		}
	}
	return gjson.Result{}
}

func cellText(value gjson.Result) string {
	switch {
	case value.Type == gjson.String, value.Type == gjson.Null:
		return value.Str
	case value.Type != gjson.JSON:
		return value.Raw
	case strings.Trim(value.Raw, "[]{} \t\r\n") == "":
		return ""
	default:
		return nested
	}
}

// explain names the part of the file at which decoding failed.
func (j *jsonReader) explain(part string, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s is malformed: %w", part, syntax)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%s is cut short: the file ends too early", part)
	}
	return readError(part, err)
}
