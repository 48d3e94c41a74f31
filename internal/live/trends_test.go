package live_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"spotwatch/internal/live"
	"spotwatch/internal/spot"
)

func periodOf(date time.Time, by live.Unit) string {
	year, week := date.ISOWeek()
	return map[live.Unit]string{
		live.Year: date.Format("2006"), live.Month: date.Format("2006-01"),
		live.Week: fmt.Sprintf("%d-W%02d", year, week), live.Weekday: strings.ToLower(date.Format("Monday")),
	}[by]
}

// countTrends walks the calendar a day at a time.
func countTrends(spots []spot.Spot, by live.Unit) []live.Period {
	var days []time.Time
	for _, s := range spots {
		date, _ := time.Parse(time.DateOnly, dateOf(s))
		days = append(days, date)
	}
	series := []live.Period{}
	first, last := time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(2024, 1, 7, 0, 0, 0, 0, time.UTC) // Monday to Sunday
	if by != live.Weekday {
		if len(days) == 0 {
			return series
		}
		first, last = slices.MinFunc(days, time.Time.Compare), slices.MaxFunc(days, time.Time.Compare)
	}
	place := map[string]int{}
	for date := first; !date.After(last); date = date.AddDate(0, 0, 1) {
		if name := periodOf(date, by); len(series) == 0 || series[len(series)-1].Period != name {
			place[name], series = len(series), append(series, live.Period{Period: name, ByCategory: map[spot.Category]int{}})
		}
	}
	for i, s := range spots {
		period := &series[place[periodOf(days[i], by)]]
		period.Count++
		period.ByCategory[s.Category]++
	}
	return series
}

func TestTrendsEqualAScan(t *testing.T) {
	eachWorld(t, func(t *testing.T, w *world) {
		for _, by := range live.Units {
			for _, q := range []live.Query{{}, w.query(), w.query()} {
				require.Equal(t, countTrends(scan(w.all(), q), by), w.Trends(q, by), "%s %+v", by, q)
			}
		}
	})
}

func TestTrendsReachBefore1970(t *testing.T) {
	spots := []spot.Spot{spotAt(1, kampala), spotAt(2, kampala)}
	spots[0].IncidentDate, spots[1].IncidentDate = new("1968-12-30"), new("1970-01-04")
	m := mapOf(spots)
	for _, by := range live.Units {
		require.Equal(t, countTrends(spots, by), m.Trends(live.Query{}, by))
	}
}
