package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"

	"spotwatch/db/localpg"
)

type serveCommand struct {
	Demo bool `help:"Show an invented town with made-up spots, from a database that is erased when the server stops."`
}

func (c serveCommand) Run(ctx context.Context, spec openAPI) error {
	limitGarbage()
	err := c.serve(ctx, spec)
	if ctx.Err() != nil && errors.Is(err, context.Canceled) { // told to stop while still starting
		return nil
	}
	return err
}

func (c serveCommand) serve(ctx context.Context, spec openAPI) error {
	if c.Demo {
		dir, erase, err := localpg.TempDir()
		if err != nil {
			return err
		}
		defer erase() //nolint:errcheck // it is only a temporary folder
		if err := errors.Join(os.Setenv("DATA_DIR", dir), os.Unsetenv("DATABASE_URL"), os.Unsetenv("HASH_SALT")); err != nil {
			return err
		}
	}
	cfg, err := loadSettings()
	if err != nil {
		return err
	}
	if c.Demo {
		cfg = demoSettings(cfg)
	}

	if cfg.DatabaseURL == "" {
		release, err := localpg.Claim(cfg.DataDir)
		if errors.Is(err, localpg.ErrClaimed) {
			err = fmt.Errorf("%w. Stop it, or give this one another DATA_DIR. Replicas share a DATABASE_URL instead", err)
		}
		if err != nil {
			return dataDirError(cfg, err)
		}
		defer release() //nolint:errcheck // the process is about to end, which releases it too
	}
	socket, err := net.Listen("tcp", cfg.Addr)
	if err != nil {
		return fmt.Errorf("ADDR: %w. Choose a free port on an address of this machine, as in ADDR=127.0.0.1:3001", err)
	}
	defer socket.Close()
	return withStore(ctx, cfg.Bound(socket.Addr()), func(d *database) error {
		return (&server{database: d, spec: spec, socket: socket.(*net.TCPListener)}).run(ctx)
	})
}
