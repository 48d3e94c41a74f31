package salt

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"spotwatch/internal/durable"
)

// folder keeps the salt in use and, until the database has taken it, the next one.
type folder struct {
	current, staged string
	lock            *flock.Flock
}

func lockFolder(ctx context.Context, dir string) (*folder, error) {
	current := filepath.Join(dir, "salt")
	f := &folder{current, current + ".next", flock.New(current + ".lock")}
	_, err := f.lock.TryLockContext(ctx, 20*time.Millisecond)
	return f, err
}

func (f *folder) read() (salts []string, err error) {
	for _, path := range []string{f.current, f.staged} {
		if salt, err := readFile(path); err == nil {
			salts = append(salts, salt)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("read the salt: %w", err)
		}
	}
	return salts, nil
}

func (f *folder) stage(salt string) error {
	return durable.Write(f.staged, func(file *os.File) error {
		info, err := os.Stat(filepath.Dir(f.staged))
		if err != nil {
			return err
		}
		// After a rotation under sudo, the server's own account must still be able to read it.
		if os.Geteuid() == 0 {
			if err := file.Chown(int(info.Sys().(*syscall.Stat_t).Uid), -1); err != nil {
				return err
			}
		}
		_, err = fmt.Fprintln(file, salt)
		return err
	})
}

// settle makes salt the one in use.
func (f *folder) settle(salt string) error {
	if current, _ := readFile(f.current); current == salt {
		return nil
	}
	if err := f.stage(salt); err != nil {
		return fmt.Errorf("keep the salt: %w", err)
	}
	return durable.Rename(f.staged, f.current)
}

func readFile(path string) (string, error) {
	text, err := os.ReadFile(path)
	return strings.TrimSpace(string(text)), err
}
