package localpg

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"spotwatch/internal/durable"
)

// create builds the cluster beside its final place and then moves it there, so that a first start that is cut
// short leaves nothing that looks like a database.
func (c *Cluster) create(ctx context.Context) error {
	tools, err := newestServerTools(ctx, c.account)
	if err != nil {
		return err
	}
	draft := c.path(dataFolder + ".new")
	if err := errors.Join(os.RemoveAll(draft), os.Mkdir(draft, 0o700), c.account.chown(draft)); err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	folder, err := os.Open(draft)
	if err != nil {
		return err
	}
	defer folder.Close()

	// Sorting by bytes keeps indexes valid across upgrades of the C library. Letter case still follows Unicode.
	letters := "C.UTF-8"
	if runtime.GOOS == "darwin" {
		letters = "en_US.UTF-8"
	}
	initdb := c.account.command(ctx, filepath.Join(tools, "initdb"), "--username="+superuser,
		"--auth-local=trust", "--auth-host=reject", "--encoding=UTF8", "--locale=C", "--lc-ctype="+letters)
	if c.erase != nil {
		initdb.Args = append(initdb.Args, "--no-sync")
	}
	c.account.setDataDir(initdb, folder)
	var stderr bytes.Buffer
	initdb.Stderr = &stderr
	if err := initdb.Run(); err != nil {
		return fmt.Errorf("create the embedded database: %w\n%s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return durable.Rename(draft, c.path(dataFolder))
}
