package deliver_test

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"spotwatch/db"
	"spotwatch/db/dbtest"
	"spotwatch/internal/alert/deliver"
)

func TestMain(m *testing.M) { dbtest.Main(m) }

func TestJobsStartWhenPostgresIsBack(t *testing.T) {
	cluster := dbtest.NewCluster(t)
	store, err := db.Open(t.Context(), cluster.URL)
	require.NoError(t, err)
	defer store.Close()
	service, err := deliver.New(t.Context(), deliver.Options{Store: store, Now: time.Now, Log: slog.New(slog.DiscardHandler)})
	require.NoError(t, err)

	cluster.Kill()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	failures := make(chan error, 1)
	go func() {
		defer close(failures)
		service.Run(ctx, func(err error) { failures <- err })
	}()
	require.Error(t, <-failures)

	cluster.Start()
	conn := dbtest.Connect(t, cluster.URL)
	require.Eventually(t, func() bool {
		var working bool
		return conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM river_leader)`).Scan(&working) == nil && working
	}, time.Minute, 50*time.Millisecond)
	stop()
	require.NoError(t, <-failures, "an outage is reported once")
}
