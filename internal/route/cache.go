package route

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/maypok86/otter/v2"

	"spotwatch/internal/travel"
	"spotwatch/osm"
)

const (
	cacheTTL        = 2 * time.Minute
	maxCachedPoints = 1_000_000 // 16 MB
	// entryPoints stands for the memory that an entry takes besides its lines.
	entryPoints = 60
)

// pathCache holds a router's recent answers, so that a retry on a bad link costs no call.
// It is in memory only, because a trip says where someone is about to be.
type pathCache = otter.Cache[string, answer]

type answer struct {
	paths []travel.Path
	err   error
}

func newPathCache() *pathCache {
	return otter.Must(&otter.Options[string, answer]{
		MaximumWeight:    maxCachedPoints,
		ExpiryCalculator: otter.ExpiryWriting[string, answer](cacheTTL),
		Weigher: func(_ string, a answer) uint32 {
			points := entryPoints
			for _, path := range a.paths {
				points += len(path.Line)
			}
			return uint32(points)
		},
	})
}

// cachedPaths is osm.Router.Paths, except that callers share the result and must not change it.
func (p *Planner) cachedPaths(ctx context.Context, trip osm.Trip) ([]travel.Path, error) {
	key := fmt.Sprint(trip)
	if known, ok := p.cache.GetIfPresent(key); ok {
		return known.paths, known.err
	}
	paths, err := p.router.Paths(ctx, trip)
	if err == nil || errors.Is(err, travel.ErrNoRoute) {
		p.cache.Set(key, answer{paths, err})
	}
	return paths, err
}
