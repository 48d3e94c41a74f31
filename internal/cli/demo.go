package cli

import (
	"context"
	"os"
	"time"

	"spotwatch/internal/config"
	"spotwatch/internal/demo"
)

// demoSettings shows the invented streets as the base map, unless the operator has named another.
func demoSettings(cfg config.Config) config.Config {
	cfg.Demo = true
	if os.Getenv("BASEMAP_URL") == "" {
		cfg.BasemapURL, cfg.BasemapAttribution = demo.BasemapURL, demo.BasemapAttribution
	}
	return cfg
}

// loadDemo fills the throwaway database with the invented town.
func (s *server) loadDemo(ctx context.Context) error {
	town := demo.NewTown(s.cfg.Region)
	s.basemap = town.Basemap()
	return s.store.ImportSpots(ctx, town.Spots(time.Now()))
}
