// Package localpg runs a private Postgres in a folder, on a Unix socket and with no TCP.
//
// Any number of processes may have one folder open. They coordinate through file locks, which the kernel releases
// however a process ends: the first to open it starts Postgres, and the last to close it stops it.
package localpg

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"spotwatch/internal/wait"

	"github.com/gofrs/flock"
)

// What a cluster keeps in its folder.
const (
	dataFolder     = "postgres"
	logFile        = "postgres.log"
	socketPathFile = "postgres.socket-path"
	controlLock    = "control.lock" // held while starting, stopping, joining or leaving
	usersLock      = "users.lock"   // shared by every process that has the cluster open
	serverLock     = "server.lock"
)

const (
	superuser    = "spotwatch"
	port         = "5432" // only names the socket file
	pollInterval = 20 * time.Millisecond
)

// ErrClaimed means that another server runs on the folder.
var ErrClaimed = errors.New("another Spotwatch server is already running on this folder")

// Cluster is one process's handle on the Postgres in a folder.
type Cluster struct {
	dir       string
	socketDir string
	account   account
	settings  []string
	users     *flock.Flock
	erase     func() error // set for a throwaway cluster
}

// Open joins the Postgres in dir, first creating or starting it if need be.
func Open(ctx context.Context, dir string) (*Cluster, error) {
	c, err := newCluster(dir)
	if err != nil {
		return nil, err
	}
	return c, c.join(ctx)
}

// Exists reports whether dir holds a cluster.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, dataFolder))
	return !errors.Is(err, os.ErrNotExist)
}

// Claim makes this process the only server on dir until it calls release or ends. It can return ErrClaimed.
func Claim(dir string) (release func() error, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, serverLock))
	won, err := lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !won {
		return nil, ErrClaimed
	}
	return lock.Unlock, nil
}

func newCluster(dir string) (*Cluster, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	c := &Cluster{dir: dir, users: flock.New(filepath.Join(dir, usersLock))}
	c.account, err = accountFor(c.path(dataFolder), dir)
	return c, err
}

func (c *Cluster) join(ctx context.Context) error {
	return c.withControlLock(ctx, func() (err error) {
		if err := c.users.RLock(); err != nil {
			return err
		}
		defer func() {
			if err != nil {
				err = errors.Join(err, c.leave())
			}
		}()
		if !Exists(c.dir) {
			if err := c.create(ctx); err != nil {
				return err
			}
		}
		if c.socketDir, err = c.findSocketDir(); err != nil {
			return err
		}
		return c.ensureRunning(ctx)
	})
}

// URL returns the address of one of the cluster's databases. It stays valid across restarts of Postgres.
func (c *Cluster) URL(database string) string {
	query := url.Values{"host": {c.socketDir}, "port": {port}, "sslmode": {"disable"}}
	return "postgres://" + superuser + "@/" + database + "?" + query.Encode()
}

// Start starts Postgres unless it is running, and returns once it takes connections.
func (c *Cluster) Start(ctx context.Context) error {
	return c.withControlLock(ctx, func() error { return c.ensureRunning(ctx) })
}

// Stop shuts Postgres down cleanly, whoever else is using it.
func (c *Cluster) Stop() error {
	return c.withControlLock(context.Background(), c.shutDown)
}

// Supervise starts Postgres again whenever it dies, until ctx ends. It backs off while that fails.
func (c *Cluster) Supervise(ctx context.Context) {
	const minPause, maxPause = 250 * time.Millisecond, 30 * time.Second
	for pause := minPause; wait.For(ctx, pause) == nil; {
		if c.Running() {
			continue
		}
		if err := c.Start(ctx); err == nil {
			slog.Warn("the embedded Postgres had stopped, and was started again")
			pause = minPause
		} else if ctx.Err() == nil {
			slog.Error("the embedded Postgres has stopped and does not start", "error", err)
			pause = min(2*pause, maxPause)
		}
	}
}

// Close stops Postgres unless another process has it open. It erases a throwaway cluster.
func (c *Cluster) Close() error {
	err := c.withControlLock(context.Background(), c.leave)
	if c.erase != nil {
		err = errors.Join(err, c.erase())
	}
	return err
}

func (c *Cluster) leave() error {
	if err := c.users.Unlock(); err != nil {
		return err
	}
	last, err := c.users.TryLock()
	if !last {
		return err
	}
	defer c.users.Unlock() //nolint:errcheck // closing the file releases the lock in any case
	if err := c.shutDown(); err != nil {
		return err
	}
	return os.RemoveAll(c.socketDir)
}

func (c *Cluster) withControlLock(ctx context.Context, do func() error) error {
	lock := flock.New(c.path(controlLock))
	if _, err := lock.TryLockContext(ctx, pollInterval); err != nil {
		return fmt.Errorf("lock the embedded database: %w", err)
	}
	return errors.Join(do(), lock.Unlock())
}

func (c *Cluster) path(elements ...string) string {
	return filepath.Join(c.dir, filepath.Join(elements...))
}
