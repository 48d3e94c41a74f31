package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	noColumn = -1
	// surveyNotes is where KoboToolbox keeps its staff's notes on a submission. It is no answer of the reporter's.
	surveyNotes = "_notes"
)

// columns says where each field's text comes from in one file.
type columns struct {
	*settings
	header []string
	index  [fieldCount]int
	hints  headerHints
	// list is set for a list of spots written by a server, whose ids and apostrophes have a meaning.
	list           bool
	ambiguity      error // set if two columns could be one field
	conditionIndex []int // the column of each --where
	untranslated   bool  // --value is ignored
	positionWins   bool  // An option gives the position, so columns that look like lat and lng are ignored.
}

func (s *settings) newColumns(header []string, list bool) columns {
	c := columns{settings: s}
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
		matches := c.named(name)
		c.bind(f, func(i int) bool { return slices.Contains(matches, i) })
	}
	c.conditionIndex = nil
	for _, condition := range c.conditions {
		c.conditionIndex = append(c.conditionIndex, append(c.named(condition.column), noColumn)[0])
	}
	keys := make([]string, len(header))
	for i, name := range header {
		if name != surveyNotes {
			keys[i] = headerKey(name)
		}
	}
	for f := range fieldCount {
		if _, mapped := c.mapped[f]; mapped || (f == fieldPosition && c.has(fieldLat) && c.has(fieldLng)) {
			continue
		}
		for _, key := range f.headers() {
			// A column that --map gave to another field is no longer a good guess.
			exact := key == normalize(f.String())
			c.bind(f, func(i int) bool { return keys[i] == key && (exact || !slices.Contains(c.index[:], i)) })
		}
	}
	// A survey tool writes a question's group before its name, as in "Main/Notes".
	if c.isGuessed(fieldDescription) && !c.has(fieldDescription) {
		c.index[fieldDescription] = slices.IndexFunc(header, func(name string) bool {
			slash := strings.LastIndex(name, "/")
			return slash > 0 && slices.Contains(fieldDescription.headers(), headerKey(name[slash+1:]))
		})
	}
	c.hints = readHints(c.name)
	c.positionWins = !c.isGuessed(fieldPosition) && c.has(fieldPosition) && c.isGuessed(fieldLat) && c.isGuessed(fieldLng)
}

// named returns the columns that an option means by name: those that match it the most exactly.
func (c *columns) named(name string) (matches []int) {
	for _, key := range []func(string) string{strings.TrimSpace, normalize, headerKey} {
		for i, header := range c.header {
			if key(name) != "" && key(header) == key(name) {
				matches = append(matches, i)
			}
		}
		if matches != nil {
			break
		}
	}
	return matches
}

// name is the header of f's column, if it has one.
func (c *columns) name(f field) string {
	if c.index[f] == noColumn {
		return ""
	}
	return strings.TrimSpace(c.header[c.index[f]])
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
			c.ambiguity = fmt.Errorf("the columns %s and %s could both be %s; rename one, or choose with --map %s=COLUMN",
				quote(c.header[c.index[f]]), quote(name), f, f)
		}
	}
}

func (c *columns) has(f field) bool { return c.index[f] != noColumn || c.set[f] != "" }

// usesLatLng is false if a row's position is in one cell.
func (c *columns) usesLatLng() bool { return c.has(fieldLat) && c.has(fieldLng) && !c.positionWins }

// gives is true also of a field that --set empties.
func (c *columns) gives(f field) bool { return c.has(f) || !c.isGuessed(f) }

// count is the number of fields that have a column.
func (c *columns) count() int {
	return countFunc(c.index[:], func(i int) bool { return i != noColumn })
}

// cell is what r, or --set, says of f.
func (c *columns) cell(r *row, f field) string {
	if c.index[f] == noColumn {
		return c.set[f]
	}
	return r.cell(c.index[f])
}

// text is the cell after --value.
func (c *columns) text(r *row, f field) string {
	text := c.cell(r, f)
	if c.translations[f] != nil && !c.untranslated {
		if t := c.translations[f][cellKey(text)]; t != nil {
			t.used.Store(true)
			return t.to
		}
	}
	return text
}

// check says which options would supply what the file lacks.
func (c *columns) check() error {
	for _, f := range []field{fieldLat, fieldLng, fieldPosition} {
		if datum := otherDatum.FindString(c.name(f)); datum != "" && checkCRS(datum) != nil && c.usesLatLng() == (f != fieldPosition) {
			return fmt.Errorf("column %s: %w", quote(c.name(f)), checkCRS(datum))
		}
	}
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
	if i := slices.Index(c.conditionIndex, noColumn); i >= 0 {
		problems = append(problems, fmt.Errorf("--where: no column is named %q", c.conditions[i].column))
	}
	if c.Update && !c.has(fieldExternalID) && !c.list {
		problems = append(problems, errors.New("--update needs the rows' own ids: pass --map external_id=COLUMN"))
	}
	if problems == nil {
		return c.ambiguity
	}
	return errors.Join(append(problems, fmt.Errorf("the file's columns are %s", quoteAll(c.header)))...)
}

// notes tell the operator what was guessed and what was left out.
func (c *columns) notes() (notes []string) {
	var guessed, unused []string
	for i, name := range c.header {
		f := field(slices.Index(c.index[:], i))
		if (f == fieldLat || f == fieldLng) && !c.usesLatLng() {
			f = noColumn
		}
		_, mapped := c.mapped[f]
		switch {
		case f < 0 && slices.Contains(c.conditionIndex, i):
		case f < 0 && !c.list && strings.TrimSpace(name) != "", slices.Contains(listFields, f) && !c.list:
			unused = append(unused, name)
		case f >= 0 && !mapped && headerKey(name) != normalize(f.String()) && name != geometryLat && name != geometryLng:
			guessed = append(guessed, fmt.Sprintf("%s as %s", quote(name), f))
		}
	}
	if guessed != nil {
		notes = append(notes, "Read "+strings.Join(guessed, ", ")+".")
	}
	if unused != nil {
		notes = append(notes, "Columns left out: "+quoteAll(unused)+".")
	}
	for _, f := range dateFields {
		if c.hints.zones[f] == nil && abbreviation.MatchString(c.name(f)) {
			notes = append(notes, fmt.Sprintf("Times in %s were read in %s. For another zone, write it as in (UTC+3).", quote(c.name(f)), c.Region.Zone))
		}
	}
	return notes
}
