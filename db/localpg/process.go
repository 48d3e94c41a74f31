package localpg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"spotwatch/internal/wait"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	pidFile = "postmaster.pid"
	// timeout is how long Postgres may take to stop, or to answer after a start. Crash recovery has no limit.
	timeout = time.Minute
)

var baseSettings = []string{
	"listen_addresses=",
	"port=" + port,
	// Statements and error details can quote what people sent.
	"log_min_error_statement=panic",
	"log_error_verbosity=terse",
	"log_checkpoints=off",
}

// Running reports whether any process of this Postgres is alive.
func (c *Cluster) Running() bool {
	folder, err := c.lockData(syscall.LOCK_SH)
	if err == nil {
		folder.Close()
	}
	return errors.Is(err, syscall.EWOULDBLOCK)
}

// PID returns the process id of Postgres's main process.
func (c *Cluster) PID() (int, error) {
	return c.readNumber(pidFile)
}

// lockData opens and locks the data directory. Postgres inherits that lock and passes it to its children, so it is
// held exactly as long as one of them lives. The pid file is less reliable: it survives a crash, and ids are reused.
func (c *Cluster) lockData(how int) (*os.File, error) {
	folder, err := os.Open(c.path(dataFolder))
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(folder.Fd()), how|syscall.LOCK_NB); err != nil {
		folder.Close()
		return nil, err
	}
	return folder, nil
}

func (c *Cluster) ensureRunning(ctx context.Context) error {
	started := false
	for deadline := time.Now().Add(timeout); ; {
		folder, err := c.lockData(syscall.LOCK_EX)
		switch {
		case err == nil && started:
			folder.Close()
			return fmt.Errorf("the embedded database did not start. %s ends:\n%s", c.path(logFile), c.logTail())
		case err == nil:
			if err := errors.Join(c.spawn(ctx, folder), folder.Close()); err != nil {
				return fmt.Errorf("start the embedded database: %w", err)
			}
			started, deadline = true, time.Now().Add(timeout)
		case !errors.Is(err, syscall.EWOULDBLOCK):
			return err
		}

		err = c.ping(ctx)
		if err == nil {
			return nil
		}
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == pgerrcode.CannotConnectNow {
			deadline = time.Now().Add(timeout)
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("the embedded database is running but does not answer: %w", err)
		}
		if err := wait.For(ctx, pollInterval); err != nil {
			return err
		}
	}
}

func (c *Cluster) spawn(ctx context.Context, folder *os.File) error {
	major, err := c.readNumber("PG_VERSION")
	if err != nil {
		return err
	}
	tools, err := serverToolsFor(ctx, c.account, major)
	if err != nil {
		return err
	}
	// We hold the data directory's lock, so these are left from a crash.
	err = errors.Join(c.ensurePrivate(c.socketDir),
		os.RemoveAll(c.path(dataFolder, pidFile)), os.RemoveAll(filepath.Join(c.socketDir, ".s.PGSQL."+port+".lock")))
	if err != nil {
		return err
	}
	log, err := c.openLog()
	if err != nil {
		return err
	}
	defer log.Close()

	// Postgres outlives ctx, and this process too if another still needs it. The name shows in ps.
	postgres := c.account.command(context.WithoutCancel(ctx), filepath.Join(tools, "postgres"),
		"-k", c.socketDir, "--cluster_name="+c.dir)
	for _, setting := range append(c.settings, baseSettings...) {
		postgres.Args = append(postgres.Args, "-c", setting)
	}
	c.account.setDataDir(postgres, folder)
	postgres.Stdout, postgres.Stderr = log, log
	if err := postgres.Start(); err != nil {
		return err
	}
	go postgres.Wait() //nolint:errcheck // only reaps it; the lock tells whether it runs
	return nil
}

func (c *Cluster) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	conn, err := pgconn.Connect(ctx, c.URL("postgres"))
	if err != nil {
		return err
	}
	return conn.Close(ctx)
}

func (c *Cluster) shutDown() error {
	asked := false
	for deadline := time.Now().Add(timeout); c.Running(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			return fmt.Errorf("the embedded database did not stop; see %s", c.path(logFile))
		}
		// One that has only just been started has no pid file yet.
		if pid, err := c.PID(); !asked && err == nil && pid > 0 {
			asked = syscall.Kill(pid, syscall.SIGINT) == nil
		}
	}
	return nil
}

// readNumber reads the first line of a file in the data directory.
func (c *Cluster) readNumber(name string) (int, error) {
	text, err := os.ReadFile(c.path(dataFolder, name))
	if err != nil {
		return 0, err
	}
	first, _, _ := strings.Cut(string(text), "\n")
	return strconv.Atoi(first)
}

// openLog appends, to keep the cause of a crash, but starts afresh once the log has grown large.
func (c *Cluster) openLog() (*os.File, error) {
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND | syscall.O_NOFOLLOW
	if info, err := os.Stat(c.path(logFile)); err == nil && info.Size() > 1<<20 {
		flags |= os.O_TRUNC
	}
	return os.OpenFile(c.path(logFile), flags, 0o600)
}

func (c *Cluster) logTail() string {
	text, err := os.ReadFile(c.path(logFile))
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(0, len(lines)-5):], "\n")
}
