// Package osm talks to geocoders (Nominatim, Photon) and routers (OSRM, Valhalla) at the pace their operators
// allow. Its errors never hold a search text, a coordinate or any part of a reply, so they are safe to log.
package osm

import (
	"cmp"
	"errors"
	"fmt"
	"net/mail"
	"net/url"
	"strings"
	"time"

	"spotwatch/internal/i18n"
)

// Settings choose the services. The zero value chooses none, and then nothing leaves the server.
type Settings struct {
	Contact string // an e-mail address; opts in to the public host of any service that has no URL here

	NominatimURL, PhotonURL string
	OSRMURL, ValhallaURL    string

	// The least time between two calls. Nil means a second for a public host and no pace for any other.
	GeocoderPace, RouterPace *time.Duration
}

const (
	publicNominatim = "nominatim.openstreetmap.org"
	publicValhalla  = "valhalla1.openstreetmap.de"
	publicPace      = time.Second
)

// usagePolicies lists the hosts that volunteers run for everyone, each with its terms.
var usagePolicies = map[string]string{
	publicNominatim:            "https://operations.osmfoundation.org/policies/nominatim/",
	"photon.komoot.io":         "https://github.com/komoot/photon",
	publicValhalla:             "https://github.com/valhalla/valhalla",
	"routing.openstreetmap.de": "https://routing.openstreetmap.de/about.html",
	"router.project-osrm.org":  "https://github.com/Project-OSRM/osrm-backend/wiki/Demo-server",
}

// Check returns an error that names the first bad setting and its fix.
func (s Settings) Check() error {
	if s.Contact != "" {
		if address, err := mail.ParseAddress(s.Contact); err != nil || address.Address != s.Contact {
			return fmt.Errorf("OSM_CONTACT=%q: use a plain e-mail address, as in maps@example.org", s.Contact)
		}
	}
	if s.NominatimURL != "" && s.PhotonURL != "" {
		return errors.New("NOMINATIM_URL and PHOTON_URL are both set: unset one of them")
	}
	if s.OSRMURL != "" && s.ValhallaURL != "" {
		return errors.New("OSRM_URL and VALHALLA_URL are both set: unset one of them")
	}
	return cmp.Or(
		checkBaseURL("NOMINATIM_URL", s.NominatimURL), checkBaseURL("PHOTON_URL", s.PhotonURL),
		checkBaseURL("OSRM_URL", s.OSRMURL), checkBaseURL("VALHALLA_URL", s.ValhallaURL),
	)
}

// checkBaseURL does not repeat the value, which may hold a password.
func checkBaseURL(setting, value string) error {
	if value == "" {
		return nil
	}
	base, err := url.Parse(value)
	if err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Hostname() == "" ||
		strings.ContainsAny(value, "?#") {
		return fmt.Errorf("%s: use an http or https base URL with no query, as in http://localhost:8080", setting)
	}
	return nil
}

// HasGeocoderURL reports whether the operator named a geocoder. It then comes before the built-in places, and they
// come before the public host that Contact allows.
func (s Settings) HasGeocoderURL() bool { return s.NominatimURL != "" || s.PhotonURL != "" }

// HasRouterURL is [Settings.HasGeocoderURL] for routes.
func (s Settings) HasRouterURL() bool { return s.OSRMURL != "" || s.ValhallaURL != "" }

// NoRoadsNote says what is missing while no built-in roads are loaded. ok is false if the operator's own servers do it all.
func (s Settings) NoRoadsNote() (note i18n.Message, ok bool) {
	missing := "both"
	if s.HasRouterURL() {
		missing = "places"
	} else if s.HasGeocoderURL() {
		missing = "routes"
	}
	if note = i18n.M("api.warning.noRoads." + missing); s.Contact != "" {
		note = i18n.M("api.warning.publicServers." + missing)
	}
	return note, !s.HasRouterURL() || !s.HasGeocoderURL()
}

// Notes returns lines for the start-up message: what is not set up, and whose terms apply.
func (s Settings) Notes(builtInRoads bool) []string {
	var notes []string
	if builtInRoads {
		s.Contact = "" // no public host is used unless a URL names it
	} else if note, ok := s.NoRoadsNote(); ok {
		notes = append(notes, note.Error())
	}
	for _, service := range []struct {
		endpoint
		feature, rateSetting string
	}{
		{s.geocoder(), "Place search", "GEOCODER_RATE"},
		{s.router(), "Routing", "ROUTER_RATE"},
	} {
		if service.base != nil && service.public() {
			notes = append(notes, fmt.Sprintf("%s uses %s, under its usage policy: %s",
				service.feature, service.host(), usagePolicies[service.host()]))
			if service.pace < publicPace {
				notes = append(notes, fmt.Sprintf("%s allows more than 1/sec, for which %s may block this server.",
					service.rateSetting, service.host()))
			}
		}
	}
	return notes
}

// endpoint is where one service is, and how often it may be called.
type endpoint struct {
	base *url.URL // nil if the service is not set up
	pace time.Duration
}

func (s Settings) geocoder() endpoint {
	return s.endpoint(cmp.Or(s.NominatimURL, s.PhotonURL), publicNominatim, s.GeocoderPace)
}

func (s Settings) router() endpoint {
	return s.endpoint(cmp.Or(s.OSRMURL, s.ValhallaURL), publicValhalla, s.RouterPace)
}

func (s Settings) endpoint(ownURL, publicHost string, pace *time.Duration) endpoint {
	var e endpoint
	switch {
	case ownURL != "":
		e.base, _ = url.Parse(ownURL) // Check has parsed it
	case s.Contact != "":
		e.base = &url.URL{Scheme: "https", Host: publicHost}
	}
	switch {
	case pace != nil:
		e.pace = *pace
	case e.base != nil && e.public():
		e.pace = publicPace
	}
	return e
}

func (e endpoint) host() string { return strings.TrimSuffix(strings.ToLower(e.base.Hostname()), ".") }

func (e endpoint) public() bool { return usagePolicies[e.host()] != "" }
