package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"spotwatch/db"
	"spotwatch/internal/config"
	"spotwatch/internal/dataset"
)

const progressSteps = 1000

type importCommand struct {
	File      string   `arg:"" help:"The file, or - for standard input."`
	Map       []string `sep:"none" placeholder:"FIELD=COLUMN" help:"Read a field from this column. Repeatable."`
	Set       []string `sep:"none" placeholder:"FIELD=VALUE" help:"Give every row this value. Repeatable."`
	SkipBad   bool     `help:"Name the bad rows and import the others."`
	DryRun    bool     `help:"Check and count, but write nothing."`
	DateOrder string   `placeholder:"dmy|mdy|ymd" help:"How to read a date such as 03/04/2026."`
	Sheet     string   `placeholder:"NAME" help:"The sheet of a workbook to read."`
	Encoding  string   `placeholder:"NAME" help:"For text that is not UTF-8, as in windows-1252."`
	Source    string   `placeholder:"NAME" help:"Compare rows only with those imported under this name."`
}

func (c importCommand) Run(ctx context.Context, cfg config.Config) error {
	file, size, err := openRereadable(ctx, c.File)
	if err != nil {
		return err
	}
	defer file.Close()

	return withStore(ctx, cfg, func(d *database) error {
		bar := progressbar.NewOptions(progressSteps, progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
			progressbar.OptionSetDescription("Importing"), progressbar.OptionThrottle(100*time.Millisecond))
		options := dataset.Options{
			Map: c.Map, Set: c.Set, DateOrder: c.DateOrder, Encoding: c.Encoding, Sheet: c.Sheet, Source: c.Source,
			SkipBad: c.SkipBad, DryRun: c.DryRun, Region: cfg.Region, Now: time.Now(),
			// A bar that cannot be drawn is no reason to stop.
			OnProgress: func(share float64) { _ = bar.Set(int(share * (progressSteps - 1))) },
			OnProblem: func(problem string) {
				_ = bar.Clear()
				tell("%s", problem)
			},
		}
		var summary dataset.Summary
		err := d.store.Import(ctx, func(target *db.Importer) (err error) {
			if summary, err = dataset.Import(ctx, io.NewSectionReader(file, 0, size), target, options); err != nil {
				return fmt.Errorf("nothing was imported: %w", err)
			}
			return nil
		})
		_ = bar.Clear()
		if err == nil {
			c.report(summary)
		}
		return err
	})
}

func (c importCommand) report(summary dataset.Summary) {
	for _, note := range summary.Notes {
		say("%s", note)
	}
	outcome := "Imported"
	if c.DryRun {
		outcome = "Dry run, nothing written"
	}
	say("%s: %d added, %d unchanged, %d skipped.", outcome, summary.Added, summary.Unchanged, summary.Skipped)
}

// openRereadable opens a file, or - for standard input. What can be read only once is first copied.
func openRereadable(ctx context.Context, path string) (_ *os.File, size int64, err error) {
	source := os.Stdin
	if path != "-" {
		if source, err = os.Open(path); err != nil {
			return nil, 0, err
		}
	}
	info, err := source.Stat()
	if err == nil && info.Mode().IsRegular() {
		return source, info.Size(), nil
	}
	defer source.Close()
	if err == nil && info.IsDir() {
		return nil, 0, fmt.Errorf("%s is a folder; name a file in it", path)
	}

	spool, err := os.CreateTemp("", "spotwatch-import-")
	if err != nil {
		return nil, 0, err
	}
	// With no name, the copy goes when the process does, however it ends.
	err = errors.Join(os.Remove(spool.Name()), unlessInterrupted(ctx, func() error {
		_, err := io.Copy(spool, source)
		return err
	}))
	if err != nil {
		return nil, 0, errors.Join(err, spool.Close())
	}
	size, err = spool.Seek(0, io.SeekCurrent)
	return spool, size, err
}
