package dataset

import (
	"cmp"
	"errors"
	"unicode/utf8"

	"spotwatch/internal/i18n"
	"spotwatch/internal/spot"
)

// checkedRow is a row as a spot, or why it cannot be one.
type checkedRow struct {
	number      int
	spot        spot.Spot
	fingerprint spot.Fingerprint
	otherHashes []uint64 // under which an earlier import may have stored its values
	problems    []problem
	excluded    bool // by --where
	cut         bool
	monthOnly   bool
	faded       bool
	approved    bool
}

func (f *file) checkBatch(b *batch) ([]checkedRow, error) {
	rows := make([]checkedRow, len(b.rows))
	for i := range rows {
		r := rowReader{file: f, batch: b, columns: &b.columns, row: &b.rows[i]}
		if rows[i] = r.check(); r.fatal != nil {
			return nil, r.fatal
		}
	}
	return rows, nil
}

func (r *rowReader) check() checkedRow {
	if r.row.problem != "" {
		return checkedRow{number: r.row.number, approved: true, problems: []problem{{cause{unit: r.unit, message: r.row.problem}, r.row.number, ""}}}
	}
	if !r.columns.selects(r.row) {
		return checkedRow{number: r.row.number, excluded: true}
	}
	v := r.values()
	report, cut := r.report(v)
	s := spot.Spot{
		ID: v.id, Report: report, CreatedAt: *cmp.Or(v.createdAt, &r.Now), LastConfirmedAt: r.instant(fieldLastConfirmedAt),
		Tally:             spot.Tally{Confirmations: int(r.whole(fieldConfirmations, 0, maxVotes)), Denials: int(r.whole(fieldDenials, 0, maxVotes))},
		ModeratorVerified: r.boolean(fieldVerified, false), Seeded: r.boolean(fieldSeeded, true),
	}
	checked := checkedRow{number: r.row.number, spot: s, approved: r.approved(), monthOnly: v.incident.monthOnly, cut: cut}
	if r.columns.list {
		checked.spot.Standing = r.standing()
	} else {
		s.Seeded = true // Even a row that says otherwise has the support of an imported one.
		stored := spot.Imported(s, spot.Rules{Categories: r.Region.Categories})
		if checked.faded = stored.Support > 0 && !stored.ActiveAt(r.Now); !checked.spot.Seeded {
			checked.spot.Standing = stored.Standing
		}
	}
	if checked.problems = r.problems; r.problems == nil {
		checked.fingerprint, checked.otherHashes = r.fingerprint(&v, &s.Report)
	}
	return checked
}

// report applies the checks that a report sent to the API gets.
func (r *rowReader) report(v values) (_ spot.Report, cut bool) {
	if r.CutLong {
		cut = cutLong(&v, r.Region)
	}
	if v.timeOfDay == "" {
		v.timeOfDay = r.timeOfDay(v.incident)
	}
	report, err := spot.Draft{
		Title: nilIfEmpty(&v.title), Description: &v.description, Lat: v.lat, Lng: v.lng, Area: &v.area, Category: nilIfEmpty(&v.category),
		Severity: v.severity, TimeOfDay: &v.timeOfDay, IncidentDate: &v.incidentDate, SourceURL: &v.sourceURL,
		Rough: r.boolean(fieldRough, false),
	}.Check(r.Region, r.Now)
	issues, _ := errors.AsType[spot.Issues](err)
	for _, issue := range issues {
		f, _ := fieldNamed(issue.Path[0])
		if (f == fieldLat || f == fieldLng) && !r.columns.usesLatLng() {
			f = fieldPosition
		}
		message := issue.Message(i18n.English())
		if issue.Code == spot.CodeTooBig && f != fieldIncidentDate {
			message += "; --cut-long keeps such rows"
		}
		shown := len(r.problems)
		if r.reject(f, message); f == fieldLat && issue.Code == spot.CodeOutOfRegion && len(r.problems) > shown {
			r.problems[shown].value += ", " + r.columns.cell(r.row, fieldLng) // Either may be the wrong one.
		}
	}
	// A server's list is taken as it is.
	if _, emptied := r.set[fieldArea]; report.Area == "" && r.problems == nil && r.AreaAt != nil && !emptied && !r.columns.list {
		area, err := r.AreaAt(report.Point())
		report.Area, r.fatal = spot.Shorten(area, spot.MaxArea, r.Region), cmp.Or(r.fatal, err)
	}
	return report, cut
}

// cutLong shortens the texts that are too long, and drops such a link, which would lead nowhere if cut.
func cutLong(v *values, region spot.Region) (cut bool) {
	for text, limit := range map[*string]int{&v.title: spot.MaxTitle, &v.description: spot.MaxDescription, &v.area: spot.MaxArea} {
		if utf8.RuneCountInString(*text) > limit {
			*text, cut = spot.Shorten(*text, limit, region), true
		}
	}
	if utf8.RuneCountInString(v.sourceURL) > spot.MaxSourceURL {
		v.sourceURL, cut = "", true
	}
	return cut
}

// timeOfDay follows from the local time of an incident.
func (r *rowReader) timeOfDay(incident dateTime) spot.TimeOfDay {
	const dawn, dusk = 6, 19
	hasTime := incident.hasClock
	if hasTime && incident.isMidnight() { // Programs write a bare date so, but then the whole column is at midnight.
		facts, err := r.facts()
		hasTime, r.fatal = facts.hasTimes, cmp.Or(r.fatal, err)
	}
	if !hasTime {
		return spot.AnyTime
	}
	if hour := incident.instant().In(r.Region.Zone).Hour(); hour < dawn || hour >= dusk {
		return spot.Night
	}
	return spot.Day
}

func nilIfEmpty[T ~string](text *T) *T {
	if *text == "" {
		return nil
	}
	return text
}
