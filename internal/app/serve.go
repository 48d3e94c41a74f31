package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// shutdownGrace is how long requests in progress may take to finish.
const shutdownGrace = 10 * time.Second

// Serve answers requests until ctx ends, finishes those in progress, and disconnects from the database. In between, it
// fails the readiness probe but goes on answering for drain, so that a proxy can move its traffic first: a write sent
// down a connection that was just closing could not be retried.
func (a *App) Serve(ctx context.Context, listener net.Listener, drain time.Duration) error {
	s := a.server
	defer s.Store.Close()
	var loops sync.WaitGroup
	defer loops.Wait()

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
	group.Go(func() error { return s.Store.Monitor(background, a.outage.report) })
	loops.Go(func() { s.Changes.Run(background, a.failureLogger(background, "cannot follow the change log")) })
	loops.Go(func() { s.Alerts.Run(background, a.failureLogger(background, "cannot send alerts yet")) })
	loops.Go(func() { s.Roads.Run(background, a.failureLogger(background, "cannot read the built-in roads")) })
	loops.Go(func() { a.purgeForever(background) })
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
