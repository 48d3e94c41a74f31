package app

import (
	"context"

	"spotwatch/internal/alert"
	"spotwatch/internal/alert/deliver"
)

// setUpAlerts wires the jobs that send webhooks and pushes.
func (a *App) setUpAlerts(ctx context.Context) (err error) {
	s := a.server
	s.Alerts, err = deliver.New(ctx, deliver.Options{
		Settings: s.Config.Alerts, Store: s.Store, PublicURL: s.Config.PublicURL, Languages: s.Config.Languages, Now: s.Now, Log: s.Log,
		OnDelivery: func(channel string, outcome alert.Outcome) { s.Metrics.Delivery(channel, string(outcome)) },
	})
	return err
}
