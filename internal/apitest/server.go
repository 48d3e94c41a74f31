// Package apitest runs the real server inside a test, on a database of its own, and checks all traffic
// against openapi.yaml. The package under test needs dbtest.Main in its TestMain.
package apitest

import (
	"bytes"
	"context"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"spotwatch/db/dbtest"
	"spotwatch/internal/app"
	"spotwatch/internal/config"
)

// Salt is HASH_SALT in tests.
const Salt = "a salt for tests, long enough to be accepted"

// Patience is a setting that only this package reads: see [app.Options.Patience]. It is a minute unless a test that
// freezes Postgres shortens it, since a busy machine can starve a server for long enough to pass for an outage.
const Patience = "TEST_PATIENCE"

// Server is one replica. It stops when the test ends.
type Server struct {
	URL         string
	DatabaseURL string
	App         *app.App
	// Stop shuts the server down as a signal would, and waits.
	Stop func()

	t         testing.TB
	settings  []string
	skew      *atomic.Int64
	logs      logBuffer
	transport *http.Transport
}

// Start runs a server with settings such as "RATE_LIMITS=read=5/hour", and waits for its map to load.
// Loopback is a trusted proxy, and the database is a fresh one unless DATABASE_URL is given.
func Start(t testing.TB, settings ...string) *Server {
	t.Helper()
	return StartAt(t, time.Now(), settings...)
}

// StartAt is Start with the server's clock set to now.
func StartAt(t testing.TB, now time.Time, settings ...string) *Server {
	t.Helper()
	skew := new(atomic.Int64)
	skew.Store(int64(time.Until(now)))
	if lookUp(settings, "DATABASE_URL") == "" {
		settings = append(slices.Clip(settings), "DATABASE_URL="+dbtest.New(t))
	}
	defaults := []string{
		"ADDR=127.0.0.1:0", "HASH_SALT=" + Salt, "TRUSTED_PROXIES=127.0.0.1", "BASEMAP_URL=http://127.0.0.1:9/{z}/{x}/{y}.png", Patience + "=1m",
	}
	return start(t, append(defaults, settings...), skew)
}

// Replica starts another server with the same database, clock and settings, and any further ones. It has the same
// public address too, as behind a proxy, since either of them may take the job that writes a link.
func (s *Server) Replica(settings ...string) *Server {
	s.t.Helper()
	return start(s.t, slices.Concat([]string{"PUBLIC_URL=" + s.URL}, s.settings, settings), s.skew)
}

func start(t testing.TB, settings []string, skew *atomic.Int64) *Server {
	t.Helper()
	cfg, err := config.Load(func(name string) string { return lookUp(settings, name) })
	require.NoError(t, err)
	listener, err := net.Listen("tcp", cfg.Addr)
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })

	s := &Server{
		URL: "http://" + listener.Addr().String(), DatabaseURL: cfg.DatabaseURL,
		t: t, settings: settings, skew: skew, transport: &http.Transport{MaxIdleConnsPerHost: 256},
	}
	ctx, cancel := context.WithCancel(context.Background())
	t.Cleanup(cancel)
	patience, err := time.ParseDuration(lookUp(settings, Patience))
	require.NoError(t, err)
	s.App, err = app.New(ctx, app.Options{
		Config: cfg.Bound(listener.Addr()), DatabaseURL: cfg.DatabaseURL, Salt: cfg.HashSalt, Spec: servedSpec(cfg.RateLimits),
		Log: slog.New(slog.NewTextHandler(&s.logs, &slog.HandlerOptions{Level: cfg.LogLevel})), Now: s.Now, Patience: patience,
	})
	require.NoError(t, err)

	served := make(chan error, 1)
	go func() { served <- s.App.Serve(ctx, listener, 0) }()
	s.Stop = sync.OnceFunc(func() {
		s.transport.CloseIdleConnections()
		cancel()
		if err := <-served; err != nil {
			t.Errorf("serve: %v", err)
		}
		if t.Failed() {
			t.Logf("log of %s:\n%s", s.URL, s.Logs())
		}
	})
	t.Cleanup(s.Stop)
	select {
	case <-s.App.Ready():
	case <-time.After(time.Minute):
		t.Fatal("the map did not load")
	}
	return s
}

// lookUp lets a later setting override an earlier one.
func lookUp(settings []string, name string) string {
	for _, setting := range slices.Backward(settings) {
		if value, ok := strings.CutPrefix(setting, name+"="); ok {
			return value
		}
	}
	return ""
}

// Now is the time on the server's clock.
func (s *Server) Now() time.Time { return time.Now().Add(time.Duration(s.skew.Load())) }

// Advance moves the clock of the server and its replicas. The limiter goes by the database's, and is not moved.
func (s *Server) Advance(d time.Duration) { s.skew.Add(int64(d)) }

// SQL opens a connection to the server's database.
func (s *Server) SQL() *pgx.Conn { return dbtest.Connect(s.t, s.DatabaseURL) }

// Logs is all that the server has logged.
func (s *Server) Logs() string {
	s.logs.mu.Lock()
	defer s.logs.mu.Unlock()
	return s.logs.text.String()
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}
