package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"spotwatch/db"
	"spotwatch/handlers"
	"spotwatch/internal/app"
	"spotwatch/internal/salt"
)

const (
	// drainTime lets a proxy that probes twice a second move its traffic to the other replicas.
	drainTime = 1500 * time.Millisecond
	// saltPoll is how often a server looks for a rotation. Its writes are refused from the moment of one.
	saltPoll = 500 * time.Millisecond
)

// server runs one app after another on a socket: every key comes from the salt, so a new salt needs a new app.
type server struct {
	*database
	spec      openAPI
	socket    *net.TCPListener
	basemap   http.Handler // only in the demo
	announced bool
}

func (s *server) run(ctx context.Context) error {
	if s.cfg.Demo {
		if err := s.loadDemo(ctx); err != nil {
			return err
		}
	}
	defer context.AfterFunc(ctx, func() { slog.Info("stopping, once the requests in progress are answered") })()
	if s.cluster != nil {
		defer inBackground(ctx, s.cluster.Supervise)()
	}
	for ctx.Err() == nil {
		if err := s.runApp(ctx); err != nil {
			return err
		}
	}
	return nil
}

// runApp serves until ctx ends or there is a new salt to take.
func (s *server) runApp(ctx context.Context) error {
	secret, err := s.salt(ctx)
	if err != nil {
		return err
	}
	listener, err := duplicate(s.socket)
	if err != nil {
		return err
	}
	defer listener.Close()
	spec, err := handlers.LoadSpec(s.spec, s.cfg.RateLimits)
	if err != nil {
		return err
	}
	a, err := app.New(ctx, app.Options{
		Config: s.cfg, DatabaseURL: db.WithSalt(s.url, salt.Fingerprint(secret)), Salt: secret,
		Spec: spec, Log: slog.Default(), Now: time.Now, Basemap: s.basemap,
	})
	if err != nil {
		return err
	}

	ctx, stop := context.WithCancel(ctx)
	if s.announced { // After a new salt, requests wait for the map, and do not get a 503 while it loads.
		listener = heldListener{listener, a.Ready(), ctx.Done()}
	}
	defer inBackground(ctx, func(ctx context.Context) {
		defer stop()
		select {
		case <-a.Ready():
			if !s.announced {
				fmt.Print(s.announcement(a.Notes))
				s.announced = true
			}
			s.awaitNewSalt(ctx, secret)
		case <-ctx.Done():
		}
	})()
	var drain time.Duration
	if s.cfg.BehindProxy && s.cluster == nil { // There may be other replicas.
		drain = drainTime
	}
	return a.Serve(ctx, listener, drain)
}

// awaitNewSalt returns when ctx ends, or once the database has a salt other than secret and that salt is at hand.
func (s *server) awaitNewSalt(ctx context.Context, secret string) {
	warned := false
	for ticks := time.Tick(saltPoll); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		switch current, err := s.salt(ctx); {
		case err == nil && current != secret:
			slog.Info("the salt was rotated: taking the new one")
			return
		case errors.Is(err, salt.ErrMismatch) && !warned:
			slog.Error("the salt was rotated: reports, votes and flags are refused until this server restarts with the new HASH_SALT")
			warned = true
		}
	}
}

func (s *server) announcement(notes []string) string {
	data := "the database at DATABASE_URL"
	if s.cfg.Demo {
		data = "made up for this demo, and erased when it stops"
	} else if s.cluster != nil {
		data = s.cfg.DataDir
	}
	return fmt.Sprintf(`Spotwatch is listening on http://%s

  Map         %s/
  Moderators  %[2]s/admin
  API docs    %[2]s/docs
  Data        %s

%s`, s.socket.Addr(), s.cfg.PublicURL, data, strings.Join(append(notes, ""), "\n"))
}

// inBackground starts work, and returns a function that cancels it and waits for its end.
func inBackground(ctx context.Context, work func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	return func() {
		cancel()
		running.Wait()
	}
}

// duplicate returns a listener that can be closed while the socket stays open, and connections wait for the next.
func duplicate(socket *net.TCPListener) (net.Listener, error) {
	file, err := socket.File()
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return net.FileListener(file)
}

// heldListener leaves connections waiting until one of its channels is closed.
type heldListener struct {
	net.Listener
	ready, stopping <-chan struct{}
}

func (l heldListener) Accept() (net.Conn, error) {
	select {
	case <-l.ready:
	case <-l.stopping:
	}
	return l.Listener.Accept()
}
