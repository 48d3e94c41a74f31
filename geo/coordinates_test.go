package geo_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"spotwatch/geo"
)

func TestParseCoordinates(t *testing.T) {
	for want, texts := range map[geo.Point][]string{
		{Lat: 0.3476, Lng: 32.5825}: {
			"0.3476,32.5825", " (0.3476 32.5825) ", "[0.3476, 32.5825]", "0.3476\t32.5825", "+.3476 , +32.5825",
			"0,3476;32,5825", "0,3476,32,5825", "0,3476 32,5825", "0,3476, 32,5825", "０．３４７６，３２．５８２５", "0.3476 32.5825 1190.5 4.9",
			"0.3476N 32.5825E", "n 0.3476, e 32.5825", "32.5825° E, 0.3476° N",
			`0°20'51.4"N 32°34'57.0"E`, `0°20'51.4"N32°34'57.0"E`, "0° 20′ 51.4″ N, 32° 34′ 57″ E", "0º20’51,4”N 32˚34’57”E",
			`0°20'51.4'' 32°34'57''`, "N0°20.856' E32°34.950'", "0 20 51.4 N 32 34 57 E",
			"lat: 0.3476, lng: 32.5825", "Longitude=32.5825 Latitude=0.3476",
			"geo:0.3476,32.5825", "GEO:0.3476,32.5825,1190;crs=wgs84;u=35", "geo:0.3476,32.5825?z=17", "geo:0,0?q=0.3476,32.5825(Home)",
			"geo:0.3476,32.5825?q=Kalerwe+Market", "https://www.google.com/maps/place/0%C2%B020'51.4%22N+32%C2%B034'57.0%22E/",
			"https://www.google.com/maps/dir//0.3476,32.5825", "https://www.google.com/maps/dir/0.31,32.51/0.3476,+32.5825/@0.33,32.55,13z",
			"https://www.google.com/maps/@0.3476,32.5825,17z",
			"https://www.google.com/maps/place/Kalerwe+Market/@0.35,32.57,15z/data=!4m6!3m5!1s0x177d:0x1!8m2!3d0.3476!4d32.5825!16s%2Fg",
			"https://www.google.com/maps/search/?api=1&query=0.3476%2C32.5825", "https://www.google.com/maps/search/0.3476,+32.5825?entry=tts",
			"I am here: https://maps.google.com/?q=0.3476,32.5825", "maps.google.com/maps?q=loc:0.3476,32.5825",
			"https://www.openstreetmap.org/#map=17/0.3476/32.5825", "https://www.openstreetmap.org/?mlat=0.3476&mlon=32.5825#map=12/0.3/32.5",
			"https://maps.apple.com/?ll=0.3476,32.5825&q=Dropped%20Pin", "https://www.bing.com/maps?cp=0.3476~32.5825&lvl=16",
			"https://waze.com/ul?ll=0.3476%2C32.5825", "https://osmand.net/map?pin=0.3476,32.5825#9/0.3/32.5",
			"https://yandex.com/maps/?ll=32.5825%2C0.3476&z=12",
		},
		{Lat: -0.6072, Lng: -30.6545}: {
			"−0.6072;−30.6545", "0.6072° S, 30.6545° W", `-0°36'25.9" -30°39'16.2"`, "S 0 36.432 W 30 39.27", "geo:-0.6072,-30.6545",
		},
		{Lat: 0, Lng: 32.04}: {"0,32.04", "0 32.04", "0, 32,04"},
	} {
		for _, text := range texts {
			got, ok := geo.ParseCoordinates(text)
			if assert.True(t, ok, text) {
				assert.Less(t, geo.Distance(want, got), 2.0, "%s is %v", text, got)
			}
		}
	}
}

func TestWhatIsNotCoordinates(t *testing.T) {
	for _, text := range []string{
		"", "kalerwe", "plot 12 14", "0.3476", "0,32", "12/05", "12:30 14:00", "NaN, Inf", "0x1p2 0x1p3",
		"0.3476 N 32.5825 S", "-0.3476 S 32.5825 E", `0°61'0"N 32°34'57"E`, `0.5°20'N 32°34'E`, "0,5 32 E", "1 2 3",
		"geo:0,0?q=Kalerwe", "https://www.google.com/maps/dir/0.31,32.51/Kalerwe", "https://www.google.com/maps/place/Kalerwe",
		"geo:0.3476,32.5825;crs=moon-2011", "https://maps.app.goo.gl/abc123", "https://example.org/2026/12/31",
	} {
		_, ok := geo.ParseCoordinates(text)
		assert.False(t, ok, text)
	}
}

func TestAnAngleKnowsItsAxis(t *testing.T) {
	lat, ok := geo.ParseLatitude("0,6072° s")
	assert.True(t, ok)
	assert.Equal(t, -0.6072, lat)
	_, ok = geo.ParseLongitude("0,6072° s")
	assert.False(t, ok)
}
