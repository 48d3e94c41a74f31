package localpg

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// TempDir makes a folder for a cluster. The cluster is stopped and the folder erased when erase is called, or is
// garbage-collected, or this process ends in any way.
func TempDir() (dir string, erase func() error, err error) {
	if dir, err = os.MkdirTemp("", "spotwatch-throwaway-"); err != nil {
		return "", nil, err
	}
	cleaner, err := startCleaner(dir)
	if err != nil {
		return "", nil, errors.Join(err, os.Remove(dir))
	}
	return dir, cleaner.clean, nil
}

// OpenThrowaway starts a new cluster in a [TempDir], with extra Postgres settings such as "fsync=off". Close erases it.
func OpenThrowaway(ctx context.Context, settings ...string) (*Cluster, error) {
	dir, erase, err := TempDir()
	if err != nil {
		return nil, err
	}
	c, err := newCluster(dir)
	if err == nil {
		c.settings, c.erase = settings, erase
		err = c.join(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, erase())
	}
	return c, nil
}

// cleaner is a process that stops and erases a cluster once its input closes. That happens however our process ends.
type cleaner struct {
	cmd   *exec.Cmd
	input io.Closer
}

const cleanupScript = `
read -r _
pids="$1/` + dataFolder + `/` + pidFile + `"
if read -r pid <"$pids" && [ "$pid" -gt 0 ] && kill -QUIT "$pid"; then
	kill -CONT "$pid"
	for _ in 1 2 3 4 5 6 7 8 9 10; do [ -e "$pids" ] && sleep 1; done
fi
rm -rf "$(cat "$1/` + socketPathFile + `")"
rm -rf "$1"`

func startCleaner(dir string) (*cleaner, error) {
	cmd := exec.Command("/bin/sh", "-c", cleanupScript, "spotwatch-cleaner", dir)
	cmd.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	return &cleaner{cmd, input}, cmd.Start()
}

func (c *cleaner) clean() error {
	return errors.Join(c.input.Close(), c.cmd.Wait())
}
