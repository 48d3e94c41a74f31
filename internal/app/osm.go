package app

import (
	"time"

	"spotwatch/db"
	"spotwatch/internal/config"
	"spotwatch/internal/live"
	"spotwatch/internal/place"
	"spotwatch/internal/route"
	"spotwatch/internal/visitor"
	"spotwatch/osm"
)

// newOSM builds what uses a geocoder or a router. Both work, as far as they can, with none set up.
func newOSM(
	cfg config.Config, store *db.Store, spots *live.Map, keys *visitor.Keys,
	now func() time.Time, onCall func(service, outcome string, took time.Duration),
) (*place.Finder, *route.Planner) {
	options := osm.Options{Leases: store, Now: now, OnCall: onCall}
	var geocoder place.Geocoder
	if g := osm.NewGeocoder(cfg.OSM, osm.Area{Bounds: cfg.Region.Bounds, Country: cfg.Region.Country}, options); g != nil {
		geocoder = g
	}
	return place.NewFinder(geocoder, store, keys, spots, cfg.Region, now), route.NewPlanner(osm.NewRouter(cfg.OSM, options), spots, now)
}
