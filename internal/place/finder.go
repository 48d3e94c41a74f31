// Package place finds places by name, with the spots around each.
package place

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/singleflight"

	"spotwatch/geo"
	"spotwatch/internal/live"
	"spotwatch/internal/spot"
	"spotwatch/internal/visitor"
	"spotwatch/osm"
)

const (
	minTextLength = 3
	maxTextLength = 100
	maxLinkLength = 2000
	nearbyMeters  = 2000
	maxNearby     = 5
)

// ErrNotSetUp means that the server has no geocoder.
var ErrNotSetUp = errors.New("no geocoder is set up")

// Place is a place with the active spots around it, nearest first.
type Place struct {
	osm.Place
	Nearby []live.Hit
	Typed  bool // it is the visitor's own coordinate, and owes nothing to OpenStreetMap
}

// Query is one visitor's search.
type Query struct {
	Text string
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
}

// Finder answers place searches. It is safe for concurrent use.
type Finder struct {
	geocoder  Geocoder
	debouncer debouncer
	cache     cache
	inFlight  singleflight.Group
	spots     *live.Map
	region    spot.Region
}

// NewFinder returns a finder. With a nil geocoder it finds only typed coordinates.
func NewFinder(geocoder Geocoder, store Store, keys *visitor.Keys, spots *live.Map, region spot.Region, now func() time.Time) *Finder {
	return &Finder{
		geocoder: geocoder, spots: spots, region: region, debouncer: debouncer{latest: map[string]*keystroke{}},
		cache: cache{store: store, hasher: keys.Hasher("place-cache"), now: now},
	}
}

// AsYouType reports whether clients may look places up on every keystroke.
func (f *Finder) AsYouType() bool { return f.geocoder != nil && f.geocoder.AsYouType() }

// Find returns the places that match q, those with spots nearby first.
// Its errors are ErrNotSetUp, ErrTyping, OutsideError, osm.ErrBusy and osm.ErrFailed.
func (f *Finder) Find(ctx context.Context, q Query) ([]Place, error) {
	if point, ok := geo.ParseCoordinates(q.Text[:min(len(q.Text), maxLinkLength)]); ok && point.Valid() {
		if why := f.region.Outside(point); why != "" {
			return nil, OutsideError("That point " + why + ".")
		}
		return []Place{{Place: coordinatePlace(point), Nearby: f.nearby(point), Typed: true}}, nil
	}
	if q.Text = cleanText(Truncate(q.Text)); utf8.RuneCountInString(q.Text) < minTextLength {
		return nil, nil
	}
	if f.geocoder == nil {
		return nil, ErrNotSetUp
	}

	found, err := f.lookUp(ctx, q)
	if err != nil {
		return nil, err
	}
	places := make([]Place, len(found))
	for i, p := range found {
		places[i] = Place{Place: p, Nearby: f.nearby(p.Point)}
	}
	slices.SortStableFunc(places, func(a, b Place) int { return cmp.Compare(min(len(b.Nearby), 1), min(len(a.Nearby), 1)) })
	return places, nil
}

func (f *Finder) nearby(p geo.Point) []live.Hit {
	return f.spots.Near(p, nearbyMeters, maxNearby, (*spot.Spot).Active)
}

// Truncate cuts a search text to the 100 characters that are searched for. Only a link to a map is read further.
func Truncate(text string) string {
	if len(text) <= maxTextLength {
		return text
	}
	return fmt.Sprintf("%.*s", maxTextLength, text)
}

// cleanText leaves single spaces between words, and no control characters or broken bytes.
func cleanText(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == utf8.RuneError
	}), " ")
}
