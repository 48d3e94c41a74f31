package cli_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
)

// writers report and vote, each time from a new network, and keep count of what was acknowledged.
type writers struct {
	url      atomic.Pointer[string]
	networks atomic.Int64

	mu     sync.Mutex
	votes  map[int]int // by spot, the reporter's among them
	writes int
}

func (w *writers) write(path, body string) {
	request, _ := http.NewRequest(http.MethodPost, *w.url.Load()+path, strings.NewReader(body))
	n := w.networks.Add(1)
	request.Header.Set("X-Forwarded-For", fmt.Sprintf("10.%d.%d.%d", byte(n>>16), byte(n>>8), byte(n)))
	var written struct{ Spot listed }
	if reply, err := http.DefaultClient.Do(request); err == nil {
		_ = json.NewDecoder(reply.Body).Decode(&written) // half a reply acknowledges nothing
		reply.Body.Close()
	}
	if written.Spot.ID == 0 {
		time.Sleep(10 * time.Millisecond)
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.votes[written.Spot.ID]++
	w.writes++
}

func (w *writers) acknowledged() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.writes
}

func TestNoAcknowledgedWriteIsLostToKill9(t *testing.T) {
	cluster := dbtest.NewCluster(t)
	site := site{t: t, env: []string{"DATABASE_URL=" + cluster.URL, firstSalt, "TRUSTED_PROXIES=127.0.0.1"}}
	w, running := &writers{votes: map[int]int{}}, site.serve()
	w.url.Store(&running.URL)

	var (
		done atomic.Bool
		load sync.WaitGroup
	)
	defer done.Store(true)
	for seed := range 8 {
		load.Go(func() {
			for random := rand.New(rand.NewPCG(uint64(seed), 9)); !done.Load(); {
				w.write("/api/spots", report)
				w.write(fmt.Sprintf("/api/spots/%d/vote", 1+random.IntN(20)), `{"value":1}`)
			}
		})
	}
	someWrites := func() {
		from := w.acknowledged()
		running.await(func() bool { return w.acknowledged() > from+100 })
	}
	for range 2 {
		someWrites()
		cluster.Kill()
		cluster.Start()
		someWrites()
		w.url.Store(new("")) // the port is about to be free for another test's server
		running.Kill()
		running = site.serve()
		w.url.Store(&running.URL)
	}
	done.Store(true)
	load.Wait()
	running.Kill()

	shown := map[int]int{}
	running = site.serve()
	for _, s := range running.spots() {
		shown[s.ID] = s.Confirmations
	}
	running.Kill()
	for _, id := range slices.Sorted(maps.Keys(w.votes)) {
		require.GreaterOrEqual(t, shown[id], w.votes[id], "spot %d", id)
	}
	var miscounted int
	require.NoError(t, dbtest.Connect(t, cluster.URL).QueryRow(t.Context(),
		`SELECT count(*) FROM spots WHERE confirmations <> (SELECT count(*) FROM votes WHERE spot_id = id)`).Scan(&miscounted))
	assert.Zero(t, miscounted)
}
