package cli

import (
	"context"
	"errors"
	"os"

	"spotwatch/internal/config"
	"spotwatch/internal/dataset"
)

type exportCommand struct {
	Format dataset.Format `enum:"csv,geojson,json" default:"csv" help:"One of csv, geojson and json."`
	BOM    bool           `help:"Start CSV with a byte-order mark, without which Excel garbles accents and other scripts."`
}

func (c exportCommand) Validate() error {
	if c.BOM && c.Format != dataset.CSV {
		return errors.New("--bom is for --format csv")
	}
	return nil
}

func (c exportCommand) Run(ctx context.Context, cfg config.Config) error {
	return withExistingStore(ctx, cfg, func(d *database) error {
		exporter := dataset.NewExporter(os.Stdout, c.Format, cfg.DataLicense, c.BOM)
		if err := d.store.EachPublicSpot(ctx, exporter.Write); err != nil {
			return err
		}
		return exporter.Close()
	})
}
