package place_test

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"spotwatch/internal/gazetteer"
	"spotwatch/internal/live"
	"spotwatch/internal/place"
	"spotwatch/internal/spot"
	"spotwatch/internal/visitor"
	"spotwatch/osm"
)

// strictGeocoder bans searching as the user types, as the public Nominatim does. It finds nothing.
type strictGeocoder struct {
	mu    sync.Mutex
	texts []string
}

func (*strictGeocoder) Scope() string   { return "strict" }
func (*strictGeocoder) Fallback() bool  { return true }
func (*strictGeocoder) AsYouType() bool { return false }

func (g *strictGeocoder) Search(_ context.Context, text string) ([]osm.Place, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.texts = append(g.texts, text)
	return nil, nil
}

// noCache never has an answer, so that the test needs no network and can run on a fake clock.
type noCache struct{ place.Store }

func (noCache) CachedLookup(context.Context, []byte) ([]byte, time.Time, error) {
	return nil, time.Time{}, assert.AnError
}
func (noCache) SaveLookup(context.Context, []byte, []byte, time.Time) error { return nil }

func TestKeystrokesDoNotReachAGeocoderThatBansThem(t *testing.T) {
	typed := []string{"kal", "kale", "kalet", "kale", "kaler", "kalerwe"}
	for _, c := range []struct {
		name      string
		texts     []string
		gap       time.Duration
		submitted bool
		want      []string
	}{
		{name: "quick typing", texts: typed, gap: 300 * time.Millisecond, want: []string{"kalerwe"}},
		{name: "slow typing", texts: typed, gap: 4 * time.Second, want: []string{"kal"}},
		{name: "slow typing, then Enter", texts: append(typed, "kalerwe"), gap: 4 * time.Second, want: []string{"kal", "kalerwe"}},
		{name: "two names", texts: []string{"kalerwe", "bwaise"}, gap: 2 * time.Second, want: []string{"kalerwe", "bwaise"}},
		{name: "a later search", texts: []string{"gaba", "gaba road"}, gap: 11 * time.Second, want: []string{"gaba", "gaba road"}},
		{name: "submitted texts", texts: []string{"gaba", "gaba road"}, gap: time.Millisecond, submitted: true, want: []string{"gaba", "gaba road"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				geocoder := &strictGeocoder{}
				finder := place.NewFinder(geocoder, noCache{}, visitor.NewKeys("salt"), live.New(time.UTC), spot.Uganda(), time.Now)
				charged := 0
				var searches sync.WaitGroup
				for _, text := range c.texts {
					searches.Go(func() {
						query := place.Query{Text: text, Visitor: "one", Submitted: c.submitted, Charge: func() error { charged++; return nil }}
						if _, err := finder.Find(t.Context(), query); err != nil {
							assert.ErrorIs(t, err, place.ErrTyping)
						}
					})
					time.Sleep(c.gap)
					synctest.Wait()
				}
				searches.Wait()
				assert.Equal(t, c.want, geocoder.texts)
				assert.Equal(t, len(c.want), charged)
			})
		})
	}
}

func TestBuiltInPlacesComeBeforeThePublicGeocoder(t *testing.T) {
	geocoder := &strictGeocoder{}
	finder := place.NewFinder(geocoder, noCache{}, visitor.NewKeys("salt"), live.New(time.UTC), spot.Uganda(), time.Now)
	query := place.Query{Text: "kalerwe", Submitted: true, Charge: func() error { return nil }}

	finder.SetGazetteer(gazetteer.New([]gazetteer.Place{{Names: []string{"Kalerwe"}}}))
	places, err := finder.Find(t.Context(), query)
	assert.NoError(t, err)
	assert.Len(t, places, 1)
	assert.True(t, finder.AsYouType())
	assert.Empty(t, geocoder.texts)

	finder.SetGazetteer(nil)
	_, err = finder.Find(t.Context(), query)
	assert.NoError(t, err)
	assert.False(t, finder.AsYouType())
	assert.Len(t, geocoder.texts, 1)
}
