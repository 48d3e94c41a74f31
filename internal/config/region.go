package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // a small container has no zone files

	"github.com/nyaruka/phonenumbers"

	"spotwatch/geo"
	"spotwatch/internal/spot"
)

var dialable = regexp.MustCompile(`^\+?[\d*#][\d*# -]*$`)

func readRegion(env *environment) spot.Region {
	r := spot.Uganda()
	if env.text("REGION_BOUNDS") != "" {
		// Another country's emergency number would be worse than none.
		r = spot.Region{Name: "the mapped region", Zone: time.UTC, Emergency: []string{}}
	}
	return spot.Region{
		Name:      cmp.Or(env.text("REGION_NAME"), r.Name),
		Bounds:    read(env, "REGION_BOUNDS", r.Bounds, parseBounds),
		Country:   read(env, "REGION_COUNTRY", r.Country, parseCountry),
		Zone:      read(env, "REGION_TZ", r.Zone, parseZone),
		Emergency: read(env, "REGION_EMERGENCY", r.Emergency, listOf(parseEmergency)),
	}
}

func parseBounds(text string) (geo.Box, error) {
	box, err := geo.ParseBox(text)
	if err == nil && (box.West == box.East || box.South == box.North) {
		err = errors.New("must enclose an area: west,south,east,north")
	}
	return box, err
}

func parseCountry(text string) (string, error) {
	code := strings.ToUpper(text)
	if !phonenumbers.GetSupportedRegions()[code] {
		return "", fmt.Errorf("%q must be a country's two-letter ISO code, as in UG or GB", text)
	}
	return code, nil
}

func parseZone(text string) (*time.Location, error) {
	zone, err := time.LoadLocation(text)
	if err != nil {
		return nil, fmt.Errorf("%q must be an IANA time zone, as in Africa/Kampala", text)
	}
	return zone, nil
}

func parseEmergency(text string) (string, error) {
	if !dialable.MatchString(text) {
		return "", fmt.Errorf("%q must be a phone number; separate several with commas, as in 999,112", text)
	}
	return text, nil
}
