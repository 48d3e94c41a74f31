package handlers

import (
	"errors"
	"math"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"spotwatch/handlers/rest"
	"spotwatch/internal/place"
	"spotwatch/internal/spot"
	"spotwatch/osm"
	"spotwatch/ratelimit"
)

const (
	minSearchLength, maxSearchLength = 2, 100
	maxMatches                       = 8
)

type searchReply struct {
	Spots       []matchJSON `json:"spots"`
	Places      []placeJSON `json:"places"`
	Error       string      `json:"error,omitempty"`
	Attribution string      `json:"attribution,omitempty"`
}

type matchJSON struct {
	spot.Summary
	Score float64 `json:"score"`
}

type placeJSON struct {
	osm.Place
	Nearby []nearbyJSON `json:"nearby"`
}

type nearbyJSON struct {
	spot.Summary
	Meters float64 `json:"distance_m"`
}

func (s *Server) search(c echo.Context) error {
	query := rest.NewQuery(c)
	text := searchText(query.Text("q"))
	reply := searchReply{Spots: s.matches(text), Places: []placeJSON{}}
	if query.Text("places") != "0" {
		if err := s.addPlaces(c, text, &reply); err != nil {
			return err
		}
	}
	rest.KeepPrivate(c)
	return c.JSON(http.StatusOK, &reply)
}

func searchText(typed string) string {
	text, count := strings.TrimSpace(typed), 0
	for i := range text {
		if count++; count > maxSearchLength {
			return text[:i]
		}
	}
	return text
}

func (s *Server) matches(text string) []matchJSON {
	if utf8.RuneCountInString(text) < minSearchLength {
		return []matchJSON{}
	}
	found := s.Spots.Search(text, maxMatches)
	matches := make([]matchJSON, len(found))
	for i, match := range found {
		matches[i] = matchJSON{Summary: match.Summary(), Score: match.Score}
	}
	return matches
}

// addPlaces fills in the places, or why there are none. Whatever becomes of them, the visitor gets their spots.
func (s *Server) addPlaces(c echo.Context, text string, reply *searchReply) error {
	places, err := s.Places.Find(c.Request().Context(), text, func() error { return s.Throttle.Charge(c, ratelimit.Geocode) })
	if refusal, ok := errors.AsType[*rest.Error](err); ok {
		withSpots := *refusal
		withSpots.Extra = map[string]any{"spots": reply.Spots, "places": reply.Places}
		return &withSpots
	}
	if err != nil {
		if reply.Error = whyNoPlaces(err); reply.Error == "" {
			return err
		}
	}
	for _, p := range places {
		nearby := make([]nearbyJSON, len(p.Nearby))
		for i, hit := range p.Nearby {
			nearby[i] = nearbyJSON{Summary: hit.Summary(), Meters: math.Round(hit.Meters)}
		}
		reply.Places = append(reply.Places, placeJSON{Place: p.Place, Nearby: nearby})
		if !p.Typed {
			reply.Attribution = osm.Attribution
		}
	}
	return nil
}

// whyNoPlaces words a failed look-up for the visitor. It is empty for any other error.
func whyNoPlaces(err error) string {
	switch outside, isOutside := errors.AsType[place.OutsideError](err); {
	case isOutside:
		return outside.Error()
	case errors.Is(err, place.ErrNotSetUp):
		return "Place search is not set up on this server. Its operator can set OSM_CONTACT, NOMINATIM_URL or PHOTON_URL."
	case errors.Is(err, osm.ErrBusy):
		return "Place search is busy. Please try again shortly."
	case errors.Is(err, osm.ErrFailed):
		return "Place search is not answering. Please try again later."
	default:
		return ""
	}
}
