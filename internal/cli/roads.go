package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"spotwatch/db"
	"spotwatch/internal/config"
	"spotwatch/internal/roads"
	"spotwatch/osm"
)

type roadsCommand struct {
	Show showRoadsCommand `cmd:"" default:"1" help:"Describe the roads that are loaded. This is the default."`
	Load loadRoadsCommand `cmd:"" help:"Take roads and place names from an OpenStreetMap extract. Running servers switch over."`
	Drop dropRoadsCommand `cmd:"" help:"Remove the roads and place names."`
}

type loadRoadsCommand struct {
	Extract string `arg:"" optional:"" name:"file-or-url" help:"An .osm.pbf extract. For Uganda, the default is to download Geofabrik's."`
}

func (c loadRoadsCommand) Run(ctx context.Context, cfg config.Config) error {
	if c.Extract == "" && cfg.Region.Country != "UG" {
		return fmt.Errorf("name an .osm.pbf extract that covers %s, as a file or a URL. https://download.geofabrik.de has one for each country", cfg.Region.Name)
	}
	// Most of the memory is large arrays, which cost the collector nothing to scan. Collecting sooner nearly halves the peak.
	debug.SetGCPercent(25)
	return withStore(ctx, cfg, func(d *database) error {
		info, err := c.load(ctx, cfg, d.store)
		if err != nil {
			return fmt.Errorf("nothing was changed: %w", err)
		}
		describeRoads(info, cfg)
		say("Running servers switch to these roads within seconds.")
		return nil
	})
}

func (c loadRoadsCommand) load(ctx context.Context, cfg config.Config, store *db.Store) (db.RoadsInfo, error) {
	file, source, err := c.open(ctx)
	if err != nil {
		return db.RoadsInfo{}, err
	}
	defer file.Close()
	bar := newProgressBar("Loading roads")
	defer bar.clear()
	info, err := roads.Load(ctx, store, file, roads.Options{Region: cfg.Region, Source: source, OnProgress: bar.set})
	if err != nil {
		return info, fmt.Errorf("%s: %w", source, err)
	}
	return info, nil
}

// open returns the extract, and what to call it.
func (c loadRoadsCommand) open(ctx context.Context) (_ *os.File, source string, err error) {
	download := roads.Uganda
	if lower := strings.ToLower(c.Extract); strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://") {
		download = roads.Download{URL: c.Extract}
	} else if c.Extract != "" {
		file, err := openRereadable(ctx, c.Extract)
		return file, strings.ToValidUTF8(filepath.Base(c.Extract), "?"), err
	}

	tell("Downloading %s", download)
	file, err := spool(func(file io.Writer) error {
		bar := newProgressBar("Downloading")
		checked, err := download.Save(ctx, file, bar.set)
		if bar.clear(); err == nil && !checked {
			tell("No .md5 file is published beside it, so its checksum was not compared.")
		}
		return err
	})
	return file, download.String(), err
}

type showRoadsCommand struct{}

func (showRoadsCommand) Run(ctx context.Context, cfg config.Config) error {
	if err := requireData(cfg); err != nil {
		say("No roads are loaded, and there is no database in %s yet. Run `spotwatch roads load`.", cfg.DataDir)
		return nil //nolint:nilerr // on a new install this is the answer, and no fault
	}
	return withStore(ctx, cfg, func(d *database) error {
		switch info, err := d.store.RoadsInfo(ctx); {
		case err != nil:
			return err
		case info.ID == "":
			say("No roads are loaded. Run `spotwatch roads load`.")
		default:
			describeRoads(info, cfg)
		}
		return nil
	})
}

func describeRoads(info db.RoadsInfo, cfg config.Config) {
	say("Source  %s", info.Source)
	say("Loaded  %s", info.LoadedAt.In(cfg.Region.Zone).Format("2006-01-02 15:04 -07:00"))
	say("Roads   %.0f km, with %d junctions", info.Kilometers, info.Junctions)
	say("Places  %d", info.Places)
	say("Data    %s", osm.Attribution)
	if cfg.OSM.HasRouterURL() {
		say("VALHALLA_URL or OSRM_URL is set, so routes come from that server instead.")
	}
	if cfg.OSM.HasGeocoderURL() {
		say("NOMINATIM_URL or PHOTON_URL is set, so place search uses that server instead.")
	}
}

type dropRoadsCommand struct{}

func (dropRoadsCommand) Run(ctx context.Context, cfg config.Config) error {
	return withExistingStore(ctx, cfg, func(d *database) error {
		switch dropped, err := d.store.DropRoads(ctx); {
		case err != nil:
			return err
		case dropped:
			say("Dropped the roads and place names. Running servers stop using them within seconds.")
		default:
			say("No roads were loaded.")
		}
		return nil
	})
}
