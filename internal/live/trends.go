package live

import (
	"fmt"
	"strings"
	"time"

	"spotwatch/internal/spot"
)

// Unit is the length of the periods in a series.
type Unit string

// The units. Weeks are those of ISO 8601, and weekdays run from Monday.
const (
	Year    Unit = "year"
	Month   Unit = "month"
	Week    Unit = "week"
	Weekday Unit = "weekday"
)

// Units lists every unit.
var Units = []Unit{Year, Month, Week, Weekday}

// Period counts the spots of one year, month, week or weekday.
type Period struct {
	Period     string                `json:"period"`
	Count      int                   `json:"count"`
	ByCategory map[spot.Category]int `json:"by_category"` // without zeros
}

// Trends counts the spots that q selects by their incident date, or else the day of their report. The series runs
// without gaps from the first period that has a spot to the last, and by Weekday it always has all seven.
func (m *Map) Trends(q Query, by Unit) []Period {
	spots := m.current.Load()
	var firstDay, lastDay day
	if root := spots.byPlace; root != nil {
		firstDay, lastDay = root.firstDay, root.lastDay
	}
	starts, periodOf := by.periods(firstDay, lastDay)

	width := len(spots.categories)
	counts := make([]int32, len(starts)*width)
	first, last := len(starts), -1
	for it := range spots.items(q) {
		period := int(periodOf[it.day-firstDay])
		counts[period*width+int(it.category)]++
		first, last = min(first, period), max(last, period)
	}
	if by == Weekday {
		first, last = 0, len(starts)-1
	}

	series := []Period{}
	for i := first; i <= last; i++ {
		period := Period{Period: by.label(starts[i].start(time.UTC)), ByCategory: map[spot.Category]int{}}
		for category, count := range counts[i*width:][:width] {
			if count > 0 {
				period.Count += int(count)
				period.ByCategory[spots.categories[category]] = int(count)
			}
		}
		series = append(series, period)
	}
	return series
}

// periods divides the days from first to last. It returns a day in each period, and each day's period.
func (u Unit) periods(first, last day) (starts []day, periodOf []int32) {
	const monday day = 4 // 1970-01-05
	if u == Weekday {
		for i := range day(7) {
			starts = append(starts, monday+i)
		}
	}
	periodOf = make([]int32, 0, last-first+1)
	for d, next := first, first; d <= last; d++ {
		sinceMonday := ((d-monday)%7 + 7) % 7
		if u == Weekday {
			periodOf = append(periodOf, int32(sinceMonday))
			continue
		}
		if d == next {
			starts = append(starts, d)
			switch year, month, _ := d.start(time.UTC).Date(); u {
			case Year:
				next = dayOf(time.Date(year+1, time.January, 1, 0, 0, 0, 0, time.UTC))
			case Month:
				next = dayOf(time.Date(year, month+1, 1, 0, 0, 0, 0, time.UTC))
			default:
				next = d + 7 - sinceMonday
			}
		}
		periodOf = append(periodOf, int32(len(starts)-1))
	}
	return starts, periodOf
}

func (u Unit) label(t time.Time) string {
	switch u {
	case Year:
		return t.Format("2006")
	case Month:
		return t.Format("2006-01")
	case Week:
		year, week := t.ISOWeek()
		return fmt.Sprintf("%04d-W%02d", year, week)
	default:
		return strings.ToLower(t.Weekday().String())
	}
}
