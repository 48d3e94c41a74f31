package handlers_test

import (
	"net/http"
	"testing"

	"github.com/paulmach/orb/encoding/mvt"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/internal/apitest"
	"spotwatch/internal/demo"
	"spotwatch/internal/spot"
)

func TestBothTileFormatsCountEverySpot(t *testing.T) {
	s := apitest.Start(t)
	s.Seed(demo.Spots(3, 500, spot.Uganda(), s.Now())...)
	for _, query := range []string{"", "?category=robbery"} {
		want := len(listed(s.Visitor(), query))

		layers, err := mvt.Unmarshal(s.Visitor().Get("/api/tiles/0/0/0.mvt" + query).Expect(http.StatusOK).Body)
		require.NoError(t, err)
		require.Len(t, layers, 1)
		assert.Equal(t, "spots", layers[0].Name)
		require.Len(t, layers[0].Features, 1)
		assert.Equal(t, want, layers[0].Features[0].Properties.MustInt("count"))

		assert.EqualValues(t, want, s.Visitor().Get("/api/tiles/0/0/0.geojson"+query).Int("features.0.properties.count"))
	}
	assert.Empty(t, s.Visitor().Get("/api/tiles/5/0/0.geojson").Expect(http.StatusOK).List("features"))
}

func TestBadTilesNameTheirFault(t *testing.T) {
	s := apitest.Start(t)
	for path, name := range map[string]string{"23/0/0.mvt": "z", "99/0/0.mvt": "z", "1/2/0.mvt": "x", "1/0/-1.geojson": "y", "1/0/0.png": "y", "a/0/0.mvt": "z"} {
		assert.Equal(t, []string{name}, faultyFields(s.Visitor().Get("/api/tiles/"+path)), path)
	}
}

func TestTileJSONLinksToThePublicURL(t *testing.T) {
	s := apitest.Start(t, "PUBLIC_URL=https://map.example.org")
	reply := s.Visitor().Get("/api/tiles.json").Expect(http.StatusOK)
	assert.Equal(t, "https://map.example.org/api/tiles/{z}/{x}/{y}.mvt", reply.Text("tiles.0"))
	assert.Equal(t, "spots", reply.Text("vector_layers.0.id"))
}

func TestAFilteredTileOfManySpotsSpendsMore(t *testing.T) {
	t.Parallel()
	// A server loads this many far sooner than it could follow them through the change log.
	url := dbtest.New(t)
	_, err := dbtest.Connect(t, url).Exec(t.Context(), `
		INSERT INTO spots (title, lat, lng, category, severity, weigh_again) SELECT 'Spot', 0.3, 32.5, 'other', 1, false FROM generate_series(1, 30000);
		TRUNCATE change_outbox`)
	require.NoError(t, err)
	s := apitest.Start(t, "DATABASE_URL="+url)
	for query, left := range map[string]int{"": 1199, "?active=1": 1199, "?when=night": 1198} {
		assert.Equal(t, left, headerInt(t, s.Visitor().Get("/api/tiles/0/0/0.mvt"+query), "RateLimit-Remaining"), query)
	}
}
