package changes_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"spotwatch/db"
	"spotwatch/db/dbtest"
	"spotwatch/internal/changes"
	"spotwatch/internal/live"
	"spotwatch/internal/spot"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

// slowMap pauses each rebuild twice: to say that it has begun, and until it may finish.
type slowMap struct {
	*live.Map
	step chan struct{}
}

func (m slowMap) Prepare(spots []spot.Spot) func() {
	if m.Ready() {
		m.step <- struct{}{}
		<-m.step
	}
	return m.Map.Prepare(spots)
}

func TestRequestsGoOnWhileTheMapIsRebuilt(t *testing.T) {
	url := dbtest.New(t)
	store, err := db.Open(t.Context(), url)
	require.NoError(t, err)
	defer store.Close()
	spots := slowMap{live.New(time.UTC), make(chan struct{})}
	follower := changes.NewFollower(store, spots, time.Now)

	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() { follower.Run(ctx, func(err error) { t.Error(err) }) })
	<-follower.Loaded()
	cursor, replaced := follower.Head(), follower.Changed()

	_, err = dbtest.Connect(t, url).Exec(ctx, `UPDATE change_head SET epoch = gen_random_uuid()`)
	require.NoError(t, err)
	<-spots.step
	_, err = follower.After(ctx, cursor) // would never return if the rebuild held the lock
	assert.NoError(t, err)
	assert.NotZero(t, follower.AsOf())

	spots.step <- struct{}{}
	<-replaced
	assert.NotEqual(t, cursor.Epoch, follower.Head().Epoch)
}
