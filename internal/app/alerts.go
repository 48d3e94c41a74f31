package app

import (
	"context"
	"time"

	"spotwatch/internal/alert"
	"spotwatch/internal/alert/deliver"
)

// setUpAlerts wires the jobs that send webhooks and pushes, and the metrics on what waits for moderators.
func (a *App) setUpAlerts(ctx context.Context) (err error) {
	s := a.server
	s.Metrics.WatchQueues(func(report func(queue string, length int, age time.Duration)) {
		_ = s.Store.MeasureQueues(context.Background(), s.Now(), report) // during an outage they are left out
	})
	s.Alerts, err = deliver.New(ctx, deliver.Options{
		Settings: s.Config.Alerts, Store: s.Store, PublicURL: s.Config.PublicURL, Languages: s.Config.Languages, Now: s.Now, Log: s.Log,
		OnDelivery: func(channel string, outcome alert.Outcome) { s.Metrics.Delivery(channel, string(outcome)) },
	})
	return err
}
