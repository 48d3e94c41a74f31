package app

import (
	"context"
	"errors"

	"spotwatch/internal/graph"
	"spotwatch/internal/place"
	"spotwatch/internal/roads"
	"spotwatch/internal/route"
	"spotwatch/osm"
)

// setUpPlacesAndRoutes wires any outside geocoder and router. It reads the built-in roads before the first request,
// which would otherwise fail or go to a public server.
func (a *App) setUpPlacesAndRoutes(ctx context.Context) error {
	s, cfg := a.server, a.server.Config
	options := osm.Options{Leases: s.Store, Now: s.Now, OnCall: s.Metrics.UpstreamCall}
	var geocoder place.Geocoder
	if g := osm.NewGeocoder(cfg.OSM, osm.Area{Bounds: cfg.Region.Bounds, Country: cfg.Region.Country}, options); g != nil {
		geocoder = g
	}
	s.Places = place.NewFinder(geocoder, s.Store, s.Keys, s.Spots, cfg.Region, s.Now)
	s.Routes = route.NewPlanner(osm.NewRouter(cfg.OSM, options), s.Spots, s.Now)

	s.Roads = roads.NewWatcher(s.Store, func(network *roads.Network) {
		select {
		case <-a.Ready(): // before then, the start-up message says it
			s.Log.Info("the built-in roads have changed", "loaded", network != nil)
		default:
		}
		if network == nil {
			network = &roads.Network{}
		}
		s.Routes.SetRoads(network.Graph)
		s.Places.SetGazetteer(network.Places)
	})
	if err := a.RefreshRoads(ctx); errors.Is(err, graph.ErrFormat) {
		s.Log.Error("cannot read the built-in roads", "error", err)
	} else if err != nil {
		return err
	}
	a.Notes = append(cfg.OSM.Notes(s.Roads.Current() != nil), a.Notes...)
	return nil
}

// RefreshRoads takes the stored roads now, without waiting for the next poll.
func (a *App) RefreshRoads(ctx context.Context) error { return a.server.Roads.Refresh(ctx) }
