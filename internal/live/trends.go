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
	labels, periodOf := by.periods(firstDay, lastDay)

	width := len(spots.categories)
	counts := make([]int32, len(labels)*width)
	first, last := len(labels), -1
	for it := range spots.items(q) {
		period := int(periodOf[it.day-firstDay])
		counts[period*width+int(it.category)]++
		first, last = min(first, period), max(last, period)
	}
	if by == Weekday {
		first, last = 0, len(labels)-1
	}

	series := []Period{}
	for i := first; i <= last; i++ {
		period := Period{Period: labels[i], ByCategory: map[spot.Category]int{}}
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

// periods divides the days from first to last. It returns the periods' labels, and each day's place among them.
func (u Unit) periods(first, last day) (labels []string, periodOf []int32) {
	if u == Weekday {
		labels = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
	}
	for d := first; d <= last; d++ {
		t := d.start(time.UTC)
		if u == Weekday {
			periodOf = append(periodOf, int32(t.Weekday()+6)%7)
			continue
		}
		if d == first || u == Year && t.YearDay() == 1 || u == Month && t.Day() == 1 || u == Week && t.Weekday() == time.Monday {
			labels = append(labels, u.label(t))
		}
		periodOf = append(periodOf, int32(len(labels)-1))
	}
	return labels, periodOf
}

func (u Unit) label(t time.Time) string {
	switch u {
	case Year:
		return t.Format("2006")
	case Month:
		return t.Format("2006-01")
	default:
		year, week := t.ISOWeek()
		return fmt.Sprintf("%04d-W%02d", year, week)
	}
}
