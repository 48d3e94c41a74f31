package osm

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"spotwatch/geo"
)

const (
	maxPlaces       = 8
	maxDetailLevels = 3
	maxNameLength   = 255 // OpenStreetMap's own limit for a tag
)

var geocoderService = service{
	name: "geocoder", maxWait: 2 * time.Second, timeout: 5 * time.Second, maxReplyBytes: 1 << 20, pauseOn5xx: true,
}

// Place is a named point.
type Place struct {
	Name   string `json:"name"`
	Detail string `json:"detail"` // what it lies in, smallest first
	geo.Point
}

func newPlace(name string, within []string, point geo.Point) Place {
	within = slices.Compact(slices.DeleteFunc(within, func(level string) bool { return level == "" }))
	detail := strings.Join(within[:min(len(within), maxDetailLevels)], ", ")
	return Place{
		Name:   fmt.Sprintf("%.*s", maxNameLength, name),
		Detail: fmt.Sprintf("%.*s", maxNameLength, detail),
		Point:  point,
	}
}

// Area is where a geocoder searches.
type Area struct {
	Bounds  geo.Box
	Country string // ISO 3166 alpha-2, or empty
}

// bbox is the bounds as both geocoders want them.
func (a Area) bbox() string { return lngLat(a.Bounds.SouthWest()) + "," + lngLat(a.Bounds.NorthEast()) }

// Geocoder finds places by name. It is safe for concurrent use.
type Geocoder struct {
	client   *client
	request  func(text string, area Area) request
	read     func(body []byte, area Area) (places []Place, ok bool)
	area     Area
	fallback bool
}

// NewGeocoder returns the geocoder that the settings name, or nil. The settings must have passed [Settings.Check].
func NewGeocoder(settings Settings, area Area, options Options) *Geocoder {
	e := settings.geocoder()
	if e.base == nil {
		return nil
	}
	g := &Geocoder{client: newClient(geocoderService, e, settings.Contact, options), area: area, fallback: !settings.HasGeocoderURL()}
	if g.request, g.read = nominatimRequest, readNominatim; settings.PhotonURL != "" {
		g.request, g.read = photonRequest, readPhoton
	}
	return g
}

// Search returns the places in the area that match text, best first. It fails with ErrBusy or ErrFailed.
func (g *Geocoder) Search(ctx context.Context, text string) ([]Place, error) {
	var places []Place
	err := g.client.call(ctx, g.request(text, g.area), func(answer reply) (ok bool) {
		places, ok = g.read(answer.body, g.area)
		return ok && answer.status == http.StatusOK
	})
	if err != nil {
		return nil, err
	}
	places = slices.DeleteFunc(places, func(p Place) bool { return p.Name == "" || !g.area.Bounds.Contains(p.Point) })
	return places[:min(len(places), maxPlaces)], nil
}

// Scope names all that the answer to a search depends on besides its text, for use in cache keys.
func (g *Geocoder) Scope() string {
	return g.client.base.Host + g.client.base.Path + " " + g.area.bbox() + " " + g.area.Country
}

// Fallback reports whether this is the public geocoder, which is used only while there are no built-in places.
func (g *Geocoder) Fallback() bool { return g.fallback }

// AsYouType reports whether the server allows a search on every keystroke.
func (g *Geocoder) AsYouType() bool { return g.client.host() != publicNominatim }
