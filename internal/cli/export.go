package cli

import (
	"context"
	"os"

	"spotwatch/internal/config"
	"spotwatch/internal/dataset"
)

type exportCommand struct {
	Format dataset.Format `enum:"csv,geojson,json" default:"csv" help:"One of csv, geojson and json."`
}

func (c exportCommand) Run(ctx context.Context, cfg config.Config) error {
	if err := requireData(cfg); err != nil {
		return err
	}
	return withStore(ctx, cfg, func(d *database) error {
		exporter := dataset.NewExporter(os.Stdout, c.Format, cfg.DataLicense)
		if err := d.store.EachPublicSpot(ctx, exporter.Write); err != nil {
			return err
		}
		return exporter.Close()
	})
}
