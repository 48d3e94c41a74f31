package dataset

import (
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

// noValue lists how people and programs leave a cell blank, where its field is not free text.
var noValue = []string{"na", "n/a", "#n/a", "null", "none", "nan", "unknown", "-"}

// checkedRow is a row as a spot, or why it cannot be one.
type checkedRow struct {
	number      int
	spot        spot.Spot
	fingerprint fingerprint
	problems    []string
	monthOnly   bool
}

// rowChecker reads the rows of one batch. Cells become values here; [spot.Draft.Check] judges them.
type rowChecker struct {
	*batch
	run      *run
	calendar calendar

	row     *row
	result  *checkedRow
	faulty  [fieldCount]bool
	fatal   error // a fault of the options, which skipping rows would not mend
	scratch []byte
}

func (r *run) check(b batch) ([]checkedRow, error) {
	c := rowChecker{batch: &b, run: r, calendar: r.calendar(b)}
	results := make([]checkedRow, len(b.rows))
	for i := range b.rows {
		c.row, c.result, c.faulty = &b.rows[i], &results[i], [fieldCount]bool{}
		if c.checkRow(); c.fatal != nil {
			return nil, c.fatal
		}
	}
	return results, nil
}

func (c *rowChecker) checkRow() {
	c.result.number = c.row.number
	if c.row.fault != "" {
		c.result.problems = []string{fmt.Sprintf("%s %d %s", c.unit, c.row.number, c.row.fault)}
		return
	}
	s := &c.result.spot
	s.Report = c.report()
	if c.columns.list {
		s.ID = c.whole(fieldID, 1, maxID)
	}
	s.Confirmations = int(c.whole(fieldConfirmations, 0, maxVotes))
	s.Denials = int(c.whole(fieldDenials, 0, maxVotes))
	s.Status = s.Tally.Status()
	s.ModeratorVerified, s.Seeded = c.yes(fieldVerified, false), c.yes(fieldSeeded, true)
	s.LastConfirmedAt = c.instant(fieldLastConfirmedAt)
	createdAt := c.instant(fieldCreatedAt)
	if s.CreatedAt = c.run.Now; createdAt != nil {
		s.CreatedAt = *createdAt
	}
	c.result.fingerprint = c.fingerprint(s, createdAt)
}

func (c *rowChecker) report() spot.Report {
	var (
		v        spot.Report
		severity float64
	)
	v.Title, v.Description, v.Area = c.freeText(fieldTitle), c.freeText(fieldDescription), c.freeText(fieldArea)
	v.Category = choice(c.value(fieldCategory), spot.Categories)
	if v.TimeOfDay = choice(c.value(fieldTimeOfDay), spot.TimesOfDay); v.TimeOfDay == "" {
		v.TimeOfDay = spot.AnyTime
	}
	draft := spot.Draft{
		Title: ifGiven(&v.Title, v.Title != ""), Description: &v.Description, Area: &v.Area,
		Category: ifGiven(&v.Category, v.Category != ""), TimeOfDay: &v.TimeOfDay,
		Severity:     ifGiven(&severity, c.number(fieldSeverity, &severity, parseNumber)),
		IncidentDate: new(c.incidentDate()), SourceURL: new(c.value(fieldSourceURL)),
	}
	hasLat, hasLng := c.position(&v.Lat, &v.Lng)
	draft.Lat, draft.Lng = ifGiven(&v.Lat, hasLat), ifGiven(&v.Lng, hasLng)

	report, err := draft.Check(c.run.Region, c.run.Now)
	issues, _ := errors.AsType[spot.Issues](err)
	for _, issue := range issues {
		f, _ := fieldNamed(issue.Path[0])
		if (f == fieldLat || f == fieldLng) && !c.columns.has(f) {
			f = fieldPosition
		}
		c.fault(f, issue.Message)
	}
	return report
}

func ifGiven[T any](value *T, given bool) *T {
	if !given {
		return nil
	}
	return value
}

func (c *rowChecker) complain(f field, complaint string) { c.fault(f, f.String()+" "+complaint) }

// fault keeps the first fault of each field.
func (c *rowChecker) fault(f field, message string) {
	if c.faulty[f] {
		return
	}
	c.faulty[f] = true
	if value, set := c.columns.set[f]; set {
		c.fatal = fmt.Errorf("--set %s=%s: %s", f, value, message)
		return
	}
	c.result.problems = append(c.result.problems, c.place(f)+": "+message)
}

// place names a cell and shows what it holds.
func (c *rowChecker) place(f field) string {
	place := fmt.Sprintf("%s %d", c.unit, c.row.number)
	if i := c.columns.index[f]; i != noColumn {
		place += ", column " + excerpt(c.columns.header[i])
	}
	if text := c.columns.text(c.row, f); text != "" && text != nested {
		place += ", value " + excerpt(text)
	}
	return place
}

func (c *rowChecker) text(f field) string {
	text := c.columns.text(c.row, f)
	if text == nested {
		c.complain(f, "must be one value, not a list or an object")
		return ""
	}
	return text
}

func (c *rowChecker) freeText(f field) string {
	if c.columns.list && c.unit == "row" {
		return undoInert(c.text(f))
	}
	return c.text(f)
}

// value is the text of a field that is not free text.
func (c *rowChecker) value(f field) string {
	text := c.text(f)
	if text == "" || slices.ContainsFunc(noValue, func(blank string) bool { return len(blank) == len(text) && strings.EqualFold(blank, text) }) {
		return ""
	}
	return text
}

// choice finds text among choices, however it is spelt. Anything else is left for Check to refuse.
func choice[T ~string](text string, choices []T) T {
	if text == "" || slices.Contains(choices, T(text)) {
		return T(text)
	}
	squashed := squash(plain(text))
	for _, choice := range choices {
		if squashed == strings.ReplaceAll(string(choice), "_", "") {
			return choice
		}
	}
	return T(text)
}

func (c *rowChecker) number(f field, into *float64, parse func(string) (float64, bool)) (ok bool) {
	text := c.value(f)
	if text == "" {
		return false
	}
	if *into, ok = parse(text); !ok {
		c.complain(f, "must be a number")
	}
	return ok
}

func (c *rowChecker) position(lat, lng *float64) (hasLat, hasLng bool) {
	if c.columns.has(fieldLat) && c.columns.has(fieldLng) {
		return c.number(fieldLat, lat, func(text string) (float64, bool) { return parseDegrees(text, "NS") }),
			c.number(fieldLng, lng, func(text string) (float64, bool) { return parseDegrees(text, "EW") })
	}
	var ok bool
	if *lat, *lng, ok = parsePosition(c.value(fieldPosition)); !ok {
		c.complain(fieldPosition, "must be a latitude and a longitude, as in 0.3476, 32.5825")
	}
	return ok, ok
}

// whole is 0 for an empty cell.
func (c *rowChecker) whole(f field, least, most int64) int64 {
	text := c.value(f)
	if text == "" {
		return 0
	}
	number, ok := parseWhole(text)
	if !ok || number < least || number > most {
		c.complain(f, fmt.Sprintf("must be a whole number from %d to %d, with no separators", least, most))
	}
	return number
}

func (c *rowChecker) yes(f field, ifEmpty bool) bool {
	switch strings.ToLower(c.value(f)) {
	case "":
		return ifEmpty
	case "true", "t", "yes", "y", "1":
		return true
	case "false", "f", "no", "n", "0":
	default:
		c.complain(f, "must be true or false")
	}
	return false
}

func (c *rowChecker) incidentDate() string {
	if text := c.value(fieldIncidentDate); len(text) == len(time.DateOnly) && text[4] == '-' && text[7] == '-' {
		return text
	}
	m, ok := c.moment(fieldIncidentDate)
	if !ok {
		return ""
	}
	c.result.monthOnly = m.monthOnly
	return c.calendar.day(m)
}

func (c *rowChecker) instant(f field) *time.Time {
	m, ok := c.moment(f)
	if !ok {
		return nil
	}
	if m.Unix() < 0 || m.After(c.run.Now.Add(clockSkew)) {
		c.complain(f, "must be between 1970 and now")
	}
	return new(m.UTC().Truncate(time.Microsecond)) // all that Postgres keeps
}

func (c *rowChecker) moment(f field) (moment, bool) {
	text := c.value(f)
	if text == "" {
		return moment{}, false
	}
	m, _, err := c.calendar.read(text, c.run.dateOrder)
	if errors.Is(err, errDateOrder) {
		found, surveyErr := c.run.survey()
		if m, _, err = c.calendar.read(text, found.orders[f]); surveyErr != nil {
			c.fatal = surveyErr
		} else if err != nil {
			c.fatal = fmt.Errorf("%s: the date %w, and the rest of the column does not settle which; "+
				"pass --date-order dmy (day first), mdy (month first) or ymd", c.place(f), errDateOrder)
		}
	} else if err != nil {
		c.complain(f, err.Error())
	}
	return m, err == nil
}
