package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"spotwatch/db"
	"spotwatch/db/localpg"
	"spotwatch/internal/config"
	"spotwatch/internal/salt"
	"spotwatch/migrations"
)

// embeddedName is the database in an embedded cluster, which serves nothing else.
const embeddedName = "postgres"

// database is the Postgres that the settings name.
type database struct {
	url     string
	cluster *localpg.Cluster // nil for an external one
	cfg     config.Config
	store   *db.Store // set by withStore
}

// withPostgres runs work with Postgres up, and its contents untouched.
func withPostgres(ctx context.Context, cfg config.Config, work func(*database) error) error {
	if cfg.DatabaseURL != "" {
		d := &database{url: cfg.DatabaseURL, cfg: cfg}
		if err := db.RequireSessions(ctx, d.url); err != nil {
			return d.nameSetting(err)
		}
		return work(d)
	}
	if !cfg.Demo && !localpg.Exists(cfg.DataDir) {
		tell("Creating a new, empty database in %s.", cfg.DataDir)
	}
	cluster, err := localpg.Open(ctx, cfg.DataDir)
	if err != nil {
		return dataDirError(cfg, err)
	}
	err = work(&database{url: cluster.URL(embeddedName), cluster: cluster, cfg: cfg})
	return errors.Join(err, cluster.Close())
}

// requireData fails if the embedded database has yet to be created.
func requireData(cfg config.Config) error {
	if cfg.DatabaseURL == "" && !localpg.Exists(cfg.DataDir) {
		return dataDirError(cfg, errors.New("there is no database here. Run this as the server's user, with its DATA_DIR or DATABASE_URL"))
	}
	return nil
}

// withStore runs work on the database, brought up to date.
func withStore(ctx context.Context, cfg config.Config, work func(*database) error) error {
	return withPostgres(ctx, cfg, func(d *database) (err error) {
		if err := migrations.Up(ctx, d.url); err != nil {
			return d.nameSetting(err)
		}
		if d.store, err = db.Open(ctx, d.url); err != nil {
			return d.nameSetting(err)
		}
		defer d.store.Close()
		if err := d.store.Reweigh(ctx, time.Now()); err != nil {
			return d.nameSetting(err)
		}
		return work(d)
	})
}

// withExistingStore is withStore for a command that would seem to succeed on a new, empty database.
func withExistingStore(ctx context.Context, cfg config.Config, work func(*database) error) error {
	if err := requireData(cfg); err != nil {
		return err
	}
	return withStore(ctx, cfg, work)
}

// nameSetting starts an error with the setting that chose the database.
func (d *database) nameSetting(err error) error {
	if d.cluster == nil {
		return fmt.Errorf("DATABASE_URL: %w", err)
	}
	return dataDirError(d.cfg, err)
}

func dataDirError(cfg config.Config, err error) error {
	return fmt.Errorf("DATA_DIR (%s): %w", cfg.DataDir, err)
}

// withKeeper runs work while no other command can change the embedded database's salt.
func (d *database) withKeeper(ctx context.Context, work func(*salt.Keeper) error) error {
	if d.cluster == nil {
		return work(salt.FromSetting(d.cfg.HashSalt))
	}
	keeper, err := salt.OpenFolder(ctx, d.cfg.DataDir, d.cfg.HashSalt)
	if err != nil {
		return d.nameSetting(err)
	}
	return errors.Join(work(keeper), keeper.Close())
}
