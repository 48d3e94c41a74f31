package spot

import (
	"cmp"
	"maps"
	"slices"

	"spotwatch/geo"
)

// Fingerprint recognises a row of a file in a later import, and holds none of its text.
type Fingerprint struct {
	IDHash     uint64 // of the source's own id for the row; 0 if it has none
	ValuesHash uint64
}

// ImportedRow is what is remembered of a row.
type ImportedRow struct {
	Fingerprint
	SpotID int64 // 0 if it is not known, as for the rows that the first release imported
}

// ImportUpdate is what a file now says of a spot that came from it.
type ImportUpdate struct {
	Report
	Omitted []string // the fields on which the file says nothing
	// AreaIsDerived means that Area follows from the position, and so replaces the spot's only if that has none or moves.
	AreaIsDerived bool
}

// Apply returns current with u's values, except in the edited fields, and whether one of those differs from u.
func (u *ImportUpdate) Apply(current Report, edited Fields, bounds geo.Box) (_ Report, overruled bool) {
	given := u.Report
	if current.Rough && !given.Rough {
		given.roughen(bounds)
	}
	positionEdited := edited["lat"] != nil || edited["lng"] != nil || edited["rough"] != nil
	if u.AreaIsDerived && (given.Area == "" || positionEdited || current.Area != "" && current.Point() == given.Point()) {
		given.Area = current.Area
	}
	fields := FieldsOf(current)
	for name, value := range FieldsOf(given) {
		switch {
		case slices.Contains(u.Omitted, name), slices.Equal(value, fields[name]):
		case edited[name] != nil, positionEdited && (name == "lat" || name == "lng"):
			overruled = true
		default:
			fields[name] = value
		}
	}
	return fields.report(), overruled
}

// RoughPoint is where r would be if it were rough.
func (r Report) RoughPoint(bounds geo.Box) geo.Point {
	r.roughen(bounds)
	return r.Point()
}

// UpdateFromImport replaces r's report. Where the import's evidence was dated by the incident, it moves with that date.
func (r *Record) UpdateFromImport(report Report, rules Rules) {
	was, is := *cmp.Or(r.incidentTime(), &r.CreatedAt), *cmp.Or(report.incidentTime(), &r.CreatedAt)
	if len(r.History) > 0 && r.History[0].ConfirmedAt == nil && r.History[0].At.Equal(was) {
		if r.History[0].At = is; r.VerifiedAt != nil && r.VerifiedAt.Equal(was) {
			r.VerifiedAt = &is
		}
	}
	r.Report = report
	r.Version++
	r.Recompute(rules)
}

// BeforeEdits returns r as it was imported, given the value that each edited field had at first.
func (r Report) BeforeEdits(edited Fields) Report {
	if len(edited) == 0 {
		return r
	}
	fields := FieldsOf(r)
	maps.Copy(fields, edited)
	return fields.report()
}

func (f Fields) report() (r Report) {
	recode(f, &r)
	return r
}
