// Package roads manages the built-in roads and places: it makes them from an OpenStreetMap extract, stores them in
// Postgres, and keeps each replica's copy in memory up to date.
package roads

import (
	"bufio"
	"context"
	"encoding/gob"
	"io"

	"spotwatch/db"
	"spotwatch/geo"
	"spotwatch/internal/gazetteer"
	"spotwatch/internal/graph"
)

// besideRoadMeters is how far from a road a point may be and still be described by it.
const besideRoadMeters = 150

// Network is the roads and places of one load. It never changes, and is safe for concurrent use.
type Network struct {
	Graph  *graph.Graph
	Places *gazetteer.Gazetteer
}

// At names the road beside p and the area around it. Either may be empty, and both are if n is nil.
func (n *Network) At(p geo.Point) (road, area string) {
	if n == nil {
		return "", ""
	}
	return n.Graph.RoadName(p, besideRoadMeters), n.Places.Area(p)
}

// Open reads the stored roads into memory. It returns nil if there are none.
func Open(ctx context.Context, store *db.Store) (*Network, error) {
	w := NewWatcher(store, func(*Network) {})
	err := w.Refresh(ctx)
	return w.Current(), err
}

func encode(w io.Writer, places []gazetteer.Place, g *graph.Graph) error {
	if err := gob.NewEncoder(w).Encode(places); err != nil {
		return err
	}
	return g.Encode(w)
}

// decode fails with graph.ErrFormat if it cannot read the bytes.
func decode(r io.Reader) (*Network, error) {
	buffered := bufio.NewReader(r) // gob would otherwise buffer it too, and read on into the graph
	var places []gazetteer.Place
	if err := gob.NewDecoder(buffered).Decode(&places); err != nil {
		return nil, graph.ErrFormat
	}
	indexed := make(chan *gazetteer.Gazetteer, 1)
	go func() { indexed <- gazetteer.New(places) }()
	g, err := graph.Decode(buffered)
	if err != nil {
		return nil, err
	}
	return &Network{Graph: g, Places: <-indexed}, nil
}
