package live

import "time"

// A day is a date, counted from 1970-01-01.
type day int32

const secondsPerDay = 24 * 60 * 60

// dayOf is the date of t in its own zone.
func dayOf(t time.Time) day {
	year, month, date := t.Date()
	return day(time.Date(year, month, date, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// parseDay returns fallback for an empty date.
func parseDay(date string, fallback day) day {
	if date == "" {
		return fallback
	}
	t, _ := time.Parse(time.DateOnly, date) // spots and filters are checked before they come here
	return dayOf(t)
}

func (d day) start(zone *time.Location) time.Time {
	return time.Date(1970, time.January, 1+int(d), 0, 0, 0, 0, zone)
}
