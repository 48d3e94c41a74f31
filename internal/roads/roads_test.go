package roads_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db"
	"spotwatch/db/dbtest"
	"spotwatch/geo"
	"spotwatch/internal/apitest"
	"spotwatch/internal/graph"
	"spotwatch/internal/roads"
	"spotwatch/internal/spot"
	"spotwatch/osm"
	"spotwatch/osm/osmtest"
	"spotwatch/osm/pbf"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

var (
	middle    = geo.Point{Lat: 0.32, Lng: 32.58}
	routePath = "/api/route?from=0.32,32.576&to=0.32,32.584"
)

// village writes an extract with one road, through a village at p.
func village(name string, p geo.Point) func(io.Writer) error {
	return func(out io.Writer) error {
		w := pbf.NewWriter(out)
		w.Node(&pbf.Node{ID: 1, Position: pbf.At(p.Offset(0, -500))})
		w.Node(&pbf.Node{ID: 2, Position: pbf.At(p), Tags: pbf.Tags{{Key: "place", Value: "village"}, {Key: "name", Value: name}}})
		w.Node(&pbf.Node{ID: 3, Position: pbf.At(p.Offset(0, 500))})
		w.Way(&pbf.Way{ID: 1, Nodes: []int64{1, 2, 3}, Tags: pbf.Tags{{Key: "highway", Value: "primary"}, {Key: "name", Value: name + " Road"}}})
		return w.Close()
	}
}

func bytesOf(t *testing.T, write func(io.Writer) error) []byte {
	var file bytes.Buffer
	require.NoError(t, write(&file))
	return file.Bytes()
}

func openStore(t *testing.T, url string) *db.Store {
	store, err := db.Open(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(store.Close)
	return store
}

func load(ctx context.Context, store *db.Store, extract []byte) error {
	_, err := roads.Load(ctx, store, bytes.NewReader(extract), roads.Options{Region: spot.Uganda()})
	return err
}

func storedArea(t *testing.T, store *db.Store) string {
	network, err := roads.Open(t.Context(), store)
	require.NoError(t, err)
	_, area := network.At(middle)
	return area
}

func search(c apitest.Client, text string) apitest.Reply {
	return c.Get("/api/search?q=" + url.QueryEscape(text)).Expect(http.StatusOK)
}

func TestBuiltInPlaces(t *testing.T) {
	server := apitest.Start(t, "RATE_LIMITS=geocode=1/day")
	server.Seed(spot.Spot{Report: spot.Report{Title: "Dark corner", Lat: middle.Lat, Lng: middle.Lng}})
	visitor := server.Visitor()
	assert.JSONEq(t, `{"road": null, "area": null}`, string(visitor.Get("/api/place?at=0.32,32.58").Expect(http.StatusOK).Body))
	assert.Contains(t, search(visitor, "kalerwe").Text("error"), "spotwatch roads load")
	assert.Contains(t, server.App.Notes[0], "spotwatch roads load")

	server.LoadRoads(village("Bo", middle))
	assert.Equal(t, "Bo", search(visitor, "bo").Text("places.0.name"))

	server.LoadRoads(village("Kalerwe", middle))
	for _, text := range []string{"kal", "kalerw", "kalrewe", "near kalerwe"} {
		reply := search(visitor, text)
		assert.Equal(t, "Kalerwe", reply.Text("places.0.name"), text)
		assert.Equal(t, "Dark corner", reply.Text("places.0.nearby.0.title"))
		assert.Equal(t, osm.Attribution, reply.Text("attribution"))
	}
	assert.Equal(t, "Kalerwe", search(visitor, "kalerwe rd").Text("places.0.detail"))
	assert.JSONEq(t, `{"spots": [], "places": []}`, string(search(visitor, "zebra").Body))
	region := visitor.Get("/api/region")
	assert.Equal(t, []any{true, true}, []any{region.Value("places_as_you_type"), region.Value("places_built_in")})

	onRoad, inField := visitor.Get("/api/place?at=0.3201,32.581"), visitor.Get("/api/place?at=0.33,32.58")
	assert.Equal(t, []any{"Kalerwe Road", "Kalerwe", osm.Attribution}, []any{onRoad.Value("road"), onRoad.Value("area"), onRoad.Value("attribution")})
	assert.Equal(t, []any{nil, "Kalerwe"}, []any{inField.Value("road"), inField.Value("area")})
	assert.Equal(t, "60;w=60", onRoad.Header.Get("RateLimit-Policy"))
	for _, p := range []string{"90,180", "-90,-180", "0,0"} {
		assert.Nil(t, visitor.Get("/api/place?at="+p).Expect(http.StatusOK).Value("area"))
	}
	for path, name := range map[string]string{"/api/place": "at", "/api/place?at=NaN,1": "at", "/api/search?q=kalerwe&near=here": "near"} {
		assert.Contains(t, visitor.Get(path).Expect(http.StatusBadRequest).Text("error"), name)
	}
	assert.NotContains(t, fmt.Sprint(server.Replica().App.Notes), "roads load")
}

func TestThePanelNamesTheCommandUntilRoadsAreLoaded(t *testing.T) {
	server := apitest.Start(t, "ADMIN_EMAIL=admin@example.org", "ADMIN_PASSWORD=a long enough password")
	token := server.Visitor().Post("/api/auth/login", apitest.JSON{"email": "admin@example.org", "password": "a long enough password"}).Text("token")
	admin := server.Visitor().With("Authorization", "Bearer "+token)
	assert.Contains(t, admin.Get("/api/admin/overview").Text("warnings.0"), "spotwatch roads load")
	server.LoadRoads(village("Kalerwe", middle))
	assert.Empty(t, admin.Get("/api/admin/overview").List("warnings"))
}

func TestAnOwnGeocoderComesBeforeTheBuiltInPlaces(t *testing.T) {
	geocoder := osmtest.New(t, osmtest.Nominatim(osmtest.Place{Name: "From the geocoder", Point: middle}))
	server := apitest.Start(t, "NOMINATIM_URL="+geocoder.URL)
	server.LoadRoads(village("Kalerwe", middle))
	assert.Equal(t, "From the geocoder", search(server.Visitor(), "kalerwe").Text("places.0.name"))
	assert.Equal(t, "Kalerwe", server.Visitor().Get("/api/place?at=0.32,32.58").Text("area"))
}

func TestReplicasSwitchWithNoFailedRequest(t *testing.T) {
	first := apitest.Start(t, "RATE_LIMITS=place=off,place-net=off,route=off,route-net=off,search=off,search-net=off")
	first.LoadRoads(village("Kalerwe", middle))
	second, store := first.Replica(), openStore(t, first.DatabaseURL)
	require.NoError(t, load(t.Context(), store, bytesOf(t, village("Kalungu", middle))))

	untilNamed := func(server *apitest.Server, name any, each func(apitest.Client)) {
		for visitor, tries := server.Visitor(), 0; visitor.Get("/api/place?at=0.32,32.58").Expect(http.StatusOK).Value("area") != name; tries++ {
			require.Less(t, tries, 3000, "the replica never switched")
			each(visitor)
			time.Sleep(10 * time.Millisecond)
		}
	}
	for _, server := range []*apitest.Server{second, first} {
		untilNamed(server, "Kalungu", func(visitor apitest.Client) {
			visitor.Get(routePath).Expect(http.StatusOK)
			assert.NotEmpty(t, search(visitor, "kal").List("places"))
		})
		assert.Equal(t, "Kalungu", search(server.Visitor(), "kal").Text("places.0.name"))
		assert.Contains(t, string(server.Visitor().Get(routePath+"&steps=1").Body), "Kalungu Road")
	}

	for _, wereLoaded := range []bool{true, false} {
		dropped, err := store.DropRoads(t.Context())
		require.NoError(t, err)
		assert.Equal(t, wereLoaded, dropped)
	}
	untilNamed(second, nil, func(apitest.Client) {})
	second.Visitor().Get(routePath).Expect(http.StatusServiceUnavailable)
	assert.Empty(t, search(second.Visitor(), "kal").List("places"))
}

func TestABadExtractChangesNothing(t *testing.T) {
	store, good := openStore(t, dbtest.New(t)), bytesOf(t, village("Kalerwe", middle))
	require.NoError(t, load(t.Context(), store, good))
	for complaint, extract := range map[string][]byte{
		"cut short":                   good[:len(good)-10],
		"not an OpenStreetMap":        []byte("<html>Not found</html>"),
		"in the .osm.pbf format":      nil,
		"outside Uganda (29.50,-1.60": bytesOf(t, village("Vaduz", geo.Point{Lat: 47.14, Lng: 9.52})),
		"other things than roads":     bytesOf(t, func(w io.Writer) error { return pbf.NewWriter(w).Close() }),
	} {
		assert.ErrorContains(t, load(t.Context(), store, extract), complaint)
		assert.Equal(t, "Kalerwe", storedArea(t, store))
	}
}

func TestALoadThatDiesWhileSavingLeavesTheLastRoads(t *testing.T) {
	url := dbtest.New(t)
	store := openStore(t, url)
	require.NoError(t, load(t.Context(), store, bytesOf(t, village("Kalerwe", middle))))

	err := store.ReplaceRoads(t.Context(), db.RoadsInfo{}, func(w io.Writer) error {
		_, err := w.Write(make([]byte, 3<<20))
		require.NoError(t, err)
		assert.Equal(t, "Kalerwe", storedArea(t, store), "a replica that starts meanwhile")
		_, err = dbtest.Connect(t, url).Exec(t.Context(), `
			SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction'`)
		return err
	})
	require.Error(t, err)
	assert.Equal(t, "Kalerwe", storedArea(t, store))
}

func TestLoadsAtOnceLeaveOneSetOfRoads(t *testing.T) {
	store, names := openStore(t, dbtest.New(t)), []string{"Bwaise", "Katwe", "Ntinda", "Mengo"}
	var loads sync.WaitGroup
	for _, name := range names {
		extract := bytesOf(t, village(name, middle))
		loads.Go(func() { assert.NoError(t, load(t.Context(), store, extract)) })
	}
	loads.Wait()
	assert.Contains(t, names, storedArea(t, store))
	_, err := store.DropRoads(t.Context())
	require.NoError(t, err)
	assert.Empty(t, storedArea(t, store))
}

func TestRoadsLargerThanAChunkAreReadWhole(t *testing.T) {
	store, content := openStore(t, dbtest.New(t)), slices.Repeat([]byte("0123456"), 400_000)
	require.NoError(t, store.ReplaceRoads(t.Context(), db.RoadsInfo{}, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	}))
	info, err := store.RoadsInfo(t.Context())
	require.NoError(t, err)
	read := func(r io.Reader) error {
		got, err := io.ReadAll(r)
		assert.True(t, len(got) == 0 || bytes.Equal(content, got))
		return err
	}
	require.NoError(t, store.ReadRoads(t.Context(), info.ID, read))
	_, err = store.DropRoads(t.Context())
	require.NoError(t, err)
	assert.ErrorIs(t, store.ReadRoads(t.Context(), info.ID, read), db.ErrRoadsReplaced)
}

func TestUnreadableRoadsStopNoServer(t *testing.T) {
	running := apitest.Start(t)
	running.LoadRoads(village("Kalerwe", middle))
	store := openStore(t, running.DatabaseURL)
	require.NoError(t, store.ReplaceRoads(t.Context(), db.RoadsInfo{}, func(w io.Writer) error {
		_, err := io.WriteString(w, "from another version")
		return err
	}))
	_, err := roads.Open(t.Context(), store)
	require.ErrorIs(t, err, graph.ErrFormat)

	_ = running.App.RefreshRoads(t.Context()) // its own poll may have met the error first
	running.Visitor().Get(routePath).Expect(http.StatusOK)
	assert.Contains(t, running.Replica().Logs(), "run `spotwatch roads load` again")
}
