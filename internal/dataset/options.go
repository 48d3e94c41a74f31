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

// Options say how to read a file. Errors name them as the import command's flags.
type Options struct {
	Map       []string // field=Column
	Set       []string // field=value
	Values    []string // field:From=To
	Where     []string // Column=Value or Column!=Value
	DateOrder string   // dmy, mdy or ymd; empty lets each column settle it
	Encoding  string   // of text with no byte-order mark; empty is UTF-8
	Sheet     string
	Source    string // rows match only those imported under the same name
	SkipBad   bool
	ListBad   bool // one message for each problem, and not for each cause
	CutLong   bool
	Update    bool
	DryRun    bool

	Region spot.Region
	Now    time.Time
	// AreaAt names the area round a point, or returns "". It may be nil, and must be safe for concurrent use.
	AreaAt func(geo.Point) (string, error)

	OnProblem  func(message string)
	OnProgress func(share float64) // from 0 to 1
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
