package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"spotwatch/db/dump"
	"spotwatch/internal/config"
	"spotwatch/internal/durable"
	"spotwatch/internal/salt"
)

const backupAdvice = "It leaves out the built-in roads, which `spotwatch roads load` makes again.\n" +
	"It holds only the salt's fingerprint, not the salt, which a restore needs to keep voters tied to their votes. " +
	"Keep the output of `spotwatch salt show` in another safe place."

type backupCommand struct {
	File string `arg:"" help:"The file to write, or - for standard output. An older one is replaced only by a whole backup."`
}

// Run does not migrate, so that a backup made before an upgrade suits the old release too.
func (c backupCommand) Run(ctx context.Context, cfg config.Config) error {
	if err := requireData(cfg); err != nil {
		return err
	}
	return withPostgres(ctx, cfg, func(d *database) error {
		write := func(file *os.File) error { return dump.Write(ctx, d.url, file) }
		if c.File == "-" {
			if err := write(os.Stdout); err != nil {
				return err
			}
			tell("Wrote the backup. %s", backupAdvice)
			return nil
		}
		if err := durable.Write(c.File, write); err != nil {
			return fmt.Errorf("back up to %s: %w", c.File, err)
		}
		say("Wrote %s. %s", c.File, backupAdvice)
		return nil
	})
}

type restoreCommand struct {
	File         string `arg:"" help:"A file that backup wrote, or - for standard input."`
	Overwrite    bool   `aliases:"force" help:"Replace the spots and moderators that the database already holds."`
	ForgetVoters bool   `help:"Go on without the backup's salt: totals stay, and who voted is forgotten."`
}

func (c restoreCommand) Run(ctx context.Context, cfg config.Config) error {
	file, err := openRereadable(ctx, c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	archive, err := dump.Inspect(ctx, file)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	return withStore(ctx, cfg, func(d *database) error {
		if err := d.withKeeper(ctx, func(keeper *salt.Keeper) error { return c.restore(ctx, d, keeper, archive) }); err != nil {
			return err
		}
		say("Restored the backup. Running servers reload the map, and clients that sync start afresh.")
		say("Spots that were erased since the backup are back, and so are removed moderators and old passwords. Check them.")
		say("Built-in roads are not part of a backup: any that were loaded here have been kept.")
		return d.awaitServers(ctx)
	})
}

func (c restoreCommand) restore(ctx context.Context, d *database, keeper *salt.Keeper, archive *dump.Archive) error {
	_, err := keeper.Find(archive.Fingerprint)
	saltMissing := errors.Is(err, salt.ErrMismatch)
	if err != nil && !saltMissing {
		return err
	}
	if saltMissing && archive.Fingerprint != nil && !c.ForgetVoters {
		return errors.New("nothing was restored: the backup was made with another salt. Set HASH_SALT to what `spotwatch salt show` " +
			"printed where it was made. If that is lost, pass --forget-voters, which keeps every total and forgets who voted")
	}
	if err := archive.Restore(ctx, d.url, c.Overwrite); errors.Is(err, dump.ErrNotEmpty) {
		return fmt.Errorf("nothing was restored: %w. Pass --overwrite to replace them", err)
	} else if err != nil {
		return err
	}
	if err := d.store.Reweigh(ctx, time.Now()); err != nil {
		return err
	}
	if saltMissing {
		return keeper.Rotate(ctx, d.store)
	}
	_, err = keeper.Current(ctx, d.store) // so that an embedded database needs HASH_SALT only this once
	return err
}
