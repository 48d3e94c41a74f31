package place

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"spotwatch/geo"
	"spotwatch/osm"
)

const (
	// leaseDuration outlasts a call and its wait for the pacer, so it matters only if a replica dies meanwhile.
	leaseDuration = 8 * time.Second
	pollInterval  = 100 * time.Millisecond
	// duplicateMeters is how near two places of one name must be to count as one, like a suburb and its market.
	duplicateMeters = 3000
)

// lookupTimeout is the longest that a visitor's spots wait for their places. Tests lengthen it.
var lookupTimeout = 2500 * time.Millisecond

// lookUp answers from the cache or the geocoder. The result is shared and must not be changed.
func (f *Finder) lookUp(ctx context.Context, q Query) ([]osm.Place, error) {
	timeout := time.After(f.timeout)
	text := norm.NFC.String(strings.ToLower(q.Text))
	awaitFinishedText := context.Context.Err
	if !q.Submitted && !f.geocoder.AsYouType() {
		awaitFinishedText = f.debouncer.record(q.Visitor, text)
	}
	key := f.cache.key(f.geocoder.Scope(), text)
	cached, cacheErr := f.cache.get(ctx, key)
	if cached.fresh {
		return cached.places, nil
	}
	if err := awaitFinishedText(ctx); err != nil {
		return nil, err
	}
	if err := q.Charge(); err != nil {
		return nil, err
	}

	// The call outlives its first caller: others may be waiting for it, and a late answer is cached for the retry.
	shared := context.WithoutCancel(ctx)
	result := f.inFlight.DoChan(key.String(), func() (any, error) {
		if cacheErr != nil {
			return f.fetch(shared, q.Text, key)
		}
		return f.fetchOnce(shared, q.Text, key)
	})
	err := osm.ErrBusy
	select {
	case r := <-result:
		if err = r.Err; err == nil {
			return r.Val.([]osm.Place), nil
		}
	case <-timeout:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if cached.found {
		return cached.places, nil
	}
	return nil, err
}

// fetchOnce calls the geocoder unless another replica is asking the same, in which case it waits for that answer.
func (f *Finder) fetchOnce(ctx context.Context, text string, key cacheKey) ([]osm.Place, error) {
	for start := time.Now(); time.Since(start) < f.timeout; time.Sleep(pollInterval) {
		release, acquired := f.acquireLease(ctx, "place:"+key.String())
		if !acquired {
			continue
		}
		defer release()
		if cached, _ := f.cache.get(ctx, key); cached.fresh {
			return cached.places, nil
		}
		return f.fetch(ctx, text, key)
	}
	return nil, osm.ErrBusy
}

// acquireLease reports whether this replica should make the look-up. If the database fails, every replica makes its own.
func (f *Finder) acquireLease(ctx context.Context, name string) (release func(), acquired bool) {
	acquiring, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	token, wait, err := f.cache.store.AcquireLease(acquiring, name, leaseDuration, 0)
	if err != nil {
		return func() {}, true
	}
	return func() {
		releasing, cancel := context.WithTimeout(ctx, storeTimeout)
		defer cancel()
		_ = f.cache.store.ReleaseLease(releasing, name, token, 0) // if this fails, the lease expires
	}, wait == 0
}

func (f *Finder) fetch(ctx context.Context, text string, key cacheKey) ([]osm.Place, error) {
	found, err := f.geocoder.Search(ctx, text)
	if err != nil {
		return nil, err
	}
	var places []osm.Place
	for _, p := range found {
		isDuplicate := func(other osm.Place) bool {
			return strings.EqualFold(p.Name, other.Name) && geo.Distance(p.Point, other.Point) <= duplicateMeters
		}
		if !slices.ContainsFunc(places, isDuplicate) {
			places = append(places, p)
		}
	}
	_ = f.cache.put(ctx, key, places) // the answer is good even if it cannot be kept
	return places, nil
}
