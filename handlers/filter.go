package handlers

import (
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/geo"
	"spotwatch/handlers/rest"
	"spotwatch/internal/i18n"
	"spotwatch/internal/live"
	"spotwatch/internal/spot"
)

const (
	// maxDays is further back than any spot, and short of what a time.Duration can hold.
	maxDays = 100_000
	// maxRadius reaches the far side of the Earth.
	maxRadius = 20_040_000
)

// readFilter reads what lists, tiles and exports filter by. With lenient, a bad category or since is ignored,
// as Deathspot's clients expect of /api/spots.
func (s *Server) readFilter(query *rest.Query, lenient bool) live.Filter {
	before := query.Issues
	filter := live.Filter{Category: rest.Choice(query, "category", s.Spots.Categories().IDs())}
	if age, ok := rest.Param(query, "since", parseDays); ok {
		filter.Since = s.Now().Add(-age)
	}
	if lenient {
		query.Issues = before
	}
	filter.Status = rest.Choice(query, "status", spot.Statuses)
	filter.TimeOfDay = rest.Choice(query, "time_of_day", spot.TimesOfDay)
	filter.When = rest.Choice(query, "when", []spot.TimeOfDay{spot.Day, spot.Night})
	if verified, ok := rest.Param(query, "verified", parseSwitch); ok {
		filter.Verified = &verified
	}
	filter.Trusted, _ = rest.Param(query, "trusted", parseSwitch)
	if active, _ := rest.Param(query, "active", parseSwitch); active {
		filter.ActiveAt = s.Now()
	}
	filter.IncidentFrom, filter.IncidentTo = readDates(query, "incident_from", "incident_to")
	filter.DateFrom, filter.DateTo = readDates(query, "date_from", "date_to")
	return filter
}

func readDates(query *rest.Query, fromName, toName string) (from, to string) {
	from, _ = rest.Param(query, fromName, parseDate)
	to, _ = rest.Param(query, toName, parseDate)
	if to != "" && to < from {
		query.Issues.Add(spot.CodeInvalidValue, toName, i18n.M("api.issue.tooEarly", "earliest", fromName))
	}
	return from, to
}

// readSelection is readFilter with the parameters that say where.
func (s *Server) readSelection(query *rest.Query, lenient bool) live.Query {
	selection := live.Query{Filter: s.readFilter(query, lenient)}
	if box, ok := rest.Param(query, "bbox", geo.ParseBox); ok {
		selection.Box = &box
	}
	if near, ok := rest.Param(query, "near", geo.ParsePoint); ok {
		selection.Near = &near
	}
	radius, ok := rest.Param(query, "radius", parseRadius)
	if selection.RadiusMeters = radius; ok && query.Text("near") == "" {
		query.Issues.Add(spot.CodeInvalidValue, "radius", i18n.M("api.issue.needsNear"))
	}
	return selection
}

// strictSelection is readSelection for an endpoint that has no other parameters.
func (s *Server) strictSelection(c echo.Context) (live.Query, error) {
	query := rest.NewQuery(c)
	selection := s.readSelection(query, false)
	return selection, query.Err()
}

func parseDays(text string) (time.Duration, error) {
	days, err := strconv.ParseFloat(text, 64)
	if err != nil || !(days > 0) {
		return 0, i18n.M("api.issue.days")
	}
	return time.Duration(min(days, maxDays) * float64(24*time.Hour)), nil
}

func parseSwitch(text string) (bool, error) {
	if text != "0" && text != "1" {
		return false, i18n.M("api.issue.switch")
	}
	return text == "1", nil
}

func parseDate(text string) (string, error) {
	if _, err := time.Parse(time.DateOnly, text); err != nil {
		return "", i18n.M("api.issue.date")
	}
	return text, nil
}

func parseRadius(text string) (float64, error) {
	meters, err := strconv.ParseFloat(text, 64)
	if err != nil || !(meters > 0 && meters <= maxRadius) {
		return 0, i18n.M("api.issue.distance")
	}
	return meters, nil
}
