package spot

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"spotwatch/internal/i18n"
)

// The bounds of a report's fields. Lengths count characters.
const (
	MinTitle       = 3
	MaxTitle       = 80
	MaxDescription = 600
	MaxArea        = 80
	MaxSourceURL   = 300
	MinSeverity    = 1
	MaxSeverity    = 5

	// EarliestIncident catches a year typed with two digits, or a spreadsheet's empty date.
	EarliestIncident = "1900-01-01"
)

// Draft is a report as it arrived, from the API, an edit or a file. Nil means that the field was left out.
type Draft struct {
	Title        *string    `json:"title"`
	Description  *string    `json:"description"`
	Lat          *float64   `json:"lat"`
	Lng          *float64   `json:"lng"`
	Area         *string    `json:"area"`
	Category     *Category  `json:"category"`
	Severity     *float64   `json:"severity"` // JSON does not tell 3 from 3.0
	TimeOfDay    *TimeOfDay `json:"time_of_day"`
	IncidentDate *string    `json:"incident_date"`
	SourceURL    *string    `json:"source_url"`
	Rough        bool       `json:"rough"`
}

// Draft copies r, for an edit to be decoded over.
func (r Report) Draft() Draft {
	return Draft{
		Title: &r.Title, Description: &r.Description, Lat: &r.Lat, Lng: &r.Lng, Area: &r.Area,
		Category: &r.Category, Severity: new(float64(r.Severity)), TimeOfDay: &r.TimeOfDay,
		IncidentDate: new(orEmpty(r.IncidentDate)), SourceURL: new(orEmpty(r.SourceURL)), Rough: r.Rough,
	}
}

// Check judges every field, and removes phone numbers and e-mail addresses. Its error is [Issues].
// A retired category passes, since a spot that has one can still be edited or retried.
func (d Draft) Check(region Region, now time.Time) (Report, error) {
	var (
		r      Report
		issues Issues
	)
	if title, ok := required(&issues, "title", d.Title); ok {
		r.Title = issues.Text("title", oneLine(title), MinTitle, MaxTitle, region)
	}
	r.Description = issues.Text("description", orEmpty(d.Description), 0, MaxDescription, region)
	r.Area = issues.Text("area", oneLine(orEmpty(d.Area)), 0, MaxArea, region)

	var hasLat, hasLng bool
	r.Lat, hasLat = required(&issues, "lat", d.Lat)
	r.Lng, hasLng = required(&issues, "lng", d.Lng)
	if outside, swapped := region.Outside(r.Point()); hasLat && hasLng && outside {
		problem := i18n.M("api.issue.pairOutside", "region", region.Name)
		if swapped {
			problem = i18n.M("api.issue.pairSwapped", "region", region.Name)
		}
		issues.Add(CodeOutOfRegion, "lat", problem)
	}

	categories := cmp.Or(region.Categories, DefaultCategories())
	if r.Category = *cmp.Or(d.Category, new(Category)); !slices.Contains(categories.IDs(), r.Category) {
		checkChoice(&issues, "category", d.Category, categories.Open())
	}
	r.Severity = checkSeverity(&issues, d.Severity)
	r.TimeOfDay = checkChoice(&issues, "time_of_day", d.TimeOfDay, TimesOfDay)
	r.IncidentDate = checkIncidentDate(&issues, strings.TrimSpace(orEmpty(d.IncidentDate)), now.In(region.Zone))
	r.SourceURL = checkSourceURL(&issues, strings.TrimSpace(orEmpty(d.SourceURL)), region)
	if d.Rough || categories.Get(r.Category).Rough {
		r.roughen(region.Bounds)
	}
	return r, issues.Err()
}

func checkSeverity(issues *Issues, value *float64) int {
	severity, ok := required(issues, "severity", value)
	if ok && (severity < MinSeverity || severity > MaxSeverity || severity != float64(int(severity))) {
		issues.Add(CodeInvalidValue, "severity", WholeNumber(MinSeverity, MaxSeverity))
	}
	return int(severity)
}

func checkIncidentDate(issues *Issues, date string, localNow time.Time) *string {
	if date == "" {
		return nil
	}
	switch _, err := time.Parse(time.DateOnly, date); {
	case err != nil:
		issues.Add(CodeInvalidValue, "incident_date", i18n.M("api.issue.realDate"))
	case date < EarliestIncident:
		issues.Add(CodeTooSmall, "incident_date", i18n.M("api.issue.tooEarly", "earliest", EarliestIncident))
	case date > localNow.Format(time.DateOnly):
		issues.Add(CodeTooBig, "incident_date", i18n.M("api.issue.future"))
	}
	return &date
}

func orEmpty(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}
