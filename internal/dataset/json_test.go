package dataset_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"spotwatch/internal/spot"
)

const sampleGeoJSON = `{"type":"FeatureCollection","crs":{"properties":{"name":"CRS84"}},"features":[
{"type":"Feature","geometry":{"type":"Point","coordinates":[32.5825,0.3476]},"properties":{"title":"Café corner",
 "description":"Dark, and \"quiet\"\nafter ten","area":"Kalerwe","category":"boda_gang","severity":4,
 "time_of_day":"night","incident_date":"2026-03-31","photos":[{"url":"x"}]}},
{"properties":{"severity":2,"category":"robbery","title":"Bus park","area":null},"type":"Feature",
 "geometry":{"coordinates":[30.6545,-0.6072,1420],"type":"Point"}}
],"bbox":[30,-1,33,1]}`

func respellGeoJSON(oldNew ...string) string {
	return strings.NewReplacer(oldNew...).Replace(sampleGeoJSON)
}

func TestJSONAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	for name, content := range map[string]string{
		"clean":                      sampleGeoJSON,
		"BOM":                        "\ufeff\r\n" + sampleGeoJSON,
		"numbers as text":            respellGeoJSON("32.5825", `"32.5825"`, `"severity":4`, `"severity":"4"`),
		"other names":                respellGeoJSON(`"title"`, `"Name"`, `"category"`, `"type"`, `"area"`, `"\u0061rea"`),
		"a name spelt in two ways":   respellGeoJSON(`{"severity":2`, `{"Severity":2`),
		"a point moved in an editor": respellGeoJSON(`"severity"`, `"lat":1,"lng":33,"severity"`),
		"a bare array": `[{"title":"Café corner","description":"Dark, and \"quiet\"\nafter ten","lat":0.3476,"lng":32.5825,"area":"Kalerwe",
			"category":"boda_gang","severity":4,"time_of_day":"night","incident_date":"2026-03-31"},
			{"title":"Bus park","lat":-0.6072,"lng":30.6545,"category":"robbery","severity":2}]`,
	} {
		t.Run(name, func(t *testing.T) { require.Equal(t, sample, d.read(t, content, options{})) })
	}
}

func TestNameFirstSeenLateIsRead(t *testing.T) {
	t.Parallel()
	const item = `{"title":"Stage","lat":0.3,"lng":32.5,"category":"other","severity":1`
	reports := newDatabase(t).read(t, "["+strings.Repeat(item+"},", 5000)+item+`,"notes":"Last"}]`, options{})
	require.Len(t, reports, 5001)
	require.Equal(t, "Last", reports[0].Description)
}

func TestJSONRefusals(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	for want, content := range map[string]string{
		`feature 1 is a "LineString", not a single Point`:   respellGeoJSON(`"Point","coordinates":[32.5825,0.3476]`, `"LineString","coordinates":[[32,0],[33,1]]`),
		`feature 2, column "geometry.lat": lat is required`: respellGeoJSON(`{"coordinates":[30.6545,-0.6072,1420],"type":"Point"}`, "null"),
		`feature 2, column "area": area must be one value`:  respellGeoJSON(`"area":null`, `"area":["a"]`),
		"look swapped":                                            respellGeoJSON("32.5825,0.3476", "0.3476,32.5825"),
		"feature 3 is not an object":                              respellGeoJSON("\n],", ",7],"),
		"feature 2 is cut short":                                  sampleGeoJSON[:len(sampleGeoJSON)-40],
		"the JSON is cut short":                                   sampleGeoJSON[:len(sampleGeoJSON)-1],
		"feature 2 is malformed":                                  respellGeoJSON(`"area":null`, `"area":null,`),
		"feature 1 is not UTF-8":                                  respellGeoJSON("é", "\xe9"),
		"line 1 is not part of the JSON":                          "// exported in March\n" + sampleGeoJSON,
		"before its first bracket":                                "```json\n[" + otherServersSpot + "]\n```",
		"more than one JSON document":                             sampleGeoJSON + "\n" + sampleGeoJSON,
		`must hold a "spots" or "features" list`:                  `{"error":"Too many requests"}`,
		"exceeded max depth":                                      `{"spots":[{"title":` + strings.Repeat("[", 1e6),
		"spot 1 is over 1 MiB":                                    `{"spots":[{"title":"` + strings.Repeat("a", 2<<20) + `"}]}`,
		`spot 2, value "7": id was already given`:                 `{"spots":[` + otherServersSpot + "," + otherServersSpot + "]}",
		`"created_at", value "2027-01-02T03:04:05.678+03:00": cr`: `{"spots":[` + strings.Replace(otherServersSpot, "2026-01", "2027-01", 1) + "]}",
	} {
		t.Run(want, func(t *testing.T) { d.refuses(t, content, options{}, want) })
	}
}

const otherServersSpot = `{"id":7,"title":"Old Taxi Park","description":null,"lat":0.3127,"lng":32.5769,"area":"Central",
	"category":"robbery","severity":3,"time_of_day":"day","incident_date":null,"source_url":"https://news.example/a",
	"created_at":"2026-01-02T03:04:05.678+03:00","last_confirmed_at":"2026-02-03 04:05:06.123456789+00","confirmations":2,
	"denials":9,"status":"unverified","moderator_verified":true,"seeded":false}`

func TestAnotherServersListKeepsItsHistory(t *testing.T) {
	t.Parallel()
	d := newDatabase(t)
	d.add(t, `{"spots":[`+otherServersSpot+`],"next_cursor":null}`, options{})

	r, _, err := d.Spot(t.Context(), 7)
	require.NoError(t, err)
	require.Equal(t, 0.5, r.Support, "verified, and disputed")
	r.Standing, r.VerifiedAt, r.StaleAt = spot.Standing{}, nil, nil
	tally := spot.Tally{Confirmations: 2, Denials: 9}
	require.Equal(t, spot.Record{
		Spot: spot.Spot{
			ID: 7,
			Report: spot.Report{
				Title: "Old Taxi Park", Lat: 0.3127, Lng: 32.5769, Area: "Central", Category: "robbery", Severity: 3,
				TimeOfDay: spot.Day, SourceURL: new("https://news.example/a"),
			},
			CreatedAt:       time.Date(2026, 1, 2, 0, 4, 5, 678e6, time.UTC),
			LastConfirmedAt: new(time.Date(2026, 2, 3, 4, 5, 6, 123456e3, time.UTC)),
			Tally:           tally, Status: spot.Disputed, ModeratorVerified: true,
		},
		Moderation: spot.Approved, ImportSource: new("unnamed"), Version: 1, BaseTally: tally, DisputeOpen: true,
	}, r)
}
