package place_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/geo"
	"spotwatch/internal/apitest"
	"spotwatch/internal/spot"
	"spotwatch/osm"
	"spotwatch/osm/osmtest"
)

func TestSearchFindsSpots(t *testing.T) {
	server := apitest.Start(t)
	inArea, described := spotAt(kalerwe, "Dark footbridge"), spotAt(kalerwe, "Unlit shortcut")
	inArea.Area, described.Description = "Nansana", "Men wait behind the brickworks."
	server.Seed(inArea, described, spotAt(kalerwe, "Kalerwe"), spotAt(kalerwe, "Old Taxi Park"), spotAt(kalerwe, "New Taxi Park"),
		spotAt(kalerwe, "100% dark lane"), spotAt(kalerwe, "1000 steps"), spotAt(kalerwe, "Gate a_b"), spotAt(kalerwe, "Gate axb"))
	visitor := server.Visitor()

	for text, first := range map[string]string{
		"kalerw": "Kalerwe", "  KALERWE  ": "Kalerwe", "ka": "Kalerwe", "nansna": "Dark footbridge", "old taxi": "Old Taxi Park",
		"brickworks": "Unlit shortcut", "100%": "100% dark lane", "a_b": "Gate a_b",
		"kalerwe" + strings.Repeat(" ", 93) + "past the hundredth character": "Kalerwe",
	} {
		spots := search(visitor, text).Spots
		if assert.NotEmpty(t, spots, text) {
			assert.Equal(t, first, spots[0].Title, text)
		}
	}
	for _, text := range []string{"", "k", " k ", "%%", "__", "zzzzzz", "\x00", "\x00\x00\x00", "\xff\xfe\xfd"} {
		assert.Empty(t, search(visitor, text).Spots, "%q", text)
	}
	assert.JSONEq(t, `{"spots": [], "places": []}`, string(visitor.Get("/api/search").Expect(http.StatusOK).Body))
	assert.Equal(t, "100% dark lane", visitor.Get("/api/search?places=0&q=100%").Text("spots.0.title"), "with the % unescaped")
}

func TestSearchKnowsTheOperatorsCategories(t *testing.T) {
	server := apitest.Start(t, "ADMIN_EMAIL=admin@example.org", "ADMIN_PASSWORD=a long enough password")
	killing, mob := spotAt(kalerwe, "Quarry edge"), spotAt(kalerwe, "Clock tower")
	killing.Category, mob.Category = "murder", "mob_action"
	server.Seed(killing, mob)
	finds := func(on *apitest.Server, text string) (titles []string) {
		for _, s := range search(on.Visitor(), text).Spots {
			titles = append(titles, s.Title)
		}
		return titles
	}
	assert.Equal(t, []string{"Quarry edge"}, finds(server, "murder"))
	assert.Equal(t, []string{"Clock tower"}, finds(server, "mob action"))
	assert.Empty(t, finds(server, "obutemu"))

	token := server.Visitor().Post("/api/auth/login", apitest.JSON{"email": "admin@example.org", "password": "a long enough password"}).Text("token")
	server.Visitor().With("Authorization", "Bearer "+token).Do(http.MethodPut, "/api/admin/categories", apitest.JSON{"categories": []apitest.JSON{
		{"id": "murder", "label": apitest.JSON{"en": "Murder", "lg": "Obutemu"}}, {"id": "mob_action", "label": apitest.JSON{"en": "Mob"}},
	}}).Expect(http.StatusOK)
	server.CatchUp()
	for _, replica := range []*apitest.Server{server, server.Replica()} {
		assert.Equal(t, []string{"Quarry edge"}, finds(replica, "obutemu"))
	}
}

func TestAFadedSpotIsNotNearAPlace(t *testing.T) {
	server := apitest.Start(t)
	server.Seed(spotAt(kalerwe, "Dark corner"))
	assert.Len(t, search(server.Visitor(), "0.351, 32.572").Places[0].Nearby, 1)
	server.Advance(10 * 365 * day)
	assert.Empty(t, search(server.Visitor(), "0.351, 32.572").Places[0].Nearby)
}

func TestSearchGivesTheEightGravestOfEqualMatches(t *testing.T) {
	server := apitest.Start(t)
	spots := slices.Repeat([]spot.Spot{spotAt(kalerwe, "Kalerwe")}, 10)
	for i := range spots {
		spots[i].Severity = 1 + i%5
	}
	server.Seed(spots...)
	var severities []int
	for _, s := range search(server.Visitor(), "kalerwe").Spots {
		severities = append(severities, s.Severity)
	}
	assert.Equal(t, []int{5, 5, 4, 4, 3, 3, 2, 2}, severities)
}

func TestPlacesComeWithTheSpotsAroundThem(t *testing.T) {
	places := []osmtest.Place{
		{Name: "Kalerwe Farm", Point: kalerwe.Offset(50_000, 0)},
		market,
		{Name: "KALERWE MARKET", Point: kalerwe.Offset(0, 2900)},
		{Name: "Kalerwe Market", Point: kalerwe.Offset(0, -9000)},
		{Name: "Kalerwe Abroad", Point: geo.Point{Lat: 48, Lng: 2}},
	}
	for setting, answer := range map[string]http.HandlerFunc{"NOMINATIM_URL": osmtest.Nominatim(places...), "PHOTON_URL": osmtest.Photon(places...)} {
		t.Run(setting, func(t *testing.T) {
			server := apitest.Start(t, setting+"="+osmtest.New(t, answer).URL+"/behind/a/prefix/")
			var spots []spot.Spot
			for _, meters := range []float64{600, 500, 400, 300, 200, 100, 10, 50_000 - 2010} {
				spots = append(spots, spotAt(kalerwe.Offset(meters, 0), "Dark corner"))
			}
			spots[6].Denials = 5
			ids := server.Seed(spots...)

			reply := search(server.Visitor(), "kalerwe")
			require.Equal(t, []string{"Kalerwe Market", "Kalerwe Farm", "Kalerwe Market"}, reply.names())
			first := reply.Places[0]
			assert.Equal(t, kalerwe, first.Point)
			assert.Equal(t, osmtest.Detail, first.Detail)
			require.Len(t, first.Nearby, 5)
			for i, near := range first.Nearby {
				assert.Equal(t, ids[5-i], near.ID)
				assert.EqualValues(t, 100*(i+1), near.Meters)
			}
			assert.Empty(t, reply.Places[1].Nearby)
			assert.Empty(t, reply.Error)
			assert.Equal(t, osm.Attribution, reply.Attribution)
		})
	}
}

func TestTheGeocoderIsToldOnlyTheTextAndTheRegion(t *testing.T) {
	server, geocoder := start(t, findingMarket, "OSM_CONTACT=maps@example.org", "VALHALLA_URL="+osmtest.New(t, http.NotFound).URL)
	visitor := server.Visitor().With("User-Agent", "A phone").With("Accept-Language", "lg").With("Cookie", "a=b")
	search(visitor, " Kalerwe\x00\n &limit=1#"+strings.Repeat("é", 100))

	require.Len(t, geocoder.Calls(), 1)
	call := geocoder.Calls()[0]
	assert.EqualValues(t, map[string][]string{
		"q": {"Kalerwe &limit=1#" + strings.Repeat("é", 81)}, "format": {"jsonv2"}, "limit": {"8"},
		"countrycodes": {"ug"}, "viewbox": {"29.5,-1.6,35.1,4.3"}, "bounded": {"1"},
	}, call.URL.Query())
	assert.Equal(t, http.Header{
		"User-Agent": {"Spotwatch/1 (community danger map; maps@example.org)"}, "X-Client-Id": {"spotwatch"},
		"Accept": {"application/json"}, "Accept-Encoding": {"gzip"},
	}, call.Header)
}

func TestSearchesThatNeedNoGeocoder(t *testing.T) {
	server, geocoder := start(t, findingMarket)
	visitor := server.Visitor()

	for _, path := range []string{"/api/search?q=kalerwe&places=0", "/api/search?q=ka"} {
		reply := visitor.Get(path).Expect(http.StatusOK)
		assert.Len(t, reply.List("spots"), 1, path)
		assert.Empty(t, reply.List("places"), path)
		assert.Nil(t, reply.Value("error"), path)
	}
	for text, want := range map[string]geo.Point{
		"0.3476, 32.5825":        {Lat: 0.3476, Lng: 32.5825},
		"(0.3476 32.5825)":       {Lat: 0.3476, Lng: 32.5825},
		"0,32.04":                {Lat: 0, Lng: 32.04},
		"−0.6072;30.6545":        {Lat: -0.6072, Lng: 30.6545},
		"0.6072° S, 30.6545° E":  {Lat: -0.6072, Lng: 30.6545},
		"0.0000001 ,  32.582501": {Lat: 1e-7, Lng: 32.582501},
		`0°30'0"N 32°34'30.0"E`:  {Lat: 0.5, Lng: 32.575},
		"geo:0.3476,32.5825":     {Lat: 0.3476, Lng: 32.5825},
		"https://www.google.com/maps/place/" + strings.Repeat("Long+Name+", 20) + "/@0.3,32.5,15z/data=!3d0.3476!4d32.5825": {Lat: 0.3476, Lng: 32.5825},
	} {
		reply := search(visitor, text)
		require.Len(t, reply.Places, 1, text)
		assert.Equal(t, want, reply.Places[0].Point, text)
		assert.Empty(t, reply.Attribution, text)
	}
	typed := search(visitor, "0.3476,32.5825").Places[0]
	assert.Equal(t, "0.3476, 32.5825", typed.Name)
	assert.Len(t, typed.Nearby, 1)

	swapped := search(visitor, "32.5825, 0.3476")
	assert.Empty(t, swapped.Places)
	assert.Contains(t, swapped.Error, "swapped")
	assert.Empty(t, geocoder.Calls())
}

func TestSearchWithNoGeocoder(t *testing.T) {
	server := apitest.Start(t)
	server.Seed(spotAt(kalerwe, "Kalerwe"))
	reply := search(server.Visitor(), "kalerwe")
	assert.Len(t, reply.Spots, 1)
	assert.Empty(t, reply.Places)
	assert.Contains(t, reply.Error, "NOMINATIM_URL")
	assert.Equal(t, false, server.Visitor().Get("/api/region").Value("places_as_you_type"))
	assert.Len(t, search(server.Visitor(), "0.3476, 32.5825").Places, 1)
}

func TestOverTheGeocodeLimitTheSpotsStillCome(t *testing.T) {
	server, geocoder := start(t, findingMarket, "RATE_LIMITS=geocode=2/day")
	visitor := server.Visitor()
	for _, text := range []string{"kalerwe", "kalerwe", "0.3476, 32.5825", "kalerw"} {
		search(visitor, text)
	}

	refused := visitor.Get(searchPath("kaler")).Expect(http.StatusTooManyRequests)
	assert.Equal(t, "Kalerwe roundabout", refused.Text("spots.0.title"))
	assert.Empty(t, refused.List("places"))
	assert.Contains(t, refused.Text("error"), "places")
	assert.Equal(t, "2;w=86400", refused.Header.Get("RateLimit-Policy"))
	assert.Equal(t, "0", refused.Header.Get("RateLimit-Remaining"))
	assert.Equal(t, refused.Header.Get("RateLimit-Reset"), refused.Header.Get("Retry-After"))

	problem := visitor.With("Accept", "application/problem+json").Get(searchPath("kaler")).Expect(http.StatusTooManyRequests)
	assert.Equal(t, "RATE_LIMIT_EXCEEDED", problem.Text("code"))
	assert.Len(t, problem.List("spots"), 1)

	assert.Len(t, search(visitor, "kalerwe").Places, 1, "the cache is still free")
	assert.Len(t, geocoder.Calls(), 2)
	assert.Len(t, search(server.Visitor(), "kaler").Places, 1, "and so are other visitors")
}
