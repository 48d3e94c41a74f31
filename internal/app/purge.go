package app

import (
	"context"
	"errors"
	"time"

	"spotwatch/db"
)

const purgeInterval = 10 * time.Minute

// purgeForever applies the retention periods of docs/privacy.md. The limiter purges its own tables.
func (a *App) purgeForever(ctx context.Context) {
	store, ticks := a.server.Store, time.Tick(purgeInterval)
	for {
		for _, purge := range []func(context.Context, time.Time) error{store.Reweigh, store.PurgeReports, store.PurgeSessions, store.PurgeAlerts, store.PurgePlaces} {
			a.failureLogger(ctx, "purge failed")(purge(ctx, a.server.Now()))
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		// Not at the start, where the backlog of a large import would compete with loading the map.
		a.failureLogger(ctx, "cannot index the moderators' search")(store.IndexWords(ctx))
	}
}

// failureLogger leaves out what shutting down causes, and outages, which have their own line.
func (a *App) failureLogger(ctx context.Context, message string) func(error) {
	return func(err error) {
		if err != nil && ctx.Err() == nil && !errors.Is(err, db.ErrUnavailable) {
			a.server.Log.Error(message, "error", err)
		}
	}
}
