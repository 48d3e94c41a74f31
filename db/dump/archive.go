package dump

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"

	"spotwatch/db/localpg"
	"spotwatch/migrations"
)

// ErrNotBackup means that a file was not written by [Write].
var ErrNotBackup = errors.New("not a Spotwatch backup")

// The one row of each of these tables, as pg_restore prints it.
var (
	versionRow     = regexp.MustCompile(`(?m)^COPY (.+)\.schema_migrations \(.*\n(\d+)\t`)
	fingerprintRow = regexp.MustCompile(`(?m)^COPY .+\.salt \(.*\nt\t\\\\x([0-9a-f]+)`)
)

// Archive is a backup file that this release can restore.
type Archive struct {
	Fingerprint []byte // of the salt behind its hashes; empty if no server ever ran on it

	file    *os.File
	schema  string
	version int // of the last migration
	tools   string
}

// Inspect reads what a backup says of itself. It can return ErrNotBackup and migrations.ErrNewer.
func Inspect(ctx context.Context, file *os.File) (*Archive, error) {
	major, err := oldestReader(file)
	if err != nil {
		return nil, err
	}
	tools, err := localpg.ClientTools(ctx, major)
	if err != nil {
		return nil, err
	}
	a := &Archive{file: file, tools: tools}
	var script strings.Builder
	pgRestore := a.toScript(ctx, "--data-only", "--table=schema_migrations", "--table=salt")
	pgRestore.Stdout = &script
	if err := pgRestore.run(); err != nil {
		return nil, fmt.Errorf("%w, or it is damaged: %w", ErrNotBackup, err)
	}

	row := versionRow.FindStringSubmatch(script.String())
	if row == nil || !strings.Contains(script.String(), ".salt (") {
		return nil, ErrNotBackup
	}
	a.schema = row[1]
	if a.version, err = strconv.Atoi(row[2]); err == nil {
		err = migrations.Check(a.version)
	}
	if row := fingerprintRow.FindStringSubmatch(script.String()); row != nil && err == nil {
		a.Fingerprint, err = hex.DecodeString(row[1])
	}
	return a, err
}

// oldestReader returns the oldest Postgres whose pg_restore knows the archive's format, which its header names.
func oldestReader(file io.ReaderAt) (major int, err error) {
	const magic = "PGDMP\x01" // The next byte is the format's minor version.
	header := make([]byte, len(magic)+1)
	if _, err := file.ReadAt(header, 0); err != nil || !strings.HasPrefix(string(header), magic) {
		return 0, ErrNotBackup
	}
	switch format := header[len(magic)]; {
	case format <= 14:
		return localpg.OldestMajor, nil
	case format == 15:
		return 16, nil
	case format == 16:
		return 17, nil
	default:
		return localpg.NewestMajor + 1, nil
	}
}

// toScript prepares a pg_restore that prints the archive as SQL.
func (a *Archive) toScript(ctx context.Context, options ...string) *program {
	pgRestore := newProgram(ctx, a.tools, "pg_restore", append(options, "--file=-")...)
	pgRestore.Stdin = io.NewSectionReader(a.file, 0, math.MaxInt64)
	return pgRestore
}
