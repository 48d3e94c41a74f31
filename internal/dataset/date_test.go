package dataset_test

import (
	"slices"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/require"

	"spotwatch/internal/spot"
)

func fileOfDates(dates ...string) string {
	rows := []string{header + ",date"}
	for _, date := range dates {
		rows = append(rows, `Stage,0.3,32.5,other,1,"`+date+`"`)
	}
	return lines(rows...)
}

func (d database) dates(t *testing.T, order string, written ...string) (dates []string) {
	t.Helper()
	for _, r := range slices.Backward(d.read(t, fileOfDates(written...), options{DateOrder: order})) {
		dates = append(dates, *r.IncidentDate)
	}
	return dates
}

func TestDateSpellings(t *testing.T) {
	t.Parallel()
	spellings := []string{
		"2026-03-31", "2026/3/31", "2026.03.31", "20260331", "31/03/2026", "3/31/2026", "31.3.2026", "31-03-26", "3/31/26",
		"31 March 2026", "31st of march, 2026", "Mar 31, 2026", "31-Mar-26", "Tuesday, 31 Mar. 2026", "２０２６-０３-３１",
		"2026-03-31 23:59", "31/03/2026 11:30 pm", "March 31, 2026 at 1:05:09 AM", "2026-03-31T00:00:00.000Z",
		"2026-03-31T00:00:00+09:00", "2026-03-30T21:30:00Z", "2026-03-30 21:30:00+00", "Mon, 30 Mar 2026 21:30:00 GMT",
		"2026/03/31 9:05:00 PM GMT+3", "1774951200", "1774951200000",
	}
	for i, date := range newDatabase(t).dates(t, "", spellings...) {
		require.Equal(t, "2026-03-31", date, spellings[i])
	}
}

func TestDateOrder(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	require.Equal(t, []string{"2026-04-03", "2026-04-13"}, d.dates(t, "", "03/04/2026", "13/04/2026"))
	require.Equal(t, []string{"2026-03-04", "2026-04-13"}, d.dates(t, "", "03/04/2026", "04/13/2026"))
	require.Equal(t, []string{"2026-04-04"}, d.dates(t, "", "04/04/2026"))
	require.Equal(t, []string{"2026-04-03", "2026-01-02"}, d.dates(t, "dmy", "03/04/2026", "2026-01-02"))
	require.Equal(t, []string{"2024-03-15"}, d.dates(t, "ymd", "24/03/15"))

	farApart := append(slices.Repeat([]string{"03/04/2026"}, 5000), "04/13/2026")
	require.Equal(t, "2026-03-04", d.dates(t, "", farApart...)[0])

	for _, unsettled := range [][]string{{"03/04/2026"}, {"15/03/24"}, {"03/04/2026", "13/04/2026", "04/13/2026"}} {
		d.refuses(t, fileOfDates(unsettled...), options{SkipBad: true}, `row 2, column "date", value "`+unsettled[0], "--date-order dmy")
	}
	d.refuses(t, fileOfDates("04/13/2026"), options{DateOrder: "dmy"}, "must be a real date")
	d.refuses(t, fileOfDates("04/13/2026"), options{DateOrder: "uk"}, "must be dmy, mdy or ymd")
}

func TestBadDates(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	for date, want := range map[string]string{
		"2026-02-30": "real date", "31/04/2026": "real date", "2026": "real date", "Mar-26": "real date", "31 Foo 2026": "real date",
		"2026-03-31 25:00": "real date", "yesterday": "real date", "46112": "count of days", "16 June 2026": "future",
	} {
		d.refuses(t, fileOfDates(date), options{}, want)
	}
}

func TestADayWhoseMidnightTheClocksSkipIsADate(t *testing.T) {
	t.Parallel()
	zone, err := time.LoadLocation("America/Sao_Paulo")
	require.NoError(t, err)
	region := spot.Uganda()
	region.Zone = zone
	reports := newDatabase(t).read(t, fileOfDates("18/10/2015"), options{Region: region})
	require.Equal(t, "2015-10-18", *reports[0].IncidentDate)
}
