package ratelimit

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	day       = 24 * time.Hour
	maxPeriod = 366 * day
)

// A Rate allows Limit requests in a Period, which is a whole number of seconds.
type Rate struct {
	Limit  int
	Period time.Duration
}

var (
	rateSyntax = regexp.MustCompile(`^\s*(\d+)\s*/\s*(\d*)\s*([a-z]+?)s?\s*$`)
	rateUnits  = map[string]time.Duration{
		"sec": time.Second, "second": time.Second,
		"min": time.Minute, "minute": time.Minute,
		"hr": time.Hour, "hour": time.Hour,
		"day": day,
	}
)

// ParseRate reads a rate such as "1/sec", "5/15min" or "20/2 days".
func ParseRate(text string) (Rate, error) {
	parts := rateSyntax.FindStringSubmatch(strings.ToLower(text))
	if parts == nil {
		return Rate{}, fmt.Errorf("%q is not a rate such as 10/hour or 5/15min", text)
	}
	unit, known := rateUnits[parts[3]]
	if !known {
		return Rate{}, fmt.Errorf("%q needs a period in sec, min, hour or day", text)
	}
	limit, err := strconv.Atoi(parts[1])
	if err != nil {
		return Rate{}, fmt.Errorf("%q allows more requests than can be counted", text)
	}
	if limit == 0 {
		return Rate{}, fmt.Errorf("%q must allow at least 1 request", text)
	}
	multiple, err := strconv.Atoi(cmp.Or(parts[2], "1"))
	if err != nil || multiple == 0 || multiple > int(maxPeriod/unit) {
		return Rate{}, fmt.Errorf("%q needs a period from 1 second to 366 days", text)
	}
	return Rate{Limit: limit, Period: time.Duration(multiple) * unit}, nil
}

// String writes the rate as the RATE_LIMITS setting takes it.
func (r Rate) String() string {
	if r.Limit == 0 {
		return "off"
	}
	unit := "sec"
	for _, larger := range []string{"min", "hour", "day"} {
		if r.Period%rateUnits[larger] == 0 {
			unit = larger
		}
	}
	if r.Period == rateUnits[unit] {
		return fmt.Sprintf("%d/%s", r.Limit, unit)
	}
	return fmt.Sprintf("%d/%d%s", r.Limit, int64(r.Period/rateUnits[unit]), unit)
}

// Seconds returns the length of the period.
func (r Rate) Seconds() int { return int(r.Period / time.Second) }
