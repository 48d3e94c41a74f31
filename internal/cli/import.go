package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime/debug"
	"sync"
	"time"

	"spotwatch/db"
	"spotwatch/geo"
	"spotwatch/internal/config"
	"spotwatch/internal/dataset"
	"spotwatch/internal/roads"
)

type importCommand struct {
	File            string `arg:"" optional:"" help:"The file, or - for standard input."`
	dataset.Options `embed:""`
	Undo            string `placeholder:"SOURCE" help:"Remove the spots imported under this --source, or 'unnamed' for none. Takes no file."`
}

// importMemory is the point from which garbage is collected early, so that a large import fits beside the server.
const importMemory = 240 << 20

var errDryRun = errors.New("dry run")

// transact runs work in an import's transaction, and rolls it back after a dry run.
func (c importCommand) transact(ctx context.Context, store *db.Store, work func(*db.Importer) error) error {
	err := store.Import(ctx, func(target *db.Importer) error {
		if err := work(target); err != nil || !c.DryRun {
			return err
		}
		return errDryRun
	})
	if errors.Is(err, errDryRun) {
		return nil
	}
	return err
}

// Validate is called by the parser, so that its errors get the exit status of a mistyped command.
func (c importCommand) Validate() error {
	switch {
	case c.Undo == "" && c.File == "":
		return errors.New("name the file to import, or - for standard input")
	case c.Undo != "" && !reflect.DeepEqual(c, importCommand{Undo: c.Undo, Options: dataset.Options{DryRun: c.DryRun}}):
		return errors.New("--undo takes no file, and no option but --dry-run")
	}
	return nil
}

func (c importCommand) Run(ctx context.Context, cfg config.Config) error {
	if c.Undo != "" {
		return c.undo(ctx, cfg)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(importMemory)
	}
	file, err := openRereadable(ctx, c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}

	return withStore(ctx, cfg, func(d *database) error {
		bar := newProgressBar("Importing")
		c.Region, c.Now, c.AreaAt, c.OnProgress = cfg.Region, time.Now(), areaLookup(ctx, d.store), bar.set
		c.OnProblem = func(problem string) {
			bar.clear()
			tell("%s", problem)
		}
		var summary dataset.Summary
		err := c.transact(ctx, d.store, func(target *db.Importer) (err error) {
			if summary, err = dataset.Import(ctx, io.NewSectionReader(file, 0, size), target, c.Options); err != nil {
				return fmt.Errorf("nothing was imported: %w", err)
			}
			return nil
		})
		bar.clear()
		if err == nil {
			c.report(summary)
		}
		return err
	})
}

// areaLookup reads the built-in roads only once a row needs them. Where they name no area, the road stands for it.
func areaLookup(ctx context.Context, store *db.Store) func(geo.Point) (string, error) {
	open := sync.OnceValues(func() (*roads.Network, error) { return roads.Open(ctx, store) })
	return func(p geo.Point) (string, error) {
		network, err := open()
		if network == nil {
			return "", err
		}
		area := network.Places.Area(p)
		if area == "" {
			area, _ = network.At(p)
		}
		return area, err
	}
}

func (c importCommand) report(summary dataset.Summary) {
	for _, note := range summary.Notes {
		say("%s", note)
	}
	var updated string
	if c.Update {
		updated = fmt.Sprintf(", %d updated", summary.Updated)
	}
	say("%s: %d added%s, %d unchanged, %d skipped.", c.outcome("Imported"), summary.Added, updated, summary.Unchanged, summary.Skipped)
}

func (c importCommand) outcome(done string) string {
	if c.DryRun {
		return "Dry run, nothing written"
	}
	return done
}

func (c importCommand) undo(ctx context.Context, cfg config.Config) error {
	return withExistingStore(ctx, cfg, func(d *database) error {
		var removal db.Removal
		err := c.transact(ctx, d.store, func(target *db.Importer) (err error) {
			removal, err = dataset.Undo(ctx, target, c.Undo, cfg.Region)
			return err
		})
		if err != nil {
			return err
		}
		if removal.Rejected > 0 {
			say("Spots that a moderator rejected or merged (%d) will not come back when their rows are imported again.", removal.Rejected)
		}
		if removal.Kept > 0 {
			say("Spots into which other reports were merged (%d) stay, since those reports would go with them.", removal.Kept)
		}
		say("%s: %d removed.", c.outcome("Undone"), len(removal.Forgotten)+removal.Rejected)
		return nil
	})
}
