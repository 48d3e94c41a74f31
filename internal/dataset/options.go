package dataset

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"spotwatch/geo"
	"spotwatch/internal/spot"
)

// Options say how to read a file. Those with a help text are the import command's flags, and errors call them so.
type Options struct {
	Map       []string `sep:"none" placeholder:"FIELD=COLUMN" help:"Read a field from this column. Repeatable."`
	Set       []string `sep:"none" placeholder:"FIELD=VALUE" help:"Give every row this value. Repeatable."`
	Values    []string `name:"value" sep:"none" placeholder:"FIELD:FROM=TO" help:"Translate a cell's value, as in severity:Fatal=5. Repeatable."`
	Where     []string `sep:"none" placeholder:"COLUMN=VALUE" help:"Read only such rows, or with != only the others. Repeatable."`
	CutLong   bool     `help:"Shorten a text that is too long, and keep its row."`
	Update    bool     `help:"Apply changes to rows known by external_id, except in fields that a moderator has edited."`
	ListBad   bool     `help:"Name every bad row, and not just a few for each cause."`
	SkipBad   bool     `help:"Import the good rows even if others are bad."`
	DryRun    bool     `help:"Check and count, but write nothing."`
	DateOrder string   `placeholder:"dmy|mdy|ymd" help:"How to read a date such as 03/04/2026."`
	Sheet     string   `placeholder:"NAME" help:"The sheet of a workbook to read."`
	Encoding  string   `placeholder:"NAME" help:"For text that is not UTF-8, as in windows-1252."`
	Source    string   `placeholder:"NAME" help:"File the spots under this name, and compare rows only with those imported under it."`

	Region spot.Region `kong:"-"`
	Now    time.Time   `kong:"-"`
	// AreaAt names the area round a point, or returns "". It may be nil, and must be safe for concurrent use.
	AreaAt     func(geo.Point) (string, error) `kong:"-"`
	OnProblem  func(message string)            `kong:"-"`
	OnProgress func(share float64)             `kong:"-"` // from 0 to 1
}

// settings are [Options] once they are parsed.
type settings struct {
	Options
	mapped, set  map[field]string
	translations [fieldCount]map[string]*translation // by cellKey
	conditions   []condition
	categories   categoryNames
	dateOrders   dateOrders
	encoding     encoding.Encoding
}

func parseOptions(options Options) (*settings, error) {
	s := &settings{Options: options, encoding: encoding.Nop, categories: newCategoryNames(options.Region.Categories)}
	s.Now = s.Now.UTC().Truncate(time.Microsecond) // Postgres keeps no more.
	s.dateOrders = map[string]dateOrders{"": anyOrder, "dmy": dayFirst, "mdy": monthFirst, "ymd": yearFirst}[strings.ToLower(s.DateOrder)]
	if s.dateOrders == 0 {
		return nil, fmt.Errorf("--date-order %q must be dmy, mdy or ymd", s.DateOrder)
	}
	var err, mapErr, setErr error
	if s.Encoding != "" {
		if s.encoding, err = htmlindex.Get(s.Encoding); err != nil {
			return nil, fmt.Errorf("--encoding %q is unknown; try windows-1252, iso-8859-2 or utf-16le", s.Encoding)
		}
	}
	s.mapped, mapErr = parseAssignments("--map", "Column", s.Map)
	s.set, setErr = parseAssignments("--set", "value", s.Set)
	for f := range s.mapped {
		if _, both := s.set[f]; both {
			return nil, fmt.Errorf("%s has both --map and --set; pass one of them", f)
		}
	}
	return s, cmp.Or(mapErr, setErr, s.parseTranslations(), s.parseConditions())
}

func parseAssignments(option, rightSide string, assignments []string) (map[field]string, error) {
	parsed := map[field]string{}
	for _, assignment := range assignments {
		name, value, hasValue := strings.Cut(assignment, "=")
		f, known := fieldNamed(name)
		switch _, repeated := parsed[f]; {
		case !hasValue:
			return nil, fmt.Errorf("%s %q: write it as field=%s", option, assignment, rightSide)
		case !known:
			return nil, fmt.Errorf("%s %q: the part before = %w", option, assignment, spot.OneOf(fieldNames()))
		case repeated:
			return nil, fmt.Errorf("%s names %s twice", option, f)
		}
		parsed[f] = strings.TrimSpace(value)
	}
	return parsed, nil
}

// isGuessed is true of a field that has neither --map nor --set.
func (s *settings) isGuessed(f field) bool {
	_, mapped := s.mapped[f]
	_, set := s.set[f]
	return !mapped && !set
}
