package dataset_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"spotwatch/geo"
)

func feature(geometry string) string {
	return `{"features":[{"properties":{"name":"Lane"},"geometry":` + geometry + `}]}`
}

func kml(placemarks string) string {
	return `<?xml version="1.0" encoding="UTF-8"?><kml xmlns="http://www.opengis.net/kml/2.2"><Document>` + placemarks + `</Document></kml>`
}

const kmlPoint = "<Point><coordinates>\n  32.5825,0.3476,0\n</coordinates></Point>"

func TestPointsInEveryForm(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	contents := []string{
		feature(`{"type":"MultiPoint","coordinates":[[32.5825,0.3476]]}`), feature(`"POINT(32.5825 0.3476)"`),
		lines("title,_geolocation", `Lane,"[0.3476, 32.5825]"`), `[{"title":"Lane","_geolocation":[0.3476,32.5825]}]`,
		kml("<Placemark><name>Lane</name>" + kmlPoint + "</Placemark>"),
		kml("<Placemark><name>Lane</name><MultiGeometry>" + kmlPoint + "</MultiGeometry></Placemark>"),
		archive(t, "doc.kml", []byte(kml("<Placemark><name>Lane</name>"+kmlPoint+"</Placemark>"))),
	}
	for _, cell := range []string{
		"POINT (32.5825 0.3476)", "Point Z (32.5825 0.3476 1190)", "SRID=4326;POINT(32.5825 0.3476)", "MULTIPOINT ((32.5825 0.3476))",
		"geo:0.3476,32.5825", "https://www.google.com/maps/@0.3476,32.5825,17z",
	} {
		contents = append(contents, lines("WKT,name", `"`+cell+`",Lane`))
	}
	for _, content := range contents {
		reports := d.read(t, content, otherAndMild)
		require.Len(t, reports, 1, content)
		require.Equal(t, []any{"Lane", geo.Point{Lat: 0.3476, Lng: 32.5825}}, []any{reports[0].Title, reports[0].Point()}, content)
	}
}

func TestWhatIsNotOnePointIsRefused(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	const line = "<LineString><coordinates>32.5,0.3 32.6,0.4</coordinates></LineString>"
	for content, want := range map[string]string{
		feature(`{"type":"MultiPoint","coordinates":[[32.5,0.3],[32.6,0.4]]}`):                                "not a single Point",
		lines("WKT,name", `"MULTIPOINT (32.5 0.3, 32.6 0.4)",Lane`):                                           "must be one point",
		lines("WKT,name", `"LINESTRING (32.5 0.3, 32.6 0.4)",Lane`):                                           "must be one point",
		lines("WKT,name", "POINT EMPTY,Lane"):                                                                 "must be one point",
		lines("WKT,name", "SRID=4210;POINT (32.5 0.3),Lane"):                                                  "EPSG:4210",
		kml("<Placemark><name>Lane</name>" + line + "</Placemark>"):                                           "placemark 1 has no single Point",
		kml("<Placemark><name>Lane</name><MultiGeometry>" + kmlPoint + line + "</MultiGeometry></Placemark>"): "has no single Point",
		kml("<NetworkLink/>"):                          "no KML placemarks",
		kml("<Placemark><name>Lane</name>" + kmlPoint): "placemark 1 is malformed",
		strings.TrimSuffix(kml("<Placemark><name>Lane</name>"+kmlPoint+"</Placemark>"), "</kml>"): "the KML is malformed",
		kml(strings.Repeat("<Folder>", 1000)):                                                     "nested over 100",
		kml("<Placemark><name>" + strings.Repeat("a", 2<<20)):                                     "placemark 1 is over 1 MiB",
		archive(t, "doc.kml", make([]byte, 20<<20)):                                               "unpacks to over 100 times",
	} {
		d.refuses(t, content, otherAndMild, want)
	}
}

func TestKMLAsMapsSaveIt(t *testing.T) {
	t.Parallel()
	content := kml(`<name>Hot spots</name>
		<Folder><name>Boda gang</name><Style><name>pin</name></Style>
			<Placemark><name>Café corner</name><description><![CDATA[<b>Dark</b>, and &quot;quiet&quot;<br/>after ten]]></description>
				<TimeStamp><when>2026-03-31T20:30:00Z</when></TimeStamp>
				<ExtendedData><SchemaData><SimpleData name="Severity">4</SimpleData><SimpleData name="Village">Kalerwe</SimpleData></SchemaData></ExtendedData>
				` + kmlPoint + `</Placemark></Folder>
		<Folder><name>Robbery</name>
			<Placemark><name>Bus park</name><description>description: &lt;br&gt;severity: 2</description>
				<ExtendedData><Data name="description"><value/></Data><Data name="severity"> <value>2</value> </Data></ExtendedData>
				<Point><coordinates>30.6545, -0.6072</coordinates></Point></Placemark></Folder>`)
	require.Equal(t, sample, newDatabase(t).read(t, content, options{Map: []string{"category=folder"}}))
}

func TestAnOptionThatGivesThePositionOverrulesGuessedColumns(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	file := func(latLng, where string) string {
		return lines("title,lat,lng,Where,category,severity", "Stage,"+latLng+`,"`+where+`",other,1`)
	}
	mapped := options{Map: []string{"position=Where"}}
	for _, with := range []options{mapped, {Set: []string{"position=1.5, 33.5"}}} {
		require.Equal(t, geo.Point{Lat: 1.5, Lng: 33.5}, d.read(t, file("0.3,32.5", "1.5, 33.5"), with)[0].Point())
	}
	require.Contains(t, d.try(t, file(",", "1.5, 33.5"), mapped).Notes, `Columns left out: "lat", "lng".`)
	require.Equal(t, [2]int{1, 0}, d.add(t, file(",", "1.6, 33.5"), mapped), "another place is another row")
	for _, where := range []string{"1.7, 33.5", "1.8, 33.5"} {
		require.Equal(t, [2]int{1, 0}, d.add(t, file("0.4,32.6", where), mapped), "whatever the columns that are left out hold")
	}

	// The first release took lat and lng whatever the options said.
	d.add(t, file("0.3,32.5", "1.5, 33.5"), options{})
	require.Equal(t, [2]int{0, 1}, d.add(t, file("0.3,32.5", "1.5, 33.5"), mapped))
}
