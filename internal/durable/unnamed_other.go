//go:build !linux

package durable

import (
	"errors"
	"os"
)

func createUnnamed(string) (draft *os.File, link func() error, err error) {
	return nil, nil, errors.ErrUnsupported
}
