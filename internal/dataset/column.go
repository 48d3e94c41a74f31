package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// field is something that a file can say about a spot.
type field int

const (
	fieldTitle field = iota
	fieldDescription
	fieldLat
	fieldLng
	fieldPosition
	fieldArea
	fieldCategory
	fieldSeverity
	fieldTimeOfDay
	fieldIncidentDate
	fieldSourceURL
	fieldExternalID
	fieldID
	fieldCreatedAt
	fieldLastConfirmedAt
	fieldConfirmations
	fieldDenials
	fieldVerified
	fieldSeeded
	fieldCount
)

// fields gives each field's name, and the headers that mean it: squashed, the likeliest first.
var fields = [fieldCount]struct {
	name    string
	headers []string
}{
	fieldTitle:           {"title", strings.Fields("title incidenttitle headline name")},
	fieldDescription:     {"description", strings.Fields("description desc details notes note comments comment remarks")},
	fieldLat:             {"lat", strings.Fields("geometrylat lat latitude gpslatitude y")},
	fieldLng:             {"lng", strings.Fields("geometrylng lng longitude lon long gpslongitude x")},
	fieldPosition:        {"position", strings.Fields("position coordinates coords latlng latlon latlong gps")},
	fieldArea:            {"area", strings.Fields("area neighbourhood neighborhood locality village suburb location place district")},
	fieldCategory:        {"category", strings.Fields("category incidenttype crimetype type kind")},
	fieldSeverity:        {"severity", strings.Fields("severity severitylevel dangerlevel risklevel")},
	fieldTimeOfDay:       {"time_of_day", strings.Fields("timeofday dayornight daynight")},
	fieldIncidentDate:    {"incident_date", strings.Fields("incidentdate dateofincident eventdate date")},
	fieldSourceURL:       {"source_url", strings.Fields("sourceurl sourcelink url link")},
	fieldExternalID:      {"external_id", []string{"externalid"}},
	fieldID:              {"id", []string{"id"}},
	fieldCreatedAt:       {"created_at", []string{"createdat"}},
	fieldLastConfirmedAt: {"last_confirmed_at", []string{"lastconfirmedat"}},
	fieldConfirmations:   {"confirmations", []string{"confirmations"}},
	fieldDenials:         {"denials", []string{"denials"}},
	fieldVerified:        {"moderator_verified", []string{"moderatorverified"}},
	fieldSeeded:          {"seeded", []string{"seeded"}},
}

func (f field) String() string { return fields[f].name }

// fieldNamed accepts any header that means a field, so --map latitude=N works too.
func fieldNamed(name string) (field, bool) {
	name = headerKey(name)
	for f := range fieldCount {
		if slices.Contains(fields[f].headers, name) {
			return f, true
		}
	}
	return 0, false
}

// squash drops case, spacing and punctuation, so that "Boda Gang" equals "boda_gang".
func squash(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// headerKey also drops a note in brackets, as in "Severity (1-5)".
func headerKey(header string) string {
	if i := strings.IndexAny(header, "(["); i > 0 {
		header = header[:i]
	}
	return squash(header)
}

// plan is what --map and --set ask for.
type plan struct {
	mapped, set map[field]string
}

func newPlan(options Options) (plan, error) {
	mapped, mapErr := parsePairs("--map", "Column", options.Map)
	set, setErr := parsePairs("--set", "value", options.Set)
	for f := range mapped {
		if _, both := set[f]; both {
			return plan{}, fmt.Errorf("%s has both --map and --set; pass one of them", f)
		}
	}
	return plan{mapped, set}, cmp.Or(mapErr, setErr)
}

func parsePairs(option, rightSide string, pairs []string) (map[field]string, error) {
	parsed := map[field]string{}
	for _, pair := range pairs {
		name, value, isPair := strings.Cut(pair, "=")
		f, known := fieldNamed(name)
		_, repeated := parsed[f]
		switch {
		case !isPair:
			return nil, fmt.Errorf("%s %q: write it as field=%s", option, pair, rightSide)
		case !known:
			var names []string
			for f := range fieldCount {
				names = append(names, f.String())
			}
			return nil, fmt.Errorf("%s %q: the part before = must be one of %s", option, pair, strings.Join(names, ", "))
		case repeated:
			return nil, fmt.Errorf("%s names %s twice", option, f)
		}
		parsed[f] = strings.TrimSpace(value)
	}
	return parsed, nil
}

const noColumn = -1

// columns says where each field's text comes from in one file.
type columns struct {
	plan
	header []string
	index  [fieldCount]int
	// list is set for a list of spots written by a server, whose ids and apostrophes have a meaning.
	list  bool
	clash error
}

func (p plan) columns(header []string, list bool) columns {
	c := columns{plan: p}
	for f := range c.index {
		c.index[f] = noColumn
	}
	c.extend(header)
	c.list = list || (c.has(fieldID) && c.has(fieldCreatedAt) && c.has(fieldConfirmations))
	return c
}

// extend finds columns for the fields that have none yet. A JSON file's header grows as new names turn up.
func (c *columns) extend(header []string) {
	if len(header) == len(c.header) {
		return
	}
	c.header = header
	for f, name := range c.mapped {
		for _, key := range []func(string) string{strings.TrimSpace, squash, headerKey} {
			c.bind(f, func(i int) bool { return key(name) != "" && key(header[i]) == key(name) })
		}
	}
	keys := make([]string, len(header))
	for i, name := range header {
		keys[i] = headerKey(name)
	}
	for f := range fieldCount {
		if _, mapped := c.mapped[f]; mapped || (f == fieldPosition && c.has(fieldLat) && c.has(fieldLng)) {
			continue
		}
		for _, key := range fields[f].headers {
			// A column that --map gave to another field is no longer a good guess.
			exact := key == squash(f.String())
			c.bind(f, func(i int) bool { return keys[i] == key && (exact || !slices.Contains(c.index[:], i)) })
		}
	}
}

func (c *columns) bind(f field, matches func(column int) bool) {
	if _, set := c.set[f]; set || c.index[f] != noColumn {
		return
	}
	for i, name := range c.header {
		switch {
		case !matches(i):
		case c.index[f] == noColumn:
			c.index[f] = i
		default:
			c.clash = fmt.Errorf("the columns %s and %s could both be %s; rename one, or choose with --map %s=COLUMN",
				excerpt(c.header[c.index[f]]), excerpt(name), f, f)
		}
	}
}

func (c *columns) has(f field) bool { return c.index[f] != noColumn || c.set[f] != "" }

// found counts the fields that have a column.
func (c *columns) found() (count int) {
	for _, i := range c.index {
		if i != noColumn {
			count++
		}
	}
	return count
}

// text is what r, or --set, says of f.
func (c *columns) text(r *row, f field) string {
	switch i := c.index[f]; {
	case i == noColumn:
		return c.set[f]
	case i < len(r.cells):
		return strings.TrimSpace(r.cells[i])
	default:
		return ""
	}
}

// check says which options would supply what the file lacks.
func (c *columns) check() error {
	var problems []error
	for f := range fieldCount {
		name, mapped := c.mapped[f]
		switch {
		case c.has(f):
		case mapped:
			problems = append(problems, fmt.Errorf("--map %s: no column is named %q", f, name))
		case f == fieldCategory, f == fieldSeverity, f == fieldTitle:
			problems = append(problems, fmt.Errorf("no column for %s: pass --map %[1]s=COLUMN, or --set %[1]s=VALUE for every row", f))
		case (f == fieldLat || f == fieldLng) && !c.has(fieldPosition):
			problems = append(problems, fmt.Errorf("no column for %s: pass --map %[1]s=COLUMN", f))
		}
	}
	if problems == nil {
		return c.clash
	}
	return errors.Join(append(problems, fmt.Errorf("the file's columns are %s", excerpts(c.header)))...)
}

// notes tell the operator what was guessed and what was left out.
func (c *columns) notes() (notes []string) {
	var guessed, unused []string
	for i, name := range c.header {
		f := field(slices.Index(c.index[:], i))
		_, mapped := c.mapped[f]
		switch {
		case f < 0 && !c.list && strings.TrimSpace(name) != "", f == fieldID && !c.list:
			unused = append(unused, name)
		case f >= 0 && !mapped && headerKey(name) != squash(f.String()) && name != geometryLat && name != geometryLng:
			guessed = append(guessed, fmt.Sprintf("%s as %s", excerpt(name), f))
		}
	}
	if guessed != nil {
		notes = append(notes, "Read "+strings.Join(guessed, ", ")+".")
	}
	if unused != nil {
		notes = append(notes, "Columns left out: "+excerpts(unused)+".")
	}
	return notes
}

// excerpt makes a file's text safe and short enough for a terminal.
func excerpt(text string) string {
	const most = 40
	if text = strings.TrimSpace(text); len([]rune(text)) > most {
		return fmt.Sprintf("%.*q…", most, text)
	}
	return fmt.Sprintf("%q", text)
}

func excerpts(texts []string) string {
	const most = 40
	var shown []string
	for _, text := range texts[:min(len(texts), most)] {
		shown = append(shown, excerpt(text))
	}
	if len(texts) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(texts)-most))
	}
	return strings.Join(shown, ", ")
}
