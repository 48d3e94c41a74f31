package roads

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"spotwatch/db"
	"spotwatch/geo"
	"spotwatch/internal/gazetteer"
	"spotwatch/internal/graph"
	"spotwatch/internal/spot"
	"spotwatch/osm/pbf"
)

// Options say how to load an extract.
type Options struct {
	Region spot.Region
	Source string // what `roads show` calls the extract
	// OnProgress, if set, is told the share of the work that is done, from 0 to 1.
	OnProgress func(share float64)
}

// Load makes roads and places of what an .osm.pbf extract has in the region, and stores them in place of any earlier ones.
// If it fails, nothing has changed.
func Load(ctx context.Context, store *db.Store, extract io.ReadSeeker, o Options) (db.RoadsInfo, error) {
	if o.OnProgress == nil {
		o.OnProgress = func(float64) {}
	}
	builder, collector := graph.NewBuilder(o.Region.Bounds), gazetteer.NewCollector(o.Region.Bounds)
	covered := geo.EmptyBox
	// A file has its nodes first. Reading it backwards, one kind at a time, spares keeping the nodes that nothing uses.
	err := readPasses(ctx, extract, func(share float64) { o.OnProgress(0.7 * share) },
		pbf.Handler{Relation: both(builder.Relation, collector.Relation)},
		pbf.Handler{Way: both(builder.Way, collector.Way)},
		pbf.Handler{Node: func(n *pbf.Node) {
			builder.Node(n)
			collector.Node(n)
			covered = covered.With(n.Point())
		}})
	if err != nil {
		return db.RoadsInfo{}, err
	}
	places := collector.Places()
	g, err := builder.Build(ctx)
	if errors.Is(err, graph.ErrNoRoads) {
		return db.RoadsInfo{}, explainNoRoads(covered, o.Region)
	} else if err != nil {
		return db.RoadsInfo{}, err
	}
	o.OnProgress(0.85)
	gazetteer.Describe(places, func(p geo.Point) string { return g.RoadName(p, besideRoadMeters) })
	o.OnProgress(0.9)

	stats := g.Stats()
	info := db.RoadsInfo{Source: o.Source, LoadedAt: time.Now(), Junctions: stats.Junctions, Kilometers: stats.Kilometers, Places: len(places)}
	return info, store.ReplaceRoads(ctx, info, func(w io.Writer) error { return encode(w, places, g) })
}

func both[T any](first, second func(T)) func(T) {
	return func(element T) {
		first(element)
		second(element)
	}
}

// readPasses reads the whole extract once for each handler.
func readPasses(ctx context.Context, extract io.ReadSeeker, onProgress func(share float64), passes ...pbf.Handler) error {
	size, err := extract.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	counted := &countingReader{Reader: extract, onRead: func(total int64) { onProgress(float64(total) / float64(max(size, 1)*int64(len(passes)))) }}
	for _, handler := range passes {
		if _, err := extract.Seek(0, io.SeekStart); err != nil {
			return err
		}
		if err := pbf.Read(ctx, counted, handler); err != nil {
			return err
		}
	}
	return nil
}

// countingReader reports how many bytes have been read so far, after each read.
type countingReader struct {
	io.Reader
	total  int64
	onRead func(total int64)
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.total += int64(n)
	r.onRead(r.total)
	return n, err
}

func explainNoRoads(covered geo.Box, region spot.Region) error {
	if covered == geo.EmptyBox || covered.Intersects(region.Bounds) {
		return fmt.Errorf("%w. It may be cut short, or hold other things than roads", graph.ErrNoRoads)
	}
	format := func(b geo.Box) string { return fmt.Sprintf("%.2f,%.2f,%.2f,%.2f", b.West, b.South, b.East, b.North) }
	return fmt.Errorf("%w: it covers %s, which is outside %s (%s). Choose another extract, or set REGION_BOUNDS as the server has it",
		graph.ErrNoRoads, format(covered), region.Name, format(region.Bounds))
}
