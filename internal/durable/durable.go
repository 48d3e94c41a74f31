// Package durable writes files that are whole or absent, even after a power cut.
package durable

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const draftPrefix = ".spotwatch-draft-"

// Write puts a file that only its owner can read at path, once fill has succeeded. If the process is killed, nothing
// is left on Linux's usual file systems. Elsewhere a hidden draft is, which the next Write in that folder removes.
func Write(path string, fill func(*os.File) error) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is a folder, link or device, which would be replaced: name a plain file")
	}
	dir := filepath.Dir(path)
	removeAbandonedDrafts(dir)

	draft, link, err := createUnnamed(dir)
	if err != nil {
		link = func() error { return nil }
		if draft, err = os.CreateTemp(dir, draftPrefix); err != nil {
			return fmt.Errorf("cannot write in the folder %s: %w", dir, errors.Unwrap(err)) // The draft's name would only puzzle.
		}
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	_ = lock(draft) // A file system without locks only keeps its abandoned drafts.
	if err := errors.Join(fill(draft), draft.Sync()); err != nil {
		return err
	}
	if err := link(); err != nil {
		return err
	}
	return Rename(draft.Name(), path)
}

// lock marks a draft as in use. The kernel releases the lock however its holder ends.
func lock(draft *os.File) error {
	return syscall.Flock(int(draft.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
}

// removeAbandonedDrafts does what it can: a draft that stays is no reason to fail a write.
func removeAbandonedDrafts(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), draftPrefix) || !entry.Type().IsRegular() {
			continue
		}
		if draft, err := os.OpenFile(filepath.Join(dir, entry.Name()), os.O_RDWR, 0); err == nil {
			// An empty one may be so new that its writer has yet to lock it.
			if info, err := draft.Stat(); err == nil && info.Size() > 0 && lock(draft) == nil {
				_ = os.Remove(draft.Name())
			}
			draft.Close()
		}
	}
}

// Rename moves a file or folder, and returns once the new name is on disk.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
