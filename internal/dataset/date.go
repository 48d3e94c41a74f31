package dataset

import (
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// dateOrders is a set of the ways to read a date such as 03/04/05.
type dateOrders uint8

const (
	dayFirst dateOrders = 1 << iota
	monthFirst
	yearFirst
	anyOrder = dayFirst | monthFirst | yearFirst
)

var (
	errNotDate   = errors.New("must be a real date, such as 2026-03-31")
	errDayCount  = errors.New("looks like a spreadsheet's count of days; format the column as dates and save it again")
	errDateOrder = errors.New("can be read in more than one order")
)

// isoLayouts, by their length, are a short cut for the dates of most large files.
var isoLayouts = map[int]string{10: time.DateOnly, 19: "2006-01-02T15:04:05"}

// dateLayouts are for a date whose parts are separated by single spaces.
var dateLayouts = []struct {
	layout string
	orders dateOrders
}{
	{"2006 1 2", anyOrder}, {"2006 Jan 2", anyOrder}, {"20060102", anyOrder},
	{"2 Jan 2006", anyOrder}, {"2 Jan 06", anyOrder}, {"Jan 2 2006", anyOrder}, {"Jan 2 06", anyOrder},
	{"2006 1", anyOrder}, {"2006 Jan", anyOrder}, {"1 2006", anyOrder}, {"Jan 2006", anyOrder},
	{"2 1 2006", dayFirst}, {"2 1 06", dayFirst}, {"1 2 2006", monthFirst}, {"1 2 06", monthFirst}, {"06 1 2", yearFirst},
}

var (
	// spareLetters matches weekdays, small words, and all but the number of "31st" or the first letters of a month.
	spareLetters = regexp.MustCompile(`\b(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*|OF|AT)\b|(\d)(?:ST|ND|RD|TH)|([A-Z]{3})[A-Z]+`)
	clockWords   = strings.NewReplacer(" ", "", "UTC+", "+", "GMT+", "+", "UTC-", "-", "GMT-", "-", "UTC", "Z", "GMT", "Z")
)

// calendar reads dates and times as people and spreadsheets write them.
type calendar struct {
	zone     *time.Location // of times that name none
	now      time.Time
	workbook *workbook // nil unless numbers are a sheet's dates
}

// dateTime is what a cell says.
type dateTime struct {
	wall      time.Time // the date and the clock as written, held as UTC
	zone      *time.Location
	hasClock  bool
	monthOnly bool // no day was given, so it is the first
}

func (d dateTime) instant() time.Time {
	w := d.wall
	return time.Date(w.Year(), w.Month(), w.Day(), w.Hour(), w.Minute(), w.Second(), w.Nanosecond(), d.zone)
}

func (d dateTime) isMidnight() bool { return d.wall.Unix()%(24*60*60) == 0 }

// date is the day in zone. Midnight anywhere is how programs write a bare date, so it stays on its day.
func (d dateTime) date(zone *time.Location) string {
	if d.isMidnight() {
		return d.wall.Format(time.DateOnly)
	}
	return d.instant().In(zone).Format(time.DateOnly)
}

// parse tries text in each allowed order, and also returns those that give a real date.
// If they give different dates, its error is errDateOrder.
func (c calendar) parse(text string, allowed dateOrders) (_ dateTime, valid dateOrders, err error) {
	if layout := isoLayouts[len(text)]; layout != "" {
		if wall, err := time.Parse(layout, text); err == nil {
			return dateTime{wall: wall, zone: c.zone, hasClock: layout != time.DateOnly}, allowed, nil
		}
	}
	if strings.HasSuffix(text, "Z") {
		if wall, err := time.Parse(time.RFC3339, text); err == nil {
			return dateTime{wall: wall, zone: time.UTC, hasClock: true}, allowed, nil
		}
	}
	if number, ok := plainNumber(text); ok && (len(text) != len("20260331") || strings.Contains(text, ".")) {
		d, err := c.fromNumber(number)
		d.hasClock = !d.isMidnight()
		return d, allowed, err
	}
	date, clock, zone, ok := c.cutClock(strings.ToUpper(plain(text)))
	if !ok {
		return dateTime{}, 0, errNotDate
	}
	parts := strings.FieldsFunc(spareLetters.ReplaceAllString(date, "$1$2"), func(r rune) bool { return strings.ContainsRune(" ,./-", r) })
	date = strings.Join(parts, " ")

	d := dateTime{zone: zone, hasClock: strings.Contains(text, ":"), monthOnly: len(parts) == 2}
	for _, form := range dateLayouts {
		day, parseErr := time.Parse(form.layout, date)
		switch {
		case parseErr != nil, form.orders&allowed == 0:
			continue
		case form.orders == yearFirst && 2000+day.Year()%100 > c.now.Year(): // 31/03/26 is not in 2031.
			continue
		case valid != 0 && !day.Add(clock).Equal(d.wall):
			err = errDateOrder
		}
		if d.wall, valid = day.Add(clock), valid|form.orders&allowed; valid == allowed {
			break
		}
	}
	if valid == 0 {
		err = errNotDate
	}
	return d, valid, err
}

// fromNumber reads a sheet's count of days, or Unix seconds or milliseconds. Their ranges are far apart, and leave
// out a bare year.
func (c calendar) fromNumber(number float64) (dateTime, error) {
	switch isDays := number >= 1e4 && number < 1e5; {
	case isDays && c.workbook == nil:
		return dateTime{}, errDayCount
	case isDays:
		wall, err := excelize.ExcelDateToTime(number, c.workbook.date1904)
		return dateTime{wall: wall.Truncate(time.Second), zone: c.zone}, err
	case number >= 1e9 && number < 4e9:
		return dateTime{wall: time.UnixMilli(int64(number * 1000)).UTC(), zone: time.UTC}, nil
	case number >= 1e12 && number < 4e12:
		return dateTime{wall: time.UnixMilli(int64(number)).UTC(), zone: time.UTC}, nil
	default:
		return dateTime{}, errNotDate
	}
}

// cutClock splits off the time since midnight, and its zone.
func (c calendar) cutClock(text string) (date string, clock time.Duration, zone *time.Location, ok bool) {
	upToHour, _, hasClock := strings.Cut(text, ":")
	if !hasClock {
		return text, 0, c.zone, true
	}
	date = strings.TrimRight(upToHour, "0123456789")
	written := clockWords.Replace(text[len(date):])
	if sign := strings.LastIndexAny(written, "+-"); sign >= 0 && sign == len(written)-2 { // GMT+3
		written = written[:sign+1] + "0" + written[sign+1:]
	}
	for _, layout := range []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM"} {
		for _, offset := range []string{"", "Z07:00", "Z0700", "Z07"} {
			// Parsing in UTC keeps the machine's own zone from lending its rules to an offset.
			if t, err := time.ParseInLocation(layout+offset, written, time.UTC); err == nil {
				if zone = t.Location(); offset == "" {
					zone = c.zone
				}
				return strings.TrimSuffix(date, "T"), t.Sub(time.Date(0, 1, 1, 0, 0, 0, 0, t.Location())), zone, true
			}
		}
	}
	return "", 0, nil, false
}
