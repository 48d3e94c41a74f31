package durable

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// createUnnamed creates a file in dir that is not listed there until link is called. Not every file system can.
func createUnnamed(dir string) (draft *os.File, link func() error, err error) {
	fd, err := unix.Open(dir, unix.O_TMPFILE|unix.O_RDWR|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return nil, nil, err
	}
	name := filepath.Join(dir, draftPrefix+rand.Text())
	return os.NewFile(uintptr(fd), name), func() error {
		return unix.Linkat(unix.AT_FDCWD, fmt.Sprint("/proc/self/fd/", fd), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
	}, nil
}
