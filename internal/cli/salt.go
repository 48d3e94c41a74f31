package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"spotwatch/internal/config"
	"spotwatch/internal/salt"
)

// newSaltTimeout covers a server that has requests to finish before it takes the new salt.
const newSaltTimeout = 15 * time.Second

type saltCommand struct {
	Show   showSaltCommand   `cmd:"" help:"Print the salt. Keep it secret, and apart from the backups."`
	Rotate rotateSaltCommand `cmd:"" help:"Move to a new salt: totals stay, and who voted is forgotten. With DATABASE_URL, give the new one as HASH_SALT."`
}

type showSaltCommand struct{}

func (showSaltCommand) Run(ctx context.Context, cfg config.Config) error {
	return withStore(ctx, cfg, func(d *database) error {
		secret, err := d.salt(ctx)
		if err == nil {
			say("%s", secret)
		}
		return err
	})
}

type rotateSaltCommand struct{}

func (rotateSaltCommand) Run(ctx context.Context, cfg config.Config) error {
	return withExistingStore(ctx, cfg, func(d *database) error {
		err := d.withKeeper(ctx, func(keeper *salt.Keeper) error { return keeper.Rotate(ctx, d.store) })
		if errors.Is(err, salt.ErrUnchanged) {
			return fmt.Errorf("%w. Make a new one with `openssl rand -hex 32`, set HASH_SALT to it and run this again", err)
		} else if err != nil {
			return err
		}
		say("Rotated the salt. Spots keep their totals; who reported, voted and flagged is forgotten.")
		say("Earlier backups go with the old salt, so make a new one.")
		return d.awaitServers(ctx)
	})
}

// salt returns the database's salt, and gives a new database its first.
func (d *database) salt(ctx context.Context) (secret string, err error) {
	err = d.withKeeper(ctx, func(keeper *salt.Keeper) (err error) {
		secret, err = keeper.Current(ctx, d.store)
		return err
	})
	if errors.Is(err, salt.ErrMismatch) {
		err = fmt.Errorf("%w. Set HASH_SALT to that salt. Or, to move to a new one, run `spotwatch salt rotate` with these "+
			"settings: it keeps every total and forgets who voted", err)
	}
	return secret, err
}

// awaitServers gives an embedded server time to take a new salt, and tells of any server that still has the old one.
func (d *database) awaitServers(ctx context.Context) error {
	for deadline := time.Now().Add(newSaltTimeout); ; time.Sleep(50 * time.Millisecond) {
		if behind, err := d.store.OldSaltInUse(ctx); err != nil || !behind {
			return err
		}
		if d.cluster == nil || time.Now().After(deadline) {
			say("A server still runs with the old salt. It serves reads, and refuses reports, votes and flags until you restart it with the new HASH_SALT.")
			return nil
		}
	}
}
