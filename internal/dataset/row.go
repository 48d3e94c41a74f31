package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"spotwatch/internal/spot"
)

const (
	maxID    = 1e15 // well inside what JavaScript clients count exactly
	maxVotes = 1e9
	// clockSkew is how far ahead of ours the clock of the server that wrote a list may be.
	clockSkew = 24 * time.Hour
)

// blanks lists how people and programs leave a cell empty, where its field is not free text.
var blanks = []string{"na", "n/a", "#n/a", "null", "none", "nan", "unknown", "-"}

var booleans = map[string]bool{"true": true, "t": true, "yes": true, "y": true, "1": true, "false": false, "f": false, "no": false, "n": false, "0": false}

// values are the parsed cells that identify a row. Nil means an empty cell.
type values struct {
	title, description, area string
	lat, lng, severity       *float64
	category                 spot.Category
	timeOfDay                spot.TimeOfDay
	incidentDate, sourceURL  string
	externalID               string
	id                       int64
	createdAt                *time.Time
	incident                 dateTime
}

// rowReader parses the cells of one row, and collects their problems.
type rowReader struct {
	*file
	*batch
	columns *columns
	row     *row

	problems []problem
	bad      [fieldCount]bool
	fatal    error // a problem with the options, which skipping rows would not mend
}

func (r *rowReader) values() (v values) {
	v.title, v.description, v.area = r.freeText(fieldTitle), r.freeText(fieldDescription), r.freeText(fieldArea)
	v.lat, v.lng = r.position()
	v.severity = r.number(fieldSeverity, parseNumber)
	v.category = r.categories.find(r.value(fieldCategory))
	if v.timeOfDay = spot.TimeOfDay(r.value(fieldTimeOfDay)); v.timeOfDay != "" && !slices.Contains(spot.TimesOfDay, v.timeOfDay) {
		v.timeOfDay = cmp.Or(spot.TimeOfDay(normalize(plain(string(v.timeOfDay)))), v.timeOfDay)
	}
	if incident, ok := r.dateTime(fieldIncidentDate); ok {
		v.incidentDate, v.incident = incident.date(r.Region.Zone), incident
	}
	v.sourceURL, v.externalID, v.createdAt = r.value(fieldSourceURL), r.value(fieldExternalID), r.instant(fieldCreatedAt)
	if r.columns.list {
		v.id = r.whole(fieldID, 1, maxID)
	}
	return v
}

// reject keeps the first problem of each field. The message starts with the field's name.
func (r *rowReader) reject(f field, message string) {
	if value, set := r.set[f]; set {
		r.fatal = fmt.Errorf("--set %s=%s: %s", f, value, message)
	} else if !r.bad[f] {
		r.bad[f], r.problems = true, append(r.problems, r.problem(f, message))
	}
}

func (r *rowReader) complain(f field, complaint string) { r.reject(f, f.String()+" "+complaint) }

func (r *rowReader) problem(f field, message string) problem {
	return problem{cause{r.unit, r.columns.name(f), message, true}, r.row.number, strings.TrimPrefix(r.columns.cell(r.row, f), nested)}
}

func (r *rowReader) text(f field) string {
	text := r.columns.text(r.row, f)
	if text == nested {
		r.complain(f, "must be one value, not a list or an object")
		return ""
	}
	return text
}

func (r *rowReader) freeText(f field) string {
	if r.columns.list && r.unit == "row" {
		return unescapeFormula(r.text(f))
	}
	return r.text(f)
}

// value is the text of a field that is not free text.
func (r *rowReader) value(f field) string {
	text := r.text(f)
	if text == "" || slices.ContainsFunc(blanks, func(blank string) bool { return len(blank) == len(text) && strings.EqualFold(blank, text) }) {
		return ""
	}
	return text
}

func (r *rowReader) number(f field, parse func(string) (float64, bool)) *float64 {
	text := r.value(f)
	if number, ok := parse(text); ok {
		return &number
	}
	if text != "" {
		r.complain(f, "must be a number")
	}
	return nil
}

// approved reports whether the row's source lets it be published. Survey tools leave the status empty unless
// someone reviews the rows, but an empty "Approved" means not yet.
func (r *rowReader) approved() bool {
	status := normalize(strings.TrimPrefix(r.value(fieldApproved), "validation_status_"))
	switch status {
	case "":
		return !r.columns.hints.blankIsUnapproved
	case "x", "approved", "published", "received", "edited":
		return true
	case "notapproved", "unapproved", "rejected", "pending", "onhold", "hasissues", "draft", "underreview", "unpublished", "archived":
		return false
	}
	approved, known := booleans[status]
	if !known {
		r.complain(fieldApproved, "must be yes or no; to import every row, pass --set approved=yes")
	}
	return approved || !known // Else the row would be skipped, and its problem not shown.
}

// whole is 0 for an empty cell.
func (r *rowReader) whole(f field, low, high int64) int64 {
	text := r.value(f)
	if text == "" {
		return 0
	}
	number, ok := parseWhole(text)
	if !ok || number < low || number > high {
		r.complain(f, fmt.Sprintf("must be a whole number from %d to %d, with no separators", low, high))
	}
	return number
}

func (r *rowReader) boolean(f field, ifEmpty bool) bool {
	text := r.value(f)
	if text == "" {
		return ifEmpty
	}
	value, known := booleans[strings.ToLower(text)]
	if !known {
		r.complain(f, "must be true or false")
	}
	return value
}

// instant is nil for an empty cell.
func (r *rowReader) instant(f field) *time.Time {
	d, ok := r.dateTime(f)
	if !ok {
		return nil
	}
	instant := d.instant().UTC().Truncate(time.Microsecond)
	earliest := 1970
	if f == fieldSupportAt || f == fieldFadesAt { // They may follow from an old incident.
		earliest = 1900
	}
	if instant.Year() < earliest || f != fieldFadesAt && instant.After(r.Now.Add(clockSkew)) {
		r.complain(f, fmt.Sprintf("must be between %d and now", earliest))
	}
	return &instant
}

func (r *rowReader) dateTime(f field) (dateTime, bool) {
	text := r.value(f)
	if text == "" {
		return dateTime{}, false
	}
	calendar := r.calendar(r.columns.hints.zones[f])
	d, _, err := calendar.parse(text, r.dateOrders)
	if errors.Is(err, errDateOrder) {
		facts, scanErr := r.facts()
		if d, _, err = calendar.parse(text, facts.dateOrders[f]); scanErr != nil {
			r.fatal = scanErr
		} else if err != nil {
			r.fatal = fmt.Errorf("%s: the date %w, and the rest of the column does not settle which; "+
				"pass --date-order dmy (day first), mdy (month first) or ymd", r.problem(f, "").place(), errDateOrder)
		}
	} else if err != nil {
		r.complain(f, err.Error())
	}
	return d, err == nil
}
