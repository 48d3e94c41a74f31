// Package spot is the domain: what a dangerous place is, and the rules for reporting, voting, flagging and
// moderating. It does no I/O.
package spot

import (
	"errors"
	"time"

	"spotwatch/geo"
	"spotwatch/internal/i18n"
)

// ErrNotFound means that the spot does not exist, or that the caller may not know it does.
var ErrNotFound = errors.New("spot not found")

// TimeOfDay says when a place is dangerous.
type TimeOfDay string

// The times of day.
const (
	Day     TimeOfDay = "day"
	Night   TimeOfDay = "night"
	AnyTime TimeOfDay = "any"
)

// TimesOfDay lists every time of day.
var TimesOfDay = []TimeOfDay{Day, Night, AnyTime}

// Status is what the votes say of a spot.
type Status string

// The statuses.
const (
	Unverified Status = "unverified"
	Confirmed  Status = "confirmed"
	Disputed   Status = "disputed"
)

// Statuses lists every status.
var Statuses = []Status{Unverified, Confirmed, Disputed}

// Report is what a person says about a place, after [Draft.Check].
type Report struct {
	Title        string    `json:"title"`
	Description  string    `json:"description"`
	Lat          float64   `json:"lat"`
	Lng          float64   `json:"lng"`
	Area         string    `json:"area"`
	Category     Category  `json:"category"`
	Severity     int       `json:"severity"`
	TimeOfDay    TimeOfDay `json:"time_of_day"`
	IncidentDate *string   `json:"incident_date"` // as 2026-03-31, so dates compare as text
	SourceURL    *string   `json:"source_url"`
	Rough        bool      `json:"rough"` // the position is the middle of a grid cell
}

// Point is where the report is.
func (r *Report) Point() geo.Point { return geo.Point{Lat: r.Lat, Lng: r.Lng} }

// Spot is everything the public may know of a report, in the shape that the API gives it. Times are UTC.
type Spot struct {
	ID int64 `json:"id"`
	Report
	CreatedAt       time.Time  `json:"created_at"`
	LastConfirmedAt *time.Time `json:"last_confirmed_at"`
	Tally
	Status            Status `json:"status"` // always Tally.Status()
	ModeratorVerified bool   `json:"moderator_verified"`
	Seeded            bool   `json:"seeded"`
	Withheld          bool   `json:"withheld"` // flags say that its text names a person or is abusive
	Standing
}

// withheldTitle stands in for a report's own words while they are withheld. It is in no language, because a spot's JSON
// is the same for everyone.
const withheldTitle = "[…]"

// TitleIn is the title for a message to a person, who is told why if it is withheld.
func (s *Spot) TitleIn(language *i18n.Language) string {
	if s.Withheld {
		return language.Text(i18n.M("api.spot.withheld"))
	}
	return s.Title
}

// Redacted is s as the public may see it.
func (s Spot) Redacted() Spot {
	if s.Withheld {
		s.Title, s.Description, s.Area, s.SourceURL = withheldTitle, "", "", nil
	}
	return s
}

// Summary is the short form of a spot, for lists inside other replies.
type Summary struct {
	ID                int64    `json:"id"`
	Title             string   `json:"title"`
	Area              string   `json:"area"`
	Category          Category `json:"category"`
	Severity          int      `json:"severity"`
	Status            Status   `json:"status"`
	ModeratorVerified bool     `json:"moderator_verified"`
	Withheld          bool     `json:"withheld,omitempty"`
	Lat               float64  `json:"lat"`
	Lng               float64  `json:"lng"`
}

// Summary shortens s.
func (s *Spot) Summary() Summary {
	return Summary{
		ID: s.ID, Title: s.Title, Area: s.Area, Category: s.Category, Severity: s.Severity,
		Status: s.Status, ModeratorVerified: s.ModeratorVerified, Withheld: s.Withheld, Lat: s.Lat, Lng: s.Lng,
	}
}
