// Package place finds places by name, with the spots around each.
package place

import (
	"cmp"
	"context"
	"errors"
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
	nearbyMeters  = 2000
	maxNearby     = 5
	// twinMeters is how near two places of one name must be to count as one, like a suburb and its market.
	twinMeters = 3000
)

// ErrNotSetUp means that the server has no geocoder.
var ErrNotSetUp = errors.New("no geocoder is set up")

// Place is a place with the active spots around it, nearest first.
type Place struct {
	osm.Place
	Nearby []live.Hit
	Typed  bool // it is the visitor's own coordinate, and owes nothing to OpenStreetMap
}

// Finder answers place searches. It is safe for concurrent use.
type Finder struct {
	geocoder *osm.Geocoder
	cache    cache
	inFlight singleflight.Group
	spots    *live.Map
	region   spot.Region
}

// NewFinder returns a finder. With a nil geocoder it finds only typed coordinates.
func NewFinder(geocoder *osm.Geocoder, store Store, keys *visitor.Keys, spots *live.Map, region spot.Region, now func() time.Time) *Finder {
	return &Finder{
		geocoder: geocoder, spots: spots, region: region,
		cache: cache{store: store, hasher: keys.Hasher("place-cache"), now: now},
	}
}

// AsYouType reports whether clients may look places up on every keystroke.
func (f *Finder) AsYouType() bool { return f.geocoder == nil || f.geocoder.AsYouType() }

// Find returns the places that match text, those with spots nearby first. It calls charge before a look-up that the
// cache cannot answer, and stops at its error. Its own are ErrNotSetUp, OutsideError, osm.ErrBusy and osm.ErrFailed.
func (f *Finder) Find(ctx context.Context, text string, charge func() error) ([]Place, error) {
	text = tidy(text)
	if utf8.RuneCountInString(text) < minTextLength {
		return nil, nil
	}
	if point, ok := geo.ParseCoordinates(text); ok && point.Valid() {
		if why := f.region.Outside(point); why != "" {
			return nil, OutsideError("That point " + why + ".")
		}
		return []Place{{Place: coordinatePlace(point), Nearby: f.nearby(point), Typed: true}}, nil
	}
	if f.geocoder == nil {
		return nil, ErrNotSetUp
	}

	found, err := f.lookUp(ctx, text, charge)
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

// tidy leaves single spaces between words, and no control characters or broken bytes.
func tidy(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == utf8.RuneError
	}), " ")
}

func withoutTwins(places []osm.Place) []osm.Place {
	var kept []osm.Place
	for _, p := range places {
		isTwin := func(other osm.Place) bool {
			return strings.EqualFold(p.Name, other.Name) && geo.Distance(p.Point, other.Point) <= twinMeters
		}
		if !slices.ContainsFunc(kept, isTwin) {
			kept = append(kept, p)
		}
	}
	return kept
}
