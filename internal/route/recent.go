package route

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/maypok86/otter/v2"

	"spotwatch/osm"
)

const (
	recentFor       = 2 * time.Minute
	maxRecentPoints = 1_000_000 // 16 MB
	// entryPoints is the weight of an entry apart from its lines.
	entryPoints = 20
)

// recentPaths remembers the router's answers, so that a retry on a bad link costs no call.
// It is in memory only: a trip says where someone is about to be.
type recentPaths struct {
	router  *osm.Router
	answers *otter.Cache[tripKey, answer]
}

type tripKey = [sha256.Size]byte

type answer struct {
	paths []osm.Path
	err   error
}

func newRecentPaths(router *osm.Router) *recentPaths {
	return &recentPaths{router: router, answers: otter.Must(&otter.Options[tripKey, answer]{
		MaximumWeight:    maxRecentPoints,
		ExpiryCalculator: otter.ExpiryWriting[tripKey, answer](recentFor),
		Weigher: func(_ tripKey, a answer) uint32 {
			points := entryPoints
			for _, path := range a.paths {
				points += len(path.Line)
			}
			return uint32(points)
		},
	})}
}

// paths is osm.Router.Paths, except that callers share the result and must not change it.
func (r *recentPaths) paths(ctx context.Context, trip osm.Trip) ([]osm.Path, error) {
	key := sha256.Sum256(fmt.Append(nil, trip))
	if known, ok := r.answers.GetIfPresent(key); ok {
		return known.paths, known.err
	}
	paths, err := r.router.Paths(ctx, trip)
	if err == nil || errors.Is(err, osm.ErrNoRoute) {
		r.answers.Set(key, answer{paths, err})
	}
	return paths, err
}
