package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"
)

// shutdownGrace is how long requests in progress may take to finish.
const shutdownGrace = 10 * time.Second

// Serve answers requests until ctx ends, finishes those in progress, and disconnects from the database.
func (a *App) Serve(ctx context.Context, listener net.Listener) error {
	return a.ServeAndDrain(ctx, listener, 0)
}

// ServeAndDrain is Serve for a replica behind a proxy. When ctx ends it fails the readiness probe, but goes on answering
// for drain while the proxy moves its traffic: a write sent down a connection that was just closing could not be retried.
func (a *App) ServeAndDrain(ctx context.Context, listener net.Listener, drain time.Duration) error {
	s := a.server
	defer s.Store.Close()

	// The background work outlives ctx, since the last requests still need the limiter and the follower.
	background, stopBackground := context.WithCancel(context.WithoutCancel(ctx))
	defer stopBackground()
	group, failed := errgroup.WithContext(ctx)
	if s.Config.MetricsAddr != "" {
		metricsListener, err := net.Listen("tcp", s.Config.MetricsAddr)
		if err != nil {
			return fmt.Errorf("METRICS_ADDR: %w. Choose a free port on an address of this machine", err)
		}
		group.Go(func() error { return a.serveHTTP(failed, metricsListener, s.Metrics.Handler()) })
	}
	group.Go(func() error { return a.limiter.Run(background) })
	group.Go(func() error {
		s.Alerts.Run(background, func(err error) { a.logFailure(background, "cannot send alerts yet", err) })
		return nil
	})
	group.Go(func() error { return s.Store.Monitor(background, a.outage.report) })
	group.Go(func() error {
		s.Changes.Run(background, func(err error) { a.logFailure(background, "cannot follow the change log", err) })
		return nil
	})
	group.Go(func() error {
		a.purgeForever(background)
		return nil
	})
	group.Go(func() error {
		s.Roads.Run(background, func(err error) { a.logFailure(background, "cannot read the built-in roads", err) })
		return nil
	})
	group.Go(func() error {
		defer stopBackground()
		drained, stop := context.WithCancel(background)
		defer stop()
		context.AfterFunc(failed, func() {
			close(a.stopping)
			time.AfterFunc(drain, stop)
		})
		return a.serveHTTP(drained, listener, a.handler)
	})
	return group.Wait()
}

func (a *App) serveHTTP(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute, // a megabyte of route over a poor link
		WriteTimeout:      90 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    16 << 10,
		ErrorLog:          slog.NewLogLogger(a.server.Log.Handler(), slog.LevelWarn),
	}
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(listener) }()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
