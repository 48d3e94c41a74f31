package place_test

import (
	"net/http"
	"net/url"
	"testing"

	"spotwatch/db/dbtest"
	"spotwatch/geo"
	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
	"spotwatch/osm/osmtest"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

var (
	kalerwe       = geo.Point{Lat: 0.351, Lng: 32.572}
	market        = osmtest.Place{Name: "Kalerwe Market", Point: kalerwe}
	findingMarket = osmtest.Nominatim(market)
)

type found struct {
	Spots []struct {
		spot.Summary
		Score float64
	}
	Places []struct {
		Name, Detail string
		geo.Point
		Nearby []struct {
			ID     int64
			Meters float64 `json:"distance_m"`
		}
	}
	Error, Attribution string
	RetryAfter         int `json:"retry_after"`
}

func (f found) names() []string {
	names := []string{}
	for _, p := range f.Places {
		names = append(names, p.Name)
	}
	return names
}

func searchPath(text string) string { return "/api/search?q=" + url.QueryEscape(text) }

func search(c apitest.Client, text string) (f found) {
	c.Get(searchPath(text)).Expect(http.StatusOK).Decode(&f)
	return f
}

func spotAt(p geo.Point, title string) spot.Spot {
	return spot.Spot{Report: spot.Report{Title: title, Lat: p.Lat, Lng: p.Lng}}
}

// start runs a server with one spot, which any search for "kalerwe" finds, and a stand-in Nominatim.
func start(t *testing.T, answer http.HandlerFunc, settings ...string) (*apitest.Server, *osmtest.Server) {
	t.Helper()
	geocoder := osmtest.New(t, answer)
	server := apitest.Start(t, append(settings, "NOMINATIM_URL="+geocoder.URL)...)
	server.Seed(spotAt(kalerwe, "Kalerwe roundabout"))
	return server, geocoder
}
