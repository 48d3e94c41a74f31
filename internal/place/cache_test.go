package place_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db"
	"spotwatch/db/dbtest"
	"spotwatch/internal/apitest"
	"spotwatch/osm/osmtest"
)

const day = 24 * time.Hour

func TestLookupsAreCachedForThirtyDays(t *testing.T) {
	for name, places := range map[string][]osmtest.Place{"found": {market}, "not found": nil} {
		t.Run(name, func(t *testing.T) {
			server, geocoder := start(t, osmtest.Nominatim(places...))
			search(server.Visitor(), "Café Kalerwe")
			server.Advance(30*day - 2*time.Hour)
			again := search(server.Replica().Visitor(), " CAFE\u0301  kalerwe")
			assert.Len(t, again.Places, len(places))
			assert.Empty(t, again.Error)
			assert.Len(t, geocoder.Calls(), 1)

			server.Advance(2 * time.Hour)
			geocoder.Answer(osmtest.Nominatim(osmtest.Place{Name: "Renamed", Point: kalerwe}))
			for range 2 {
				assert.Equal(t, []string{"Renamed"}, search(server.Visitor(), "Café Kalerwe").names())
			}
			assert.Len(t, geocoder.Calls(), 2)
		})
	}
}

func TestACachedPlaceHasTodaysSpots(t *testing.T) {
	server, geocoder := start(t, findingMarket)
	assert.Len(t, search(server.Visitor(), "kalerwe").Places[0].Nearby, 1)
	server.Seed(spotAt(kalerwe, "Behind the stalls"))
	assert.Len(t, search(server.Visitor(), "kalerwe").Places[0].Nearby, 2)
	assert.Len(t, geocoder.Calls(), 1)
}

func TestAnExpiredLookupServesWhileTheGeocoderIsDown(t *testing.T) {
	server, geocoder := start(t, findingMarket)
	search(server.Visitor(), "kalerwe")
	server.Advance(60 * day)
	geocoder.Answer(osmtest.Reply(http.StatusServiceUnavailable, "Query took too long"))
	for range 2 { // the call fails, and then none is made
		reply := search(server.Visitor(), "kalerwe")
		assert.Equal(t, []string{market.Name}, reply.names())
		assert.Empty(t, reply.Error)
	}
	assert.Len(t, geocoder.Calls(), 2)
}

func TestAnotherGeocoderStartsAfresh(t *testing.T) {
	server, _ := start(t, osmtest.Nominatim())
	assert.Empty(t, search(server.Visitor(), "kalerwe").Places)
	switched := server.Replica("NOMINATIM_URL=" + osmtest.New(t, findingMarket).URL)
	assert.Len(t, search(switched.Visitor(), "kalerwe").Places, 1)
}

func TestSearchesAreNeitherStoredNorLogged(t *testing.T) {
	server, geocoder := start(t, osmtest.Nominatim(osmtest.Place{Name: "Mulago Clinic", Point: kalerwe}), "LOG_LEVEL=debug", "GEOCODER_RATE=100/sec")
	require.Len(t, search(server.Visitor(), "Mulago Clinic").Places, 1)
	geocoder.Answer(osmtest.Reply(http.StatusBadRequest, `{"error": "cannot find Mulago Hospital"}`))
	require.NotEmpty(t, search(server.Visitor(), "Mulago Hospital").Error)

	var tables string
	require.NoError(t, server.SQL().QueryRow(t.Context(), `
		SELECT schema_to_xml('public', true, false, '')::text || encode(key || sealed, 'escape') FROM place_cache`).Scan(&tables))
	kept := server.Logs() + tables
	require.Contains(t, kept, "/api/search")
	require.Contains(t, kept, "Kalerwe roundabout")
	assert.NotContains(t, kept, "ulago")
}

func TestTheCacheIsBounded(t *testing.T) {
	server, geocoder := start(t, findingMarket)
	search(server.Visitor(), "the oldest")
	search(server.Visitor(), "the next")
	_, err := server.SQL().Exec(t.Context(), `SELECT setval(pg_get_serial_sequence('place_cache', 'position'), 100000)`)
	require.NoError(t, err)

	search(server.Visitor(), "one too many")
	search(server.Visitor(), "the next")
	assert.Len(t, geocoder.Calls(), 3)
	search(server.Visitor(), "the oldest")
	assert.Len(t, geocoder.Calls(), 4)
}

func TestTheCacheIsPurged(t *testing.T) {
	url := dbtest.New(t)
	store, err := db.Open(t.Context(), url)
	require.NoError(t, err)
	defer store.Close()
	conn, now := dbtest.Connect(t, url), time.Now()
	for key, age := range map[string]time.Duration{"old": 91 * day, "expired": 89 * day} {
		require.NoError(t, store.SaveLookup(t.Context(), []byte(key), []byte("sealed"), now.Add(-age)))
	}
	_, err = conn.Exec(t.Context(), `INSERT INTO turns VALUES ('over', now() - interval '1 hour'), ('paused', now() + interval '1 hour')`)
	require.NoError(t, err)

	require.NoError(t, store.PurgePlaces(t.Context(), now))
	var left []string
	require.NoError(t, conn.QueryRow(t.Context(), `
		SELECT array(SELECT convert_from(key, 'UTF8') FROM place_cache) || array(SELECT name FROM turns)`).Scan(&left))
	assert.Equal(t, []string{"expired", "paused"}, left)
}

func TestSearchWhilePostgresIsDown(t *testing.T) {
	cluster := dbtest.NewCluster(t)
	unpaced, geocoder := start(t, findingMarket, "DATABASE_URL="+cluster.URL)
	paced := unpaced.Replica("GEOCODER_RATE=1/sec")
	cluster.Kill()

	for server, places := range map[*apitest.Server]int{unpaced: 1, paced: 0} {
		reply := search(server.Visitor(), "kalerwe")
		assert.Len(t, reply.Spots, 1)
		assert.Len(t, reply.Places, places)
	}
	assert.Len(t, geocoder.Calls(), 1, "no replica can know that it keeps the pace")
}
