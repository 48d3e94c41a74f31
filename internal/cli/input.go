package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
)

// openRereadable opens a file, or - for standard input. What can be read only once is first copied.
func openRereadable(ctx context.Context, path string) (_ *os.File, err error) {
	source := os.Stdin
	if path != "-" {
		if source, err = os.Open(path); err != nil {
			return nil, err
		}
	}
	info, err := source.Stat()
	if err == nil && info.Mode().IsRegular() {
		return source, nil
	}
	defer source.Close()
	if err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name a file in it", path)
	}
	return spool(func(file io.Writer) error {
		return unlessInterrupted(ctx, func() error {
			_, err := io.Copy(file, source)
			return err
		})
	})
}

// spool returns a temporary file that fill has written. It has no name, so it goes when the process does, however that ends.
func spool(fill func(io.Writer) error) (*os.File, error) {
	file, err := os.CreateTemp("", "spotwatch-")
	if err != nil {
		return nil, err
	}
	if err = errors.Join(os.Remove(file.Name()), fill(file)); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// unlessInterrupted runs a read that cannot be cancelled, such as one of standard input, and abandons it if ctx ends.
func unlessInterrupted(ctx context.Context, read func() error) error {
	done := make(chan error, 1)
	go func() { done <- read() }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
