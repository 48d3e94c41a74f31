package dataset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// nested stands for an array or object, which no field can hold.
const nested = "\x00nested"

// jsonReader decodes a list one object at a time.
type jsonReader struct {
	objectTable
	buffer  *rowBuffer
	decoder *json.Decoder
	unit    string
}

func openJSON(text io.Reader) (*pass, error) {
	j := &jsonReader{objectTable: newObjectTable(), buffer: newRowBuffer(text), unit: "item"}
	j.decoder = json.NewDecoder(j.buffer)
	j.decoder.UseNumber()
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
		var value any
		if err := j.decoder.Decode(&value); err != nil {
			return "", err
		}
		if name == "crs" {
			if err := checkGeoJSONCRS(value); err != nil {
				return "", err
			}
		}
	}
}

// checkGeoJSONCRS reads the member with which GeoJSON named its reference system before RFC 7946.
func checkGeoJSONCRS(crs any) error {
	switch crs := crs.(type) {
	case nil:
		return nil
	case map[string]any:
		properties, _ := crs["properties"].(map[string]any)
		if code := cellText(properties["code"]); code != "" {
			return checkCRS("EPSG:" + code)
		}
		return checkCRS(cmp.Or(cellText(properties["name"]), cellText(properties["href"]), "a system with no name"))
	default:
		return checkCRS(cellText(crs))
	}
}

func (j *jsonReader) next() (row, error) {
	j.buffer.endRow(j.decoder.InputOffset())
	if !j.decoder.More() {
		return row{}, j.readToEnd()
	}
	j.startRow()
	var value any
	if err := j.decoder.Decode(&value); err != nil {
		return row{}, j.explain(fmt.Sprint(j.unit, " ", j.current.number), err)
	}
	object, ok := value.(map[string]any)
	if !ok {
		j.current.problem = "is not an object"
	}
	properties, _ := cutMember(object, "properties").(map[string]any)
	shape := cutMember(object, "geometry")
	geometry, _ := shape.(map[string]any)
	if text, isWKT := shape.(string); isWKT {
		j.set("geometry", text)
	}
	if j.unit == "feature" {
		cutMember(object, "type")
		if err := cmp.Or(checkGeoJSONCRS(cutMember(object, "crs")), checkGeoJSONCRS(geometry["crs"])); err != nil {
			return row{}, err
		}
	}
	j.setMembers(object)
	j.setMembers(properties)
	j.setGeometry(geometry)
	return j.current, nil
}

// setMembers adds new names in sorted order, so that messages about them are the same each time.
func (j *jsonReader) setMembers(members map[string]any) {
	var unseen []string
	for name, value := range members {
		if _, known := j.columns[name]; known {
			j.set(name, cellText(flattenKobo(name, value)))
		} else {
			unseen = append(unseen, name)
		}
	}
	slices.Sort(unseen)
	for _, name := range unseen {
		j.set(name, cellText(flattenKobo(name, members[name])))
	}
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

func (j *jsonReader) setGeometry(geometry map[string]any) {
	kind, _ := cutMember(geometry, "type").(string)
	coordinates, _ := cutMember(geometry, "coordinates").([]any)
	if normalize(kind) == "multipoint" && len(coordinates) == 1 { // GIS programs save every point of a layer so.
		coordinates, _ = coordinates[0].([]any)
	} else if kind != "" && normalize(kind) != "point" {
		j.refuseGeometry("is a " + quote(kind) + ", not a single Point")
		return
	}
	if len(coordinates) >= 2 {
		j.setPoint(cellText(coordinates[0]), cellText(coordinates[1]))
	}
}

// flattenKobo gives the two nested members of KoboToolbox's JSON the form that they have in its CSV.
func flattenKobo(name string, value any) any {
	if status, ok := value.(map[string]any); ok && name == "_validation_status" {
		return status["uid"]
	}
	if pair, ok := value.([]any); ok && name == "_geolocation" && len(pair) == 2 {
		return cellText(pair[0]) + " " + cellText(pair[1])
	}
	return value
}

// cutMember removes and returns the member of object that has name in any case.
func cutMember(object map[string]any, name string) any {
	for key, value := range object {
		if len(key) == len(name) && strings.EqualFold(key, name) {
			delete(object, key)
			return value
		}
	}
	return nil
}

func cellText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case json.Number:
		return value.String()
	case bool:
		return strconv.FormatBool(value)
	default:
		if reflect.ValueOf(value).Len() == 0 {
			return ""
		}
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
