// Package place finds places by name, with the spots around each.
package place

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/singleflight"

	"spotwatch/geo"
	"spotwatch/internal/gazetteer"
	"spotwatch/internal/i18n"
	"spotwatch/internal/live"
	"spotwatch/internal/live/words"
	"spotwatch/internal/spot"
	"spotwatch/internal/visitor"
	"spotwatch/osm"
)

const (
	minTextLength = 3 // for a geocoder
	maxTextLength = 100
	maxLinkLength = 2000
	nearbyMeters  = 2000
	maxNearby     = 5
	maxPlaces     = 8
)

// ErrNotSetUp means that the server has neither built-in places nor a geocoder.
var ErrNotSetUp = errors.New("place search is not set up")

// OutsideError means that a typed coordinate is not in the region. Its message is fit to show a user.
type OutsideError struct{ i18n.Message }

// Place is a place with the active spots around it, nearest first.
type Place struct {
	osm.Place
	Nearby []live.Hit
	Typed  bool // it is the visitor's own coordinate, and owes nothing to OpenStreetMap
}

// Query is one visitor's search.
type Query struct {
	Text string
	Near *geo.Point // where to prefer built-in places, or nil. It is never sent to a geocoder
	// Visitor identifies who asks, and Submitted says that they have finished typing. See [ErrTyping].
	Visitor   string
	Submitted bool
	// Charge is called before each look-up that the cache cannot answer. Its error stops the search.
	Charge func() error
}

// Geocoder is an outside service that finds places, such as [osm.Geocoder].
type Geocoder interface {
	Search(ctx context.Context, text string) ([]osm.Place, error)
	Scope() string
	AsYouType() bool
	Fallback() bool
}

// Finder answers place searches. It is safe for concurrent use.
type Finder struct {
	gazetteer atomic.Pointer[gazetteer.Gazetteer]
	geocoder  Geocoder
	debouncer debouncer
	cache     cache
	timeout   time.Duration // of a look-up
	inFlight  singleflight.Group
	spots     *live.Map
	region    spot.Region
	now       func() time.Time
}

// NewFinder returns a finder. The geocoder may be nil.
func NewFinder(geocoder Geocoder, store Store, keys *visitor.Keys, spots *live.Map, region spot.Region, now func() time.Time) *Finder {
	return &Finder{
		geocoder: geocoder, spots: spots, region: region, now: now, timeout: lookupTimeout, debouncer: debouncer{latest: map[string]*keystroke{}},
		cache: cache{store: store, hasher: keys.Hasher("place-cache"), now: now},
	}
}

// SetGazetteer switches to new built-in places, or with nil to none.
func (f *Finder) SetGazetteer(g *gazetteer.Gazetteer) { f.gazetteer.Store(g) }

// builtIn returns the built-in places, unless there are none or the operator has named a geocoder.
func (f *Finder) builtIn() *gazetteer.Gazetteer {
	if f.geocoder != nil && !f.geocoder.Fallback() {
		return nil
	}
	return f.gazetteer.Load()
}

// BuiltIn reports whether places are found in memory, at no cost.
func (f *Finder) BuiltIn() bool { return f.builtIn() != nil }

// AsYouType reports whether clients may look places up on every keystroke.
func (f *Finder) AsYouType() bool { return f.BuiltIn() || f.geocoder != nil && f.geocoder.AsYouType() }

// Find returns the places that match q, best first. Its errors are ErrNotSetUp, ErrTyping, OutsideError, osm.ErrBusy and
// osm.ErrFailed.
func (f *Finder) Find(ctx context.Context, q Query) ([]Place, error) {
	if point, ok := geo.ParseCoordinates(q.Text[:min(len(q.Text), maxLinkLength)]); ok && point.Valid() {
		if outside, swapped := f.region.Outside(point); swapped {
			return nil, OutsideError{i18n.M("api.places.swapped", "region", f.region.Name)}
		} else if outside {
			return nil, OutsideError{i18n.M("api.places.outside", "region", f.region.Name)}
		}
		shown := point.Rounded(7) // minutes and seconds would otherwise give sixteen decimals
		name := geo.FormatDegrees(shown.Lat) + ", " + geo.FormatDegrees(shown.Lng)
		return []Place{{Place: osm.Place{Name: name, Point: point}, Nearby: f.nearby(point), Typed: true}}, nil
	}
	q.Text = words.Clean(Truncate(q.Text))
	var places []Place
	if g := f.builtIn(); g != nil {
		for _, p := range g.Search(q.Text, q.Near, maxPlaces) {
			places = append(places, Place{Place: osm.Place{Name: p.Names[0], Detail: p.Detail, Point: p.Point}, Nearby: f.nearby(p.Point)})
		}
		return places, nil
	}
	if utf8.RuneCountInString(q.Text) < minTextLength {
		return nil, nil
	}
	if f.geocoder == nil {
		return nil, ErrNotSetUp
	}

	found, err := f.lookUp(ctx, q)
	if err != nil {
		return nil, err
	}
	for _, p := range found {
		places = append(places, Place{Place: p, Nearby: f.nearby(p.Point)})
	}
	// A geocoder knows nothing of this map, so the places that have spots nearby go first.
	slices.SortStableFunc(places, func(a, b Place) int { return cmp.Compare(min(len(b.Nearby), 1), min(len(a.Nearby), 1)) })
	return places, nil
}

func (f *Finder) nearby(p geo.Point) []live.Hit {
	return f.spots.Near(p, nearbyMeters, maxNearby, f.now())
}

// Truncate cuts a search text to the 100 characters that are searched for. Only a link to a map is read further.
func Truncate(text string) string { return fmt.Sprintf("%.*s", maxTextLength, text) }
