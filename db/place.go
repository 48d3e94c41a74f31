package db

import (
	"context"
	"errors"
	"time"
)

const (
	maxCachedLookups = 100_000
	// lookupRetention is longer than a look-up stays fresh: an old answer still serves while the geocoder is down.
	lookupRetention = 90 * 24 * time.Hour
)

// CachedLookup returns what was saved under key, and when. It returns nil if nothing was.
func (s *Store) CachedLookup(ctx context.Context, key []byte) (sealed []byte, fetchedAt time.Time, err error) {
	err = s.pool.row(ctx, `SELECT sealed, fetched_at FROM place_cache WHERE key = $1`, []any{key}, &sealed, &fetchedAt)
	return sealed, fetchedAt, err
}

// SaveLookup caches a geocoder's answer, and drops the oldest if the cache is full.
func (s *Store) SaveLookup(ctx context.Context, key, sealed []byte, now time.Time) error {
	// The hour is enough to expire it by, and too coarse to match against an access log.
	return s.pool.exec(ctx, `
		WITH saved AS (
			INSERT INTO place_cache (key, sealed, fetched_at) VALUES ($1, $2, $3)
			ON CONFLICT (key) DO UPDATE SET sealed = $2, fetched_at = $3, position = DEFAULT
			RETURNING position
		)
		DELETE FROM place_cache WHERE position <= (SELECT position FROM saved) - $4 AND key <> $1`,
		key, sealed, now.Truncate(time.Hour), maxCachedLookups)
}

// PurgePlaces drops old look-ups, and expired leases.
func (s *Store) PurgePlaces(ctx context.Context, now time.Time) error {
	return errors.Join(
		s.purge(ctx, `DELETE FROM place_cache`, `place_cache WHERE fetched_at < $1`, now.Add(-lookupRetention)),
		s.purge(ctx, `DELETE FROM turns`, `turns WHERE free_at < least($1, now()) - interval '1 minute'`, now),
	)
}
