// Package app wires the packages into one server, and runs its background work.
package app

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"spotwatch/db"
	"spotwatch/handlers"
	"spotwatch/handlers/rest"
	"spotwatch/handlers/throttle"
	"spotwatch/internal/changes"
	"spotwatch/internal/config"
	"spotwatch/internal/live"
	"spotwatch/internal/metrics"
	"spotwatch/internal/visitor"
	"spotwatch/ratelimit"
)

// Options are what a server is made from.
type Options struct {
	Config      config.Config // after Bound
	DatabaseURL string        // of a migrated database
	Salt        string
	Spec        *rest.Spec // from [handlers.LoadSpec], with the limits of Config
	Log         *slog.Logger
	Now         func() time.Time
	Basemap     http.Handler // the demo's map tiles, or nil
	// Patience is for tests. It replaces the short waits after which the limiter, the health probes and a write's reply
	// go on without Postgres.
	Patience time.Duration
}

// App is one replica.
type App struct {
	// Notes are lines for the start-up message.
	Notes []string
	// Routes lists what is served, as "GET /api/spots/:id".
	Routes []string

	server   *handlers.Server
	handler  http.Handler
	limiter  *ratelimit.Limiter
	outage   *outage
	stopping chan struct{}
}

// New connects to the database and builds the server. Call [App.Serve] next: it releases what New opened.
func New(ctx context.Context, o Options) (_ *App, err error) {
	cfg := o.Config
	store, err := db.Open(ctx, o.DatabaseURL)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			store.Close()
		}
	}()

	var (
		// Postgres keeps no nanoseconds, and a reply should match what a later read returns.
		now      = func() time.Time { return o.Now().UTC().Truncate(time.Millisecond) }
		keys     = visitor.NewKeys(o.Salt)
		visitors = visitor.NewIdentifier(keys, cfg.TrustedProxies, o.Log)
		spots    = live.New(cfg.Region.Zone)
		counters = metrics.New()
		a        = &App{Notes: cfg.Notes(), outage: &outage{log: o.Log}, stopping: make(chan struct{})}
	)
	if err := store.Reweigh(ctx, now()); err != nil {
		return nil, err
	}
	firstSecret := keys.Secret("idempotency")
	retrySecret, err := store.RetrySecret(ctx, firstSecret[:])
	if err != nil {
		return nil, err
	}
	a.limiter, err = ratelimit.New(ctx, ratelimit.Config{
		Table: cfg.RateLimits, DatabaseURL: o.DatabaseURL, InMemory: cfg.LimitsInMemory, MaxWait: o.Patience,
		Observer: counters, OnOutage: a.outage.report,
		OnError: func(err error) { o.Log.Error("the rate limiter's housekeeping failed", "error", err) },
	})
	if err != nil {
		return nil, err
	}

	s := &handlers.Server{
		Config: cfg, Spec: o.Spec, Store: store, Spots: spots, Visitors: visitors, Keys: keys, Retries: visitor.NewHasher(retrySecret),
		Changes:  changes.NewFollower(store, spots, now),
		Throttle: throttle.New(a.limiter, visitors, keys, cfg.LimitHeaders),
		Metrics:  counters, Log: o.Log, Now: now, Stopping: a.stopping, Basemap: o.Basemap,
	}
	store.ProbeTimeout, s.Changes.RefreshTimeout = o.Patience, o.Patience
	a.server = s
	for _, setUp := range []func(context.Context) error{a.setUpPlacesAndRoutes, a.setUpAlerts, a.setUpModeration} {
		if err := setUp(ctx); err != nil {
			return nil, err
		}
	}
	a.handler, a.Routes = s.Handler()

	counters.Gauge("replica_lag_seconds", "Time since the map was known to match the database.",
		func() float64 { return now().Sub(s.Changes.AsOf()).Seconds() })
	counters.Gauge("spots", "Public spots in memory.", func() float64 { return float64(spots.Len()) })
	counters.WatchQueues(func(report func(queue string, length int, age time.Duration)) {
		_ = store.MeasureQueues(context.Background(), now(), report) // during an outage they are left out
	})
	return a, nil
}

// Ready is closed once the map is loaded.
func (a *App) Ready() <-chan struct{} { return a.server.Changes.Loaded() }

// Refresh waits, briefly, until this replica shows everything committed so far, and reports whether it does.
func (a *App) Refresh(ctx context.Context) bool { return a.server.Changes.Refresh(ctx) }

// Reweigh works out the support of spots that were stored without it, as the next round of maintenance would.
func (a *App) Reweigh(ctx context.Context) error { return a.server.Store.Reweigh(ctx, a.server.Now()) }
