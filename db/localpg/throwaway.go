package localpg

import (
	"context"
	"errors"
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
	cleaner := exec.Command("/bin/sh", "-c", cleanupScript, "spotwatch-cleaner", dir)
	cleaner.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	cleaner.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := cleaner.StdinPipe()
	if err == nil {
		err = cleaner.Start()
	}
	if err != nil {
		return "", nil, errors.Join(err, os.Remove(dir))
	}
	return dir, func() error { return errors.Join(input.Close(), cleaner.Wait()) }, nil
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

// cleanupScript stops and erases a cluster once its input closes, which happens however our process ends.
const cleanupScript = `
read -r _
pids="$1/` + dataFolder + `/` + pidFile + `"
if read -r pid <"$pids" && [ "$pid" -gt 0 ] && kill -QUIT "$pid"; then
	kill -CONT "$pid"
	for _ in 1 2 3 4 5 6 7 8 9 10; do [ -e "$pids" ] && sleep 1; done
fi
rm -rf "$(cat "$1/` + socketPathFile + `")"
rm -rf "$1"`
