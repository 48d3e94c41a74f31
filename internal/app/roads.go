package app

import (
	"context"
	"errors"

	"spotwatch/internal/graph"
	"spotwatch/internal/roads"
)

// openRoads reads the built-in roads before the first request, which would otherwise fail or go to a public server.
func (a *App) openRoads(ctx context.Context) error {
	s := a.server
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
	a.Notes = append(s.Config.OSM.Notes(s.Roads.Current() != nil), a.Notes...)
	return nil
}

// RefreshRoads takes the stored roads now, without waiting for the next poll.
func (a *App) RefreshRoads(ctx context.Context) error { return a.server.Roads.Refresh(ctx) }
