package dataset_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"spotwatch/geo"
)

var otherAndMild = options{Set: []string{"category=other", "severity=2"}}

func TestHeadersNameTheirTimeZone(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	for note, want := range map[string]string{
		"": "19:30", " (UTC)": "22:30", " [gmt]": "22:30", " (YYYY-MM-DD, UTC)": "22:30", "_utc": "22:30", "UTC": "22:30", " (UTC+1)": "21:30",
		" (GMT+05:30)": "17:00", " (-01:00)": "23:30", " (Europe/Paris)": "21:30", " (Day/Month)": "19:30", " (outcome)": "19:30",
	} {
		d.forget(t)
		d.add(t, lines(`title,lat,lng,"Date`+note+`","Made`+note+`"`, "Lane,0.3,32.5,2026-03-01 22:30,2026-03-01 22:30"),
			options{Set: otherAndMild.Set, Map: []string{"incident_date=Date" + note, "created_at=Made" + note}})
		s := d.spots(t)[0]
		require.Equal(t, "2026-03-01T"+want+":00Z", s.CreatedAt.Format(time.RFC3339), note)
		require.Equal(t, map[bool]string{true: "2026-03-02", false: "2026-03-01"}[want >= "21:00"], *s.IncidentDate, note)
	}
	o := d.try(t, lines("title,lat,lng,Date (EST)", "Lane,0.3,32.5,2026-03-01 22:30"), otherAndMild)
	require.Contains(t, o.Notes, `Times in "Date (EST)" were read in Africa/Kampala. For another zone, write it as in (UTC+3).`)
}

func TestHeadersNameTheirSide(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	for file, want := range map[string]float64{
		"Latitude (S),Longitude (E)\n0.6,30.6": -0.6, "Lat (°S),Long (°E)\n0.6,30.6": -0.6, "lat [degrees south],lng\n0°36',30.6": -0.6,
		"Latitude (S),lng\n-0.6,30.6": -0.6, "Latitude (S),lng\n0.6N,30.6": 0.6, "Latitude (N),lng\n0.6,30.6": 0.6,
		"Latitude (N/S),lng\n0.6,30.6": 0.6, "Latitude (d m s),lng\n0.6,30.6": 0.6, "Latitude (negative is south),lng\n0.6,30.6": 0.6,
		"Latitude (WGS 84),Longitude (EPSG:4326)\n0.6,30.6": 0.6, "Position (lon lat)\n30.6 0.6": 0.6,
	} {
		content := "title," + strings.Replace(file, "\n", "\nLane,", 1)
		require.Equal(t, geo.Point{Lat: want, Lng: 30.6}, d.read(t, content, otherAndMild)[0].Point(), file)
	}
	d.refuses(t, lines("title,lat,Longitude (W)", "Lane,0.6,30.6"), otherAndMild, "is outside Uganda")
	d.refuses(t, lines("title,Latitude (Arc 1960),lng", "Lane,0.6,30.6"), otherAndMild, "are in Arc 1960, not WGS 84")
}

func TestOnlyWGS84IsRead(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	in := func(crs string) string { return respellGeoJSON(`{"properties":{"name":"CRS84"}}`, crs) }
	named := func(name string) string { return in(`{"type":"name","properties":{"name":"` + name + `"}}`) }
	for _, content := range []string{
		in("null"), in(`{"type":"EPSG","properties":{"code":4326}}`), in(`"WGS 84"`), named("urn:ogc:def:crs:OGC:1.3:CRS84"), named("EPSG:4326"),
		named("urn:ogc:def:crs:EPSG:6.6:4326"), named("http://www.opengis.net/def/crs/EPSG/0/4979"), named("CRS:84"), named("GCS_WGS_1984"),
		in(`{"type":"link","properties":{"href":"https://spatialreference.org/ref/epsg/4326/proj4/"}}`),
	} {
		require.Equal(t, sample, d.read(t, content, options{}))
	}
	const arc1960 = `"crs":{"properties":{"name":"urn:ogc:def:crs:EPSG::4210"}}`
	for _, content := range []string{
		named("urn:ogc:def:crs:EPSG::4210"), in(`{"type":"EPSG","properties":{"code":4210}}`),
		respellGeoJSON(`"bbox"`, arc1960+`,"bbox"`), respellGeoJSON(`"type":"Point"}`, `"type":"Point",`+arc1960+"}"),
	} {
		d.refuses(t, content, options{SkipBad: true}, "are in EPSG:4210, not WGS 84")
	}
	d.refuses(t, named("WGS 84 / UTM zone 36N"), options{}, "are in WGS 84 / UTM zone 36N")
}

func TestASurveyToolsOwnNotesAreNotRead(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	for other, want := range map[string]string{"Main/Notes": "No lights", "Notes": "No lights", "Comments": "No lights", "Officer": ""} {
		content := lines("title,gps,_notes,"+other, "Lane,0.3 32.5 1190 5,Ask the reporter,No lights")
		require.Equal(t, want, d.read(t, content, otherAndMild)[0].Description)
	}
}

func TestUnapprovedRowsAreNotPublished(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	for column, statuses := range map[string][]string{
		"APPROVED":           {"YES", "NO", ""},
		"Post Status":        {"published", "draft", "archived"},
		"_validation_status": {"", "validation_status_not_approved", "On Hold"},
		"ReviewState":        {"approved", "rejected", "hasIssues"},
	} {
		d.forget(t)
		file := lines(header+","+column, "Shown,0.3,32.5,other,1,"+statuses[0], "Held,0.3,32.5,other,1,"+statuses[1], "Bad,,,other,1,"+statuses[2])
		o := d.try(t, file, options{})
		require.NoError(t, o.err, o.messages())
		require.Equal(t, [2]int{1, 2}, [2]int{o.Added, o.Skipped}, column)
		require.Contains(t, strings.Join(o.Notes, " "), "not approved (2) were skipped")
		require.Equal(t, []string{"Shown"}, d.titles(t))
		require.Equal(t, [2]int{1, 1}, d.add(t, file, options{Set: []string{"approved=yes"}, SkipBad: true}), "a skipped row is not remembered")
	}
	d.refuses(t, lines(header+",Approved", "Lane,0.3,32.5,other,1,peut-être"), options{}, "approved must be yes or no")
	const fromKobo = `[{"title":"Lane","lat":0.3,"lng":32.5,"_notes":[],"_validation_status":{}},
		{"title":"Held","lat":0.3,"lng":32.5,"_notes":[],"_validation_status":{"uid":"validation_status_on_hold"}}]`
	require.Equal(t, [2]int{1, 0}, d.add(t, fromKobo, otherAndMild))
}
