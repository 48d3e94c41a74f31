package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"spotwatch/db"
	"spotwatch/db/localpg"
	"spotwatch/internal/app"
	"spotwatch/internal/salt"
)

// drainTime lets a proxy that probes twice a second move its traffic to the other replicas.
const drainTime = 1500 * time.Millisecond

type serveCommand struct {
	Demo bool `help:"Show an invented town with made-up spots, from a database that is erased when the server stops."`
}

func (c serveCommand) Run(ctx context.Context, spec openAPI) error {
	limitGarbage()
	err := c.serve(ctx, spec)
	if ctx.Err() != nil && errors.Is(err, context.Canceled) { // told to stop while still starting
		return nil
	}
	return err
}

func (c serveCommand) serve(ctx context.Context, spec openAPI) error {
	getenv := os.Getenv
	if c.Demo {
		dir, erase, err := localpg.TempDir()
		if err != nil {
			return err
		}
		defer erase() //nolint:errcheck // it is only a temporary folder
		getenv = overriding(map[string]string{"DATA_DIR": dir, "DATABASE_URL": "", "HASH_SALT": ""})
	}
	cfg, err := loadSettings(getenv)
	if err != nil {
		return err
	}
	if c.Demo {
		cfg = demoSettings(cfg)
	}

	if cfg.DatabaseURL == "" {
		release, err := localpg.Claim(cfg.DataDir)
		if errors.Is(err, localpg.ErrClaimed) {
			err = fmt.Errorf("%w. Stop it, or give this one another DATA_DIR. Replicas share a DATABASE_URL instead", err)
		}
		if err != nil {
			return dataDirError(cfg, err)
		}
		defer release() //nolint:errcheck // the process is about to end, which releases it too
	}
	socket, err := net.Listen("tcp", cfg.Addr)
	if err != nil {
		return fmt.Errorf("ADDR: %w. Choose a free port on an address of this machine, as in ADDR=127.0.0.1:3001", err)
	}
	defer socket.Close()
	return withStore(ctx, cfg.Bound(socket.Addr()), func(d *database) error {
		return (&server{database: d, spec: spec, socket: socket.(*net.TCPListener)}).run(ctx)
	})
}

func overriding(settings map[string]string) func(string) string {
	return func(name string) string {
		if value, ok := settings[name]; ok {
			return value
		}
		return os.Getenv(name)
	}
}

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
	a, err := app.New(ctx, app.Options{
		Config: s.cfg, DatabaseURL: db.WithSalt(s.url, salt.Fingerprint(secret)), Salt: secret,
		Spec: s.spec, Log: slog.Default(), Now: time.Now, Basemap: s.basemap,
	})
	if err != nil {
		return err
	}

	ctx, stop := context.WithCancel(ctx)
	if s.announced { // callers who already had a map had better wait for it than be told that it is loading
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
	if s.cfg.BehindProxy && s.cluster == nil { // so there may be other replicas
		return a.ServeAndDrain(ctx, listener, drainTime)
	}
	return a.Serve(ctx, listener)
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
	var text strings.Builder
	fmt.Fprintf(&text, "Spotwatch is listening on http://%s\n\n", s.socket.Addr())
	fmt.Fprintf(&text, "  Map         %[1]s/\n  Moderators  %[1]s/admin\n  API docs    %[1]s/docs\n  Data        %s\n\n", s.cfg.PublicURL, data)
	for _, note := range notes {
		fmt.Fprintln(&text, note)
	}
	return text.String()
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
