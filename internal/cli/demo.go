package cli

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"time"

	"spotwatch/internal/config"
	"spotwatch/internal/demo"
	"spotwatch/internal/roads"
)

// demoSettings shows and credits the invented streets, unless the operator has named other sources.
func demoSettings(cfg config.Config) config.Config {
	cfg.Demo = true
	if os.Getenv("BASEMAP_URL") == "" {
		cfg.BasemapURL, cfg.BasemapAttribution = demo.BasemapURL, demo.Attribution
	}
	if !cfg.OSM.HasRouterURL() && !cfg.OSM.HasGeocoderURL() {
		cfg.RoadsAttribution = demo.Attribution
	}
	return cfg
}

// loadDemo fills the throwaway database with the invented town.
func (s *server) loadDemo(ctx context.Context) error {
	town := demo.NewTown(s.cfg.Region)
	s.basemap = town.Basemap()
	var extract bytes.Buffer
	if err := town.WritePBF(&extract); err != nil {
		return err
	}
	options := roads.Options{Region: s.cfg.Region, Source: demo.Attribution}
	if _, err := roads.Load(ctx, s.store, bytes.NewReader(extract.Bytes()), options); err != nil {
		return fmt.Errorf("load the demo's streets: %w", err)
	}
	return s.store.ImportSpots(ctx, town.Spots(time.Now()))
}
