package dataset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const (
	sampleHeader = "title,description,lat,lng,area,category,severity,time_of_day,incident_date\n"
	sampleFirst  = "Café corner,\"Dark, and \"\"quiet\"\"\nafter ten\",0.3476,32.5825,Kalerwe,boda_gang,4,night,2026-03-31\n"
	sampleSecond = "Bus park,,-0.6072,30.6545,,robbery,2,,\n"
	sampleCSV    = sampleHeader + sampleFirst + sampleSecond
)

func encodeSample(t *testing.T, as encoding.Encoding) string {
	t.Helper()
	encoded, err := as.NewEncoder().String(sampleCSV)
	require.NoError(t, err)
	return encoded
}

// respell replaces each old text in the sample with the new one after it.
func respell(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(sampleCSV) }

func TestCSVAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	for name, c := range map[string]struct {
		content string
		with    options
	}{
		"clean":                              {content: sampleCSV},
		"BOM, semicolons and decimal commas": {content: "\ufeff" + respell("Dark,", "Dark,", ",", ";", ".", ",")},
		"tabs":                               {content: respell("Dark,", "Dark,", ",", "\t")},
		"Excel's separator hint":             {content: "sep=|\n" + respell("Dark,", "Dark,", ",", "|")},
		"spaces round separators":            {content: respell("Dark,", "Dark,", ",", " , ")},
		"CRLF":                               {content: respell("\n", "\r\n")},
		"lone CR":                            {content: respell("\nafter", "\nafter", "\n", "\r")},
		"no last line break":                 {content: strings.TrimSpace(sampleCSV)},
		"UTF-16":                             {content: encodeSample(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM))},
		"a named encoding":                   {encodeSample(t, charmap.Windows1252), options{Encoding: "windows-1252"}},
		"title rows":                         {content: "[Draft] Hot spots; March\nDate:,2026-04-01\n\n" + sampleCSV},
		"empty rows":                         {content: sampleHeader + "\n,,,,,,,,\n" + sampleFirst + "  \n" + sampleSecond + "\n\n"},
		"two files joined":                   {content: sampleHeader + sampleFirst + sampleHeader + sampleSecond},
		"rows that end in a separator":       {content: respell("31\n", "31,\n", ",,\n", ",,,\n")},
		"a header that ends in a separator":  {content: respell("date\n", "date,\n")},
		"other headers": {content: " Name ,NOTES,Latitude (deg),Long.,Village,Type,Severity (1-5),Time of day,Date\n" +
			sampleFirst + sampleSecond},
		"values in any case":        {content: respell("boda_gang", "Boda Gang", "robbery", "ROBBERY", "night", "Night")},
		"full-width letters":        {content: respell("night", "ｎｉｇｈｔ")},
		"words for nothing":         {content: respell(",2,,", ",2,N/A,null")},
		"numbers with a point":      {content: respell(",4,", ",4.0,")},
		"typographic numbers":       {content: respell("-0.6072", "−0.6072", "32.5825", "３２.５８２５")},
		"compass points":            {content: respell("-0.6072", "0.6072° S", "32.5825", "E 32.5825")},
		"one cell for the position": {content: respell("lat,lng", "GPS", "0.3476,32.5825", `"0.3476, 32.5825"`, "-0.6072,30.6545", "-0.6072 30.6545 1420.0 5.0")},
		"--map":                     {respell("title", "What", "severity", "How bad"), options{Map: []string{"title=what", "severity=How bad"}}},
	} {
		t.Run(name, func(t *testing.T) { require.Equal(t, sample, d.read(t, c.content, c.with)) })
	}
}

func TestCellValues(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	first := func(row string) (string, float64) {
		r := d.read(t, lines(header, row), options{})[0]
		return r.Title, r.Lat
	}

	title, lat := first(`A 5" nail,0,32.04,other,1`)
	require.Equal(t, `A 5" nail`, title)
	require.Zero(t, lat, "the equator is a latitude like any other")

	title, lat = first(`"Black spot" junction,0°20'51"S,32°34.95'E,other,1`)
	require.Equal(t, `"Black spot" junction`, title)
	require.InDelta(t, -0.3475, lat, 1e-12)

	title, _ = first(`'=kept as typed,1,32,other,1`)
	require.Equal(t, `'=kept as typed`, title, "only our own exports have escapes")

	title, _ = first(`Call +256 (700) 000-000,1,32,other,1`)
	require.Equal(t, "Call [removed]", title)

	shapeFirst := strings.ReplaceAll(lines("shape,"+header, `{"type":"Point"},Stage,1,32,other,1`), ",", "\t")
	require.Len(t, d.read(t, shapeFirst, options{}), 1, "a table whose second line starts like JSON")

	set := d.read(t, lines(header, "Stage,1,32,Theft,9"), options{Set: []string{"category=Mob action", "severity=3", "area=A=B; C"}})[0]
	require.Equal(t, "mob_action 3 A=B; C", fmt.Sprint(set.Category, " ", set.Severity, " ", set.Area))
}

func TestCSVRefusals(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	const good = "Stage,0.3,32.5,other,1"
	for name, c := range map[string]struct {
		content string
		with    options
		want    []string
	}{
		"short rows": {
			content: lines(header, "Stage,0.3,32.5,other", "Lane,0.3,32.5,other"), with: options{SkipBad: true},
			want: []string{"2 rows: each has 4 cells where the header has 5\n  row 2, row 3", "no row can be imported"},
		},
		"a comma that moves text into an empty last column": {
			content: lines(header+",description,area", good+",dark, narrow,", good+",lit,"),
			want:    []string{"row 2 has 8 cells", `put quotes round any value that holds a ","`},
		},
		"rows numbered as in a spreadsheet": {
			content: lines("Title of the file", "", header, "\"Two\nlines\",0.3,32.5,other,1", "", "Stage,north,32.5,theft,6"),
			want: []string{
				`row 6, column "lat", value "north": lat must be a number`,
				`row 6, column "category", value "theft": category must be one of murder,`,
				`row 6, column "severity", value "6": severity must be a whole number from 1 to 5`,
				"1 of 2 rows cannot be imported", "--skip-bad",
			},
		},
		"swapped coordinates":  {content: lines(header, "Stage,32.58,0.31,other,1"), want: []string{`value "32.58, 0.31"`, "look swapped"}},
		"no coordinates":       {content: lines(header, "Stage,,,other,1"), want: []string{`row 2, column "lat": lat is required`}},
		"not quite numbers":    {content: lines(header, "Stage,0x1p-2,Inf,other,1"), want: []string{"lat must be a number", "lng must be a number"}},
		"the wrong compass":    {content: lines(header, "Stage,0.3E,32.5,other,1"), want: []string{"lat must be a number"}},
		"one or a thousand":    {content: lines(header+",denials", good+",1.000"), want: []string{"denials must be a whole number"}},
		"a quote never closed": {content: lines(header+",x2", good+`,"oops`, good+`,"fine"`), want: []string{"row 2 opens a quote that is never closed"}},
		"ditto marks": {
			content: lines(header+",area", good+`,"`, good+",Kalerwe", good+`,"`, good+",Bwaise"),
			want:    []string{"row 2 opens a quote that only a later row closes"},
		},
		"missing columns": {
			content: lines("What,lat,lng,category", "Stage,0.3,32.5,other"),
			want:    []string{"--map title=COLUMN", "--set severity=VALUE", `columns are "What", "lat"`},
		},
		"one column twice":       {content: lines(header+",Title", good+",Other"), want: []string{`"title" and "Title" could both be title`}},
		"a header alone":         {content: lines(header), want: []string{"a header but no rows"}},
		"nothing":                {content: "\n", want: []string{"the file is empty"}},
		"another encoding":       {content: encodeSample(t, charmap.Windows1252), want: []string{"row 2 is not UTF-8", "--encoding"}},
		"UTF-16 with no mark":    {content: encodeSample(t, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)), want: []string{"--encoding utf-16le"}},
		"a giant cell":           {content: lines(header, strings.Repeat("a", 2<<20)), want: []string{"row 2 is over 1 MiB"}},
		"countless cells":        {content: lines(header, strings.Repeat(",", 20_000)), want: []string{"row 2 has over 16384 cells"}},
		"escapes for a terminal": {content: lines(header, "Stage,\x1b[2J,32.5,other,1"), want: []string{`"\x1b[2J"`}},
		"--map to no column":     {sampleCSV, options{Map: []string{"area=Zone"}}, []string{`no column is named "Zone"`}},
		"--map of no field":      {sampleCSV, options{Map: []string{"colour=area"}}, []string{"must be one of title, description"}},
		"a bad --set":            {sampleCSV, options{Set: []string{"severity=9"}, SkipBad: true}, []string{"--set severity=9: severity must be"}},
		"an unknown --encoding":  {sampleCSV, options{Encoding: "klingon"}, []string{`--encoding "klingon" is unknown`}},
	} {
		t.Run(name, func(t *testing.T) { d.refuses(t, c.content, c.with, c.want...) })
	}
}

func TestJoinedFilesAndLongTexts(t *testing.T) {
	t.Parallel()
	const list = "Dark, narrow, quiet, wet, steep, long\nthen 1, 2, 3, 4, 5, 6 lanes"
	file := "\ufeff" + lines(`"title",lat,lng,category,severity,description`, `Stage,0.3,32.5,other,1,"`+list+`"`)
	reports := newDatabase(t).read(t, file+file, options{})
	require.Len(t, reports, 2)
	require.Equal(t, list, reports[1].Description)
}

// The reader's buffer ends at every place in a row, sooner or later: inside a doubled quote, or between CR and LF.
func TestRowsSurviveBufferEdges(t *testing.T) {
	t.Parallel()
	const rows = 30_000
	var file strings.Builder
	file.WriteString(header + "\r\n")
	for i := range rows {
		fmt.Fprintf(&file, "\"\"\"é\"\"%s\",0.3,32.5,other,\"1\"\r\n", strings.Repeat("x", i%7))
	}
	o := newDatabase(t).try(t, file.String()+"short", options{SkipBad: true, DryRun: true})
	require.NoError(t, o.err)
	require.Equal(t, rows, o.Added)
	require.Equal(t, []string{fmt.Sprintf("row %d has 1 cells where the header has 5", rows+2)}, o.problems)
}

func TestNotesSayWhatWasGuessed(t *testing.T) {
	t.Parallel()
	o := newDatabase(t).try(t, lines("id,Name,lat,lng,category,severity,Officer,Date", "7,Stage,0.3,32.5,other,1,X,2026-01"), options{})
	require.NoError(t, o.err)
	require.Equal(t, []string{
		`Read "Name" as title, "Date" as incident_date.`,
		`Columns left out: "id", "Officer".`,
		"Dates that give only a month (1) were taken as its first day.",
	}, o.Notes)
}
