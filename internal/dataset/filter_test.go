package dataset_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/spot"
)

var crashes = lines("title,lat,lng,Type,Outcome,Code,Year",
	"First,0.3,32.5,Crash,Fatal,1,2025", "Second,0.3,32.5,crash,slight,3.0,2026", "Third,0.3,32.5,CRASH,,>=4,2024")

func TestValuesAreTranslated(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	for column, rules := range map[string][]string{
		"Outcome": {"severity:fatal=5", "severity:Slight=1", "severity:=2"},
		"Code":    {"severity:1=5", "severity:3=1", "severity:>=4=2"},
	} {
		d.forget(t)
		with := options{Map: []string{"severity=" + column}, Values: append(rules, "category:Crash=Other", "area:Nowhere=")}
		o := d.try(t, crashes, with)
		require.NoError(t, o.err, o.messages())
		require.Contains(t, o.Notes, `No row matched --value "area:Nowhere=".`)
		require.Equal(t, []string{"First", "Third", "Second"}, d.titles(t))
		require.Equal(t, 5, d.spots(t)[0].Severity, "a translation is not translated again")

		with.Values[0] = strings.Replace(with.Values[0], "=5", "=4", 1)
		require.Equal(t, [2]int{0, 3}, d.add(t, crashes, with), "a translation is no part of a row's identity")
	}
	for rule, want := range map[string]string{"severity=5": "field:From=To", "colour:a=b": "must be one of title"} {
		d.refuses(t, crashes, options{Values: []string{rule}}, want)
	}
	d.refuses(t, crashes, options{Values: []string{"severity:a=1", "severity:A=2"}}, "translate the same value")
}

func TestWhereSelectsRows(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	for want, where := range map[string][]string{
		"First": {"outcome=FATAL"}, "Second First": {"Year=2025", "Year=2026"}, "Second": {"Type=crash", "Code=3"},
		"Third": {"Outcome="}, "Third Second": {"Outcome!=Fatal"},
	} {
		d.forget(t)
		d.add(t, crashes, options{Set: otherAndMild.Set, Where: where})
		require.Equal(t, want, strings.Join(d.titles(t), " "))
	}
	d.forget(t)
	require.Equal(t, [2]int{3, 0}, d.add(t, crashes+"X,,,Fire,,,\n", options{Set: otherAndMild.Set, Where: []string{"Type=Crash"}}), "other rows need not be good")
	for where, want := range map[string]string{"Month=1": `no column is named "Month"`, "Year": "Column=Value", "Year=1999": "none of the 3 rows"} {
		d.refuses(t, crashes, options{Set: otherAndMild.Set, Where: []string{where}}, want)
	}
}

func TestLongTextsAreCut(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	words := strings.Repeat("dark ", 118)
	file := lines(header+",description,link", strings.Repeat("é", 81)+",0.3,32.5,other,1,"+words+"0772 123 456 saw it,https://example.org/"+strings.Repeat("a", 300))
	d.refuses(t, file, options{}, "description must have at most 600 characters; --cut-long")
	require.Equal(t, [2]int{1, 0}, d.add(t, file, options{CutLong: true}))
	s := d.spots(t)[0]
	require.Equal(t, strings.Repeat("é", 79)+"…", s.Title)
	require.Equal(t, words+"[removed]…", s.Description, "no part of a phone number is left")
	require.Equal(t, spot.MaxDescription, utf8.RuneCountInString(s.Description))
	require.Nil(t, s.SourceURL)
	require.Equal(t, [2]int{0, 1}, d.add(t, file, options{CutLong: true}))
}

func TestTimeOfDayFollowsFromTheIncidentsTime(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	timesOfDay := func(file string, with options) (times []string) {
		for _, r := range slices.Backward(d.read(t, file, with)) {
			times = append(times, string(r.TimeOfDay))
		}
		return times
	}
	mixed := fileOfDates("2026-03-31 05:59", "2026-03-31 06:00", "2026-03-31 18:59", "31/03/2026 7:00 pm", "2026-03-31T16:30:00Z", "2026-03-31 00:00", "2026-03-31")
	require.Equal(t, strings.Fields("night day day night night night any"), timesOfDay(mixed, options{}))
	require.Equal(t, slices.Repeat([]string{"any"}, 7), timesOfDay(mixed, options{Set: []string{"time_of_day=any"}}))
	require.Equal(t, []string{"any", "any"}, timesOfDay(fileOfDates("2026-03-31T00:00:00Z", "2026-03-30 00:00:00"), options{}))
}

func TestAMissingAreaIsLookedUp(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	file := lines(header+",area", "Named,0.3,32.5,other,2,Bwaise", "Unnamed,0.3,32.5,other,1,")
	with := options{AreaAt: func(geo.Point) (string, error) { return "Kalerwe", nil }}
	reports := d.read(t, file, with)
	require.Equal(t, []string{"Bwaise", "Kalerwe"}, []string{reports[0].Area, reports[1].Area})

	d.add(t, file, options{})
	require.Equal(t, [2]int{0, 2}, d.add(t, file, with))
	d.forget(t)
	with.Set = []string{"area="}
	require.Empty(t, d.read(t, file, with)[1].Area)
}
