package dataset

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"slices"
	"strings"
)

const maxKMLDepth = 100

var (
	htmlBreak = regexp.MustCompile(`(?i)<(?:br|/p|/div|/tr|/li)\b[^<>]*>\s*`)
	htmlTag   = regexp.MustCompile(`(?is)<(?:script|style)\b.*?</(?:script|style)>|<!--.*?-->|</?[a-z][^<>]*>`)
)

// placemark is the part of a KML Placemark that can describe a spot.
type placemark struct {
	Name        string    `xml:"name"`
	Description string    `xml:"description"`
	When        string    `xml:"TimeStamp>when"`
	Begin       string    `xml:"TimeSpan>begin"`
	Data        []kmlData `xml:"ExtendedData>Data"`
	SimpleData  []kmlData `xml:"ExtendedData>SchemaData>SimpleData"`
	Point       string    `xml:"Point>coordinates"`
	Multi       struct {
		Parts []struct {
			XMLName     xml.Name
			Coordinates string `xml:"coordinates"`
		} `xml:",any"`
	} `xml:"MultiGeometry"`
}

// kmlData is a named value, which one form of KML wraps in an element and the other does not.
type kmlData struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value"`
	Text  string `xml:",chardata"`
}

// kmlReader decodes one placemark at a time, however they are nested in folders.
type kmlReader struct {
	objectTable
	buffer  *rowBuffer
	decoder *xml.Decoder
	folders []string // for each open element, the name of the nearest folder
}

func openKML(text io.Reader) *pass {
	k := &kmlReader{objectTable: newObjectTable(), buffer: newRowBuffer(text), folders: []string{""}}
	k.decoder = newXMLDecoder(k.buffer)
	return &pass{next: k.next, header: func() []string { return k.header }, unit: "placemark"}
}

func (k *kmlReader) next() (row, error) {
	for parent := ""; len(k.folders) <= maxKMLDepth; {
		k.buffer.endRow(k.decoder.InputOffset())
		token, err := k.decoder.Token()
		folder := &k.folders[len(k.folders)-1]
		switch token := token.(type) {
		case xml.StartElement:
			switch name := token.Name.Local; {
			case name == "Placemark":
				return k.readPlacemark(&token, *folder)
			case name == "name" && parent == "Folder":
				err = k.decoder.DecodeElement(folder, &token)
			default:
				k.folders, parent = append(k.folders, *folder), name
			}
		case xml.EndElement:
			k.folders, parent = k.folders[:len(k.folders)-1], ""
		}
		if errors.Is(err, io.EOF) && k.current.number == 0 {
			return row{}, errors.New("this XML holds no KML placemarks; a link to a map that is kept online must be exported with its data")
		}
		if err != nil {
			return row{}, readError("the KML", err)
		}
	}
	return row{}, fmt.Errorf("the KML is nested over %d levels deep", maxKMLDepth)
}

func (k *kmlReader) readPlacemark(start *xml.StartElement, folder string) (row, error) {
	k.startRow()
	var p placemark
	if err := k.decoder.DecodeElement(&p, start); err != nil {
		return row{}, readError(fmt.Sprint("placemark ", k.current.number), err)
	}
	for _, data := range slices.Concat(p.Data, p.SimpleData) {
		k.set(data.Name, cmp.Or(data.Value, data.Text))
	}
	// Data of the same name wins, since Google My Maps fills the description with every other field.
	for _, own := range [][2]string{{"name", p.Name}, {"description", htmlToText(p.Description)}, {"date", cmp.Or(p.When, p.Begin)}, {"folder", folder}} {
		given := func(data kmlData) bool { return strings.EqualFold(data.Name, own[0]) }
		if own[1] != "" && !slices.ContainsFunc(p.Data, given) && !slices.ContainsFunc(p.SimpleData, given) {
			k.set(own[0], own[1])
		}
	}

	if parts := p.Multi.Parts; len(parts) == 1 && parts[0].XMLName.Local == "Point" {
		p.Point = parts[0].Coordinates
	}
	if axes := strings.Split(p.Point, ","); len(axes) == 2 || len(axes) == 3 {
		k.setPoint(axes[0], axes[1])
	} else {
		k.refuseGeometry("has no single Point")
	}
	return k.current, nil
}

// htmlToText is for descriptions, which KML writes as HTML.
func htmlToText(text string) string {
	return html.UnescapeString(htmlTag.ReplaceAllString(htmlBreak.ReplaceAllString(text, "\n"), ""))
}
