package place_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/internal/apitest"
	"spotwatch/internal/live"
	"spotwatch/internal/place"
	"spotwatch/internal/spot"
	"spotwatch/internal/visitor"
	"spotwatch/osm"
	"spotwatch/osm/osmtest"
)

// crowd has 50 visitors search at once, half on each replica, and returns what each found.
func crowd(replicas [2]*apitest.Server, text func(i int) string) []found {
	replies := make([]apitest.Reply, 50)
	var visitors sync.WaitGroup
	for i := range replies {
		visitors.Go(func() { replies[i] = replicas[i%2].Visitor().Get(searchPath(text(i))) })
	}
	visitors.Wait()
	results := make([]found, len(replies))
	for i, reply := range replies {
		reply.Expect(http.StatusOK).Decode(&results[i])
	}
	return results
}

func TestFiftyVisitorsOnTwoReplicasKeepOnePace(t *testing.T) {
	server, geocoder := start(t, findingMarket, "GEOCODER_RATE=1/sec")
	replicas := [2]*apitest.Server{server, server.Replica()}

	results := crowd(replicas, func(i int) string { return "kalerwe" + strings.Repeat(".", i) })
	served := 0
	for _, result := range results {
		assert.Len(t, result.Spots, 1)
		if served += len(result.Places); len(result.Places) == 0 {
			assert.Contains(t, result.Error, "busy")
		}
	}
	assert.Positive(t, served)

	for i := 0; len(geocoder.Calls()) < 4; i++ {
		require.Less(t, i, 20, "the queue never cleared")
		search(replicas[i%2].Visitor(), fmt.Sprint("a latecomer ", i))
	}
	assert.GreaterOrEqual(t, geocoder.LeastGap(), time.Second)
}

// slowGeocoder takes a minute to find nothing.
type slowGeocoder struct{ strictGeocoder }

func (*slowGeocoder) Search(context.Context, string) ([]osm.Place, error) {
	time.Sleep(time.Minute)
	return nil, nil
}

func TestNobodyInACrowdWaitsThreeSeconds(t *testing.T) {
	place.UseUsualTimeout(t)
	synctest.Test(t, func(t *testing.T) {
		finder := place.NewFinder(&slowGeocoder{}, noCache{}, visitor.NewKeys("salt"), live.New(time.UTC), spot.Uganda(), time.Now)
		started := time.Now()
		for i := range 50 {
			go func() {
				_, err := finder.Find(t.Context(), place.Query{Text: fmt.Sprint("kalerwe ", i), Submitted: true, Charge: func() error { return nil }})
				assert.ErrorIs(t, err, osm.ErrBusy)
				assert.Less(t, time.Since(started), 3*time.Second)
			}()
		}
		time.Sleep(time.Hour) // the calls outlive their callers
	})
}

func TestIdenticalLookupsShareOneCall(t *testing.T) {
	server, geocoder := start(t, func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(300 * time.Millisecond)
		findingMarket(w, r)
	})
	results := crowd([2]*apitest.Server{server, server.Replica()}, func(int) string { return "kalerwe" })
	for _, result := range results {
		assert.Equal(t, []string{market.Name}, result.names())
	}
	assert.Len(t, geocoder.Calls(), 1)
}

func TestASlowAnswerIsKeptForTheRetry(t *testing.T) {
	place.UseUsualTimeout(t)
	release := make(chan struct{})
	server, geocoder := start(t, osmtest.Held(release, findingMarket))
	early := search(server.Visitor(), "kalerwe")
	assert.Len(t, early.Spots, 1)
	assert.Empty(t, early.Places)
	assert.Contains(t, early.Error, "busy")

	close(release)
	assert.Len(t, search(server.Visitor(), "kalerwe").Places, 1)
	assert.Len(t, geocoder.Calls(), 1)
}

func TestABadAnswerCostsOnlyThePlaces(t *testing.T) {
	for setting, good := range map[string]http.HandlerFunc{"NOMINATIM_URL": findingMarket, "PHOTON_URL": osmtest.Photon(market)} {
		t.Run(setting, func(t *testing.T) {
			geocoder := osmtest.New(t, good)
			server := apitest.Start(t, setting+"="+geocoder.URL)
			server.Seed(spotAt(kalerwe, "Kalerwe"))
			faults := osmtest.Faults(good)
			faults["results with no position"] = osmtest.Reply(http.StatusOK, `[{"name": "Kalerwe", "lat": "NaN", "lon": ""}]`)
			faults["features with no position"] = osmtest.Reply(http.StatusOK, `{"features": [{"properties": {"name": "Kalerwe"}}]}`)
			for name, fault := range faults {
				geocoder.Answer(fault)
				reply := search(server.Visitor(), "kalerwe")
				assert.Len(t, reply.Spots, 1, name)
				assert.Empty(t, reply.Places, name)
				assert.Contains(t, reply.Error, "not answering", name)
			}
			geocoder.Answer(good)
			assert.Len(t, search(server.Visitor(), "kalerwe").Places, 1, "no failure was cached")
		})
	}
}

func TestARefusalStopsCallsForAWhile(t *testing.T) {
	server, geocoder := start(t, findingMarket)
	for _, status := range []int{http.StatusForbidden, http.StatusTooManyRequests, http.StatusBadGateway} {
		before, text := len(geocoder.Calls()), fmt.Sprint("kalerwe ", status)
		geocoder.Answer(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "600")
			http.Error(w, "<html>Blocked</html>", status)
		})
		first := server.Visitor().Get(searchPath(text)).Expect(http.StatusOK)
		assert.Contains(t, first.Text("error"), "in 10 minutes")
		assert.NotEmpty(t, first.Header.Get("Retry-After"))

		geocoder.Answer(findingMarket)
		server.Advance(5 * time.Minute)
		later := search(server.Visitor(), text)
		assert.Equal(t, "Place search is busy. Please try again in 5 minutes.", later.Error)
		assert.InDelta(t, 280, later.RetryAfter, 20)
		assert.Len(t, geocoder.Calls(), before+1)

		server.Advance(5 * time.Minute)
		assert.Len(t, search(server.Visitor(), text).Places, 1)
	}
}

func TestABlockReachesEveryReplica(t *testing.T) {
	server, geocoder := start(t, osmtest.Reply(http.StatusTooManyRequests, "<html>Blocked</html>"), "GEOCODER_RATE=10/sec")
	other := server.Replica()
	assert.Contains(t, search(server.Visitor(), "kalerwe").Error, "busy")
	assert.Regexp(t, `busy.* in \d\d seconds`, search(other.Visitor(), "bwaise").Error)
	assert.Len(t, geocoder.Calls(), 1)
}
