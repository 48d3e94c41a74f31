package dataset

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/xuri/excelize/v2"
)

// orders is a set of the ways to read a date such as 03/04/05.
type orders uint8

const (
	dayFirst orders = 1 << iota
	monthFirst
	yearFirst
	anyOrder = dayFirst | monthFirst | yearFirst
)

var (
	errNotDate   = errors.New("must be a real date, such as 2026-03-31")
	errDayCount  = errors.New("looks like a spreadsheet's count of days; format the column as dates and save it again")
	errDateOrder = errors.New("can be read in more than one order")
)

func parseOrder(name string) (orders, error) {
	order, ok := map[string]orders{"": anyOrder, "dmy": dayFirst, "mdy": monthFirst, "ymd": yearFirst}[strings.ToLower(name)]
	if !ok {
		return 0, fmt.Errorf("--date-order %q must be dmy, mdy or ymd", name)
	}
	return order, nil
}

// calendar reads dates and times as people and spreadsheets write them.
type calendar struct {
	zone     *time.Location // of times that name none
	thisYear int
	workbook *workbook // nil unless numbers are a sheet's dates
}

// moment is a cell's reading.
type moment struct {
	time.Time
	monthOnly bool // no day was given, so it is the first
}

// day is the date in the calendar's zone. Midnight anywhere is how programs write a bare date, so it stays put.
func (c calendar) day(m moment) string {
	if hour, minute, second := m.Clock(); hour+minute+second > 0 {
		m.Time = m.In(c.zone)
	}
	return m.Format(time.DateOnly)
}

// read tries text in each allowed order, and also returns those that give a real date.
// If they disagree, its error is errDateOrder.
func (c calendar) read(text string, allowed orders) (moment, orders, error) {
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		return moment{Time: t}, allowed, nil
	}
	if number, ok := plainNumber(text); ok && len(text) != len("20260331") || ok && strings.Contains(text, ".") {
		t, err := c.fromNumber(number)
		return moment{Time: t}, allowed, err
	}
	date, clock, ok := c.cutClock(strings.ToUpper(plain(text)))
	if !ok {
		return moment{}, 0, errNotDate
	}
	var (
		parts   = dateParts(date)
		reading moment
		valid   orders
		err     = errNotDate
	)
	for order := dayFirst; order <= yearFirst; order <<= 1 {
		year, month, day := c.arrange(parts, order)
		t := time.Date(year, time.Month(month), day, clock.Hour(), clock.Minute(), clock.Second(), clock.Nanosecond(), clock.Location())
		if allowed&order == 0 || year == 0 || int(t.Month()) != month || t.Day() != day {
			continue
		}
		if valid == 0 {
			reading, err = moment{t, len(parts) == 2}, nil
		} else if !t.Equal(reading.Time) {
			err = errDateOrder
		}
		valid |= order
	}
	return reading, valid, err
}

// fromNumber reads a sheet's count of days, or Unix seconds or milliseconds. Their ranges are far apart, and leave
// out a bare year.
func (c calendar) fromNumber(number float64) (time.Time, error) {
	switch isDays := number >= 1e4 && number < 1e5; {
	case isDays && c.workbook == nil:
		return time.Time{}, errDayCount
	case isDays:
		t, err := excelize.ExcelDateToTime(number, c.workbook.date1904)
		return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, c.zone), err
	case number >= 1e9 && number < 4e9:
		return time.UnixMilli(int64(number * 1000)).UTC(), nil
	case number >= 1e12 && number < 4e12:
		return time.UnixMilli(int64(number)).UTC(), nil
	default:
		return time.Time{}, errNotDate
	}
}

var clockWords = strings.NewReplacer(" ", "", "UTC+", "+", "GMT+", "+", "UTC-", "-", "GMT-", "-", "UTC", "Z", "GMT", "Z")

// cutClock splits off the time of day, which is midnight if text has none.
func (c calendar) cutClock(text string) (date string, clock time.Time, ok bool) {
	upToHour, _, hasClock := strings.Cut(text, ":")
	if !hasClock {
		return text, time.Date(2000, 1, 1, 0, 0, 0, 0, c.zone), true
	}
	date = strings.TrimRightFunc(upToHour, unicode.IsDigit)
	written := clockWords.Replace(text[len(date):])
	if sign := strings.LastIndexAny(written, "+-"); sign >= 0 && sign == len(written)-2 { // GMT+3
		written = written[:sign+1] + "0" + written[sign+1:]
	}
	for _, layout := range []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM"} {
		for _, offset := range []string{"", "Z07:00", "Z0700", "Z07"} {
			// A fixed day in UTC, so that the machine's own zone cannot lend its rules to an offset.
			if t, err := time.ParseInLocation(layout+offset, written, time.UTC); err == nil {
				zone := t.Location()
				if offset == "" {
					zone = c.zone
				}
				return strings.TrimSuffix(date, "T"), time.Date(2000, 1, 1, t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), zone), true
			}
		}
	}
	return "", time.Time{}, false
}

// datePart is a number or a month's name. A word that is neither has the value 0.
type datePart struct {
	value  int
	digits int // 0 for a name
}

func dateParts(date string) (parts []datePart) {
	if _, err := strconv.Atoi(date); err == nil && len(date) == len("20260331") {
		date = date[:4] + "-" + date[4:6] + "-" + date[6:]
	}
	for word := range strings.FieldsFuncSeq(date, func(r rune) bool { return strings.ContainsRune(" ,./-", r) }) {
		if unicode.IsDigit(rune(word[0])) {
			word = strings.TrimRight(word, "STNDRH") // 1st, 2nd, 3rd, 4th
			value, _ := strconv.Atoi(word)
			parts = append(parts, datePart{value, len(word)})
		} else if word != "OF" && word != "AT" && nameNumber[time.Weekday](word, 0, 6) < 0 {
			parts = append(parts, datePart{value: max(nameNumber[time.Month](word, 1, 12), 0)})
		}
	}
	return parts
}

// nameNumber finds the month or weekday whose English name starts with word, or returns -1.
func nameNumber[T interface {
	~int
	fmt.Stringer
}](word string, first, last T) int {
	for n := first; n <= last && len(word) >= 3; n++ {
		if name := n.String(); strings.EqualFold(name[:min(len(name), len(word))], word) {
			return int(n)
		}
	}
	return -1
}

// arrange reads parts in the given order, unless their form allows only one. The year is 0 if they do not fit.
func (c calendar) arrange(parts []datePart, order orders) (year, month, day int) {
	var y, m, d datePart
	switch first := (datePart{1, 1}); {
	case len(parts) == 2 && parts[0].digits == 4:
		y, m, d = parts[0], parts[1], first
	case len(parts) == 2 && parts[1].digits == 4:
		y, m, d = parts[1], parts[0], first
	case len(parts) != 3:
	case parts[0].digits == 4:
		y, m, d = parts[0], parts[1], parts[2]
	case parts[1].digits == 0, parts[0].digits > 0 && order == dayFirst:
		d, m, y = parts[0], parts[1], parts[2]
	case parts[0].digits == 0, order == monthFirst:
		m, d, y = parts[0], parts[1], parts[2]
	case 2000+parts[0].value <= c.thisYear: // 31/03/26 is not in 1931
		y, m, d = parts[0], parts[1], parts[2]
	}
	switch {
	case d.digits == 0 || d.digits > 2:
	case y.digits == 4:
		year = y.value
	case y.digits == 2: // Go's own rule for the century
		year = 1969 + (y.value+31)%100
	}
	return year, m.value, d.value
}
