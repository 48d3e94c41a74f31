package localpg

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// A socket's path is limited to about 100 bytes, which the cluster's folder or $TMPDIR may exceed.
const socketParent = "/tmp"

// findSocketDir returns the private folder for the socket, which is the same for all who have the cluster open.
func (c *Cluster) findSocketDir() (string, error) {
	info, err := os.Stat(c.path(dataFolder))
	if err != nil {
		return "", err
	}
	// With the inode in the name, a copy of the folder does not talk to the original's Postgres.
	prefix := fmt.Sprintf("spotwatch-%d-", info.Sys().(*syscall.Stat_t).Ino)
	saved, _ := os.ReadFile(c.path(socketPathFile)) // if it is missing or stale, make a new folder
	if dir := filepath.Clean(string(saved)); filepath.Dir(dir) == socketParent &&
		strings.HasPrefix(filepath.Base(dir), prefix) && c.ensurePrivate(dir) == nil {
		return dir, nil
	}
	dir, err := os.MkdirTemp(socketParent, prefix)
	if err != nil {
		return "", err
	}
	if err := c.account.chown(dir); err != nil {
		return "", err
	}
	return dir, os.WriteFile(c.path(socketPathFile), []byte(dir), 0o600)
}

// ensurePrivate makes sure that dir exists and is the account's alone: whoever can enter it is the database's superuser.
func (c *Cluster) ensurePrivate(dir string) error {
	if os.Mkdir(dir, 0o700) == nil {
		return c.account.chown(dir)
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if !info.IsDir() || info.Mode().Perm() != 0o700 || ownerOf(info).uid != c.account.uid {
		return fmt.Errorf("%s is no longer private to the embedded database", dir)
	}
	return nil
}
