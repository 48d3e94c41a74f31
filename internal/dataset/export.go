package dataset

import (
	"bufio"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"spotwatch/internal/spot"
)

// Format is a kind of export. [Import] reads each of them back unchanged.
type Format string

// The formats.
const (
	CSV     Format = "csv"
	GeoJSON Format = "geojson"
	JSON    Format = "json"
)

// byteOrderMark at the start of a CSV file is how Excel knows that it is UTF-8. Most other programs take it for text.
const byteOrderMark = "\ufeff"

const csvHeader = "id,title,description,lat,lng,area,category,severity,time_of_day,incident_date,source_url," +
	"created_at,last_confirmed_at,confirmations,denials,status,moderator_verified,seeded,rough,support,support_at,fades_at,resolved_at\n"

// Exporter writes spots one at a time, in constant memory.
type Exporter struct {
	out     *bufio.Writer
	format  Format
	between string // what goes before the next spot
	line    []byte
}

// NewExporter starts an export. GeoJSON names license, unless it is empty. withBOM is for CSV that Excel will open.
func NewExporter(w io.Writer, format Format, license string, withBOM bool) *Exporter {
	e := &Exporter{out: bufio.NewWriterSize(w, 64<<10), format: format, between: "\n"}
	opening := csvHeader
	switch {
	case format == CSV && withBOM:
		opening = byteOrderMark + csvHeader
	case format == JSON:
		opening = `{"spots":[`
	case format == GeoJSON && license == "":
		opening = `{"type":"FeatureCollection","features":[`
	case format == GeoJSON:
		quoted, _ := json.Marshal(license) // a string always encodes
		opening = `{"type":"FeatureCollection","license":` + string(quoted) + `,"features":[`
	}
	_, _ = e.out.WriteString(opening) // the buffer keeps an error for the next call
	return e
}

// Write adds s to the export.
func (e *Exporter) Write(s *spot.Spot) error {
	var encoded []byte
	if e.format != CSV {
		var err error
		if encoded, err = json.Marshal(s); err != nil {
			return err
		}
	}
	return e.WriteEncoded(s, func(line []byte) []byte { return append(line, encoded...) })
}

// WriteEncoded is Write for a caller that has the spot's JSON ready.
func (e *Exporter) WriteEncoded(s *spot.Spot, appendJSON func([]byte) []byte) error {
	switch line := e.line[:0]; e.format {
	case CSV:
		e.line = appendCSV(line, s)
	case GeoJSON:
		e.line = append(appendJSON(openFeature(append(line, e.between...), s)), '}')
	case JSON:
		e.line = appendJSON(append(line, e.between...))
	}
	e.between = ",\n"
	_, err := e.out.Write(e.line)
	return err
}

// Close finishes the export. Skip it after a failure, so that half an export cannot pass for a whole one.
func (e *Exporter) Close() error {
	if e.format != CSV {
		_, _ = e.out.WriteString("\n]}\n") // Flush reports it
	}
	return e.out.Flush()
}

// openFeature writes all that comes before a feature's properties.
func openFeature(line []byte, s *spot.Spot) []byte {
	line = strconv.AppendInt(append(line, `{"type":"Feature","id":`...), s.ID, 10)
	line = appendDecimal(append(line, `,"geometry":{"type":"Point","coordinates":[`...), s.Lng)
	line = appendDecimal(append(line, ','), s.Lat)
	return append(line, `]},"properties":`...)
}

func appendDecimal(line []byte, number float64) []byte {
	return strconv.AppendFloat(line, number, 'f', -1, 64)
}

// appendCSV writes the columns of csvHeader.
func appendCSV(line []byte, s *spot.Spot) []byte {
	line = strconv.AppendInt(line, s.ID, 10)
	line = appendCell(appendCell(line, s.Title), s.Description)
	line = appendDecimal(append(line, ','), s.Lat)
	line = appendDecimal(append(line, ','), s.Lng)
	line = appendCell(appendCell(line, s.Area), string(s.Category))
	line = strconv.AppendInt(append(line, ','), int64(s.Severity), 10)
	line = appendCell(line, string(s.TimeOfDay))
	line = appendCell(appendCell(line, orZero(s.IncidentDate)), orZero(s.SourceURL))
	line = appendTime(appendTime(line, &s.CreatedAt), s.LastConfirmedAt)
	line = strconv.AppendInt(append(line, ','), int64(s.Confirmations), 10)
	line = strconv.AppendInt(append(line, ','), int64(s.Denials), 10)
	line = appendCell(line, string(s.Status))
	line = strconv.AppendBool(append(line, ','), s.ModeratorVerified)
	line = strconv.AppendBool(append(line, ','), s.Seeded)
	line = strconv.AppendBool(append(line, ','), s.Rough)
	line = appendDecimal(append(line, ','), s.Support)
	return append(appendTime(appendTime(appendTime(line, &s.SupportAt), s.FadesAt), s.ResolvedAt), '\n')
}

func appendTime(line []byte, t *time.Time) []byte {
	if line = append(line, ','); t == nil {
		return line
	}
	return t.AppendFormat(line, time.RFC3339Nano)
}

// appendCell quotes text that holds any separator, since some spreadsheets split at all of them.
func appendCell(line []byte, text string) []byte {
	if looksLikeFormula(text) {
		text = "'" + text
	}
	if line = append(line, ','); !strings.ContainsAny(text, separators+"\"\r\n") {
		return append(line, text...)
	}
	return append(append(append(line, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

// looksLikeFormula looks past apostrophes, so that the one an export adds can be told from any that were there.
func looksLikeFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, "'"))
	switch first {
	case '=', '+', '-', '@', '＝', '＋', '－', '＠':
		return true
	default:
		return false
	}
}

// unescapeFormula takes off the apostrophe that appendCell put before a formula.
func unescapeFormula(text string) string {
	if looksLikeFormula(text) {
		return strings.TrimPrefix(text, "'")
	}
	return text
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
