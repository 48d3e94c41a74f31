package place

import (
	"context"
	"encoding/hex"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"spotwatch/osm"
)

const (
	// patience is the longest that a visitor's spots wait for their places.
	patience = 2500 * time.Millisecond
	// claimFor outlasts a call and its wait for a turn, and so matters only if a replica dies meanwhile.
	claimFor  = 8 * time.Second
	pollEvery = 100 * time.Millisecond
)

// lookUp answers from the cache or the geocoder. The result is shared and must not be changed.
func (f *Finder) lookUp(ctx context.Context, text string, charge func() error) ([]osm.Place, error) {
	tooLate := time.After(patience)
	slot := f.cache.slot(f.geocoder.Scope(), norm.NFC.String(strings.ToLower(text)))
	cached, cacheErr := f.cache.get(ctx, slot)
	if cached.fresh {
		return cached.places, nil
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := charge(); err != nil {
		return nil, err
	}

	// The call outlives its first caller: others may be waiting for it, and a late answer is cached for the retry.
	shared := context.WithoutCancel(ctx)
	name := "place:" + hex.EncodeToString(slot.key[:])
	result := f.inFlight.DoChan(name, func() (any, error) {
		if cacheErr != nil {
			return f.fetch(shared, text, slot)
		}
		return f.fetchOnce(shared, name, text, slot)
	})
	err := osm.ErrBusy
	select {
	case r := <-result:
		if err = r.Err; err == nil {
			return r.Val.([]osm.Place), nil
		}
	case <-tooLate:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if cached.found {
		return cached.places, nil
	}
	return nil, err
}

// fetchOnce calls the geocoder unless another replica is asking the same, in which case it waits for that answer.
func (f *Finder) fetchOnce(ctx context.Context, name, text string, slot slot) ([]osm.Place, error) {
	for start := time.Now(); time.Since(start) < patience; time.Sleep(pollEvery) {
		release, ours := f.claim(ctx, name)
		if !ours {
			continue
		}
		defer release()
		if cached, _ := f.cache.get(ctx, slot); cached.fresh {
			return cached.places, nil
		}
		return f.fetch(ctx, text, slot)
	}
	return nil, osm.ErrBusy
}

// claim reports whether this replica is to make the look-up. If the database cannot say, it is.
func (f *Finder) claim(ctx context.Context, name string) (release func(), ours bool) {
	taking, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	ticket, wait, err := f.cache.store.TakeTurn(taking, name, claimFor, 0)
	if err != nil {
		return func() {}, true
	}
	return func() {
		ending, cancel := context.WithTimeout(ctx, storeTimeout)
		defer cancel()
		_ = f.cache.store.EndTurn(ending, name, ticket, 0) // the claim also runs out by itself
	}, wait == 0
}

func (f *Finder) fetch(ctx context.Context, text string, slot slot) ([]osm.Place, error) {
	places, err := f.geocoder.Search(ctx, text)
	if err != nil {
		return nil, err
	}
	places = withoutTwins(places)
	_ = f.cache.put(ctx, slot, places) // the answer is good even if it cannot be kept
	return places, nil
}
