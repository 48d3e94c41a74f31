package dataset

import (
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
	fieldApproved
	fieldRough
	fieldSupport
	fieldSupportAt
	fieldFadesAt
	fieldResolvedAt
	fieldCount
)

// fields gives each field's name, and the normalized headers that mean it, the likeliest first.
var fields = [fieldCount]struct{ name, headers string }{
	fieldTitle:           {"title", "title incidenttitle headline name"},
	fieldDescription:     {"description", "description desc details notes note comments comment remarks"},
	fieldLat:             {"lat", "geometrylat lat latitude gpslatitude y"},
	fieldLng:             {"lng", "geometrylng lng longitude lon long gpslongitude x"},
	fieldPosition:        {"position", "position coordinates coords latlng latlon latlong gps geopoint geolocation wkt geometry geom thegeom"},
	fieldArea:            {"area", "area neighbourhood neighborhood locality village suburb location place district"},
	fieldCategory:        {"category", "category incidenttype crimetype type kind"},
	fieldSeverity:        {"severity", "severity severitylevel dangerlevel risklevel"},
	fieldTimeOfDay:       {"time_of_day", "timeofday dayornight daynight"},
	fieldIncidentDate:    {"incident_date", "incidentdate dateofincident eventdate date"},
	fieldSourceURL:       {"source_url", "sourceurl sourcelink url link"},
	fieldExternalID:      {"external_id", "externalid"},
	fieldID:              {"id", "id"},
	fieldCreatedAt:       {"created_at", "createdat"},
	fieldLastConfirmedAt: {"last_confirmed_at", "lastconfirmedat"},
	fieldConfirmations:   {"confirmations", "confirmations"},
	fieldDenials:         {"denials", "denials"},
	fieldVerified:        {"moderator_verified", "moderatorverified"},
	fieldSeeded:          {"seeded", "seeded"},
	fieldApproved:        {"approved", "approved isapproved published approvalstatus moderation moderationstatus poststatus validationstatus reviewstate"},
	fieldRough:           {"rough", "rough"},
	fieldSupport:         {"support", "support"},
	fieldSupportAt:       {"support_at", "supportat"},
	fieldFadesAt:         {"fades_at", "fadesat"},
	fieldResolvedAt:      {"resolved_at", "resolvedat"},
}

var (
	dateFields = []field{fieldIncidentDate, fieldCreatedAt, fieldLastConfirmedAt, fieldSupportAt, fieldFadesAt, fieldResolvedAt}
	// listFields are read only from a server's list. Elsewhere these names mean other things.
	listFields = []field{fieldID, fieldSupport, fieldSupportAt, fieldFadesAt, fieldResolvedAt}
)

func (f field) String() string { return fields[f].name }

func (f field) headers() []string { return strings.Fields(fields[f].headers) }

func fieldNames() (names []string) {
	for _, f := range fields {
		names = append(names, f.name)
	}
	return names
}

// fieldNamed accepts any header that means a field, so that --map latitude=N works too.
func fieldNamed(name string) (field, bool) {
	name = headerKey(name)
	for f := range fieldCount {
		if slices.Contains(f.headers(), name) {
			return f, true
		}
	}
	return 0, false
}

// normalize drops case, spacing and punctuation, so that "Boda Gang" equals "boda_gang".
func normalize(text string) string {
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
	return normalize(header)
}
