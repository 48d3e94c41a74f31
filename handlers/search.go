package handlers

import (
	"errors"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"spotwatch/geo"
	"spotwatch/handlers/rest"
	"spotwatch/internal/i18n"
	"spotwatch/internal/place"
	"spotwatch/internal/spot"
	"spotwatch/osm"
	"spotwatch/ratelimit"
)

const (
	minSearchLength = 2
	maxMatches      = 8
)

type searchReply struct {
	Spots       []matchJSON `json:"spots"`
	Places      []placeJSON `json:"places"`
	Error       string      `json:"error,omitempty"`
	NotSetUp    bool        `json:"not_set_up,omitempty"`
	RetryAfter  int         `json:"retry_after,omitempty"`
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
	text := strings.TrimSpace(query.Text("q"))
	places := query.Text("places")
	q := place.Query{Text: text, Submitted: places == "1"}
	if near, ok := rest.Param(query, "near", geo.ParsePoint); ok {
		q.Near = &near
	}
	if err := query.Err(); err != nil {
		return err
	}
	reply := searchReply{Spots: s.matches(text), Places: []placeJSON{}}
	if places != "0" {
		if err := s.addPlaces(c, q, &reply); err != nil {
			return err
		}
	}
	rest.KeepPrivate(c)
	return c.JSON(http.StatusOK, &reply)
}

func (s *Server) matches(text string) []matchJSON {
	if utf8.RuneCountInString(text) < minSearchLength {
		return []matchJSON{}
	}
	found := s.Spots.Search(place.Truncate(text), maxMatches)
	matches := make([]matchJSON, len(found))
	for i, match := range found {
		matches[i] = matchJSON{Summary: match.Summary(), Score: match.Score}
	}
	return matches
}

// addPlaces fills in the places, or why there are none. The visitor gets their spots in either case.
func (s *Server) addPlaces(c echo.Context, q place.Query, reply *searchReply) error {
	visitor := s.Throttle.Caller(c).Visitor
	q.Visitor, q.Charge = string(visitor[:]), func() error { return s.Throttle.Charge(c, ratelimit.Geocode) }
	places, err := s.Places.Find(c.Request().Context(), q)
	if refusal, ok := errors.AsType[*rest.Error](err); ok {
		withSpots := *refusal
		withSpots.Extra = map[string]any{"spots": reply.Spots, "places": reply.Places}
		return &withSpots
	}
	if err != nil {
		why, ok := whyNoPlaces(err)
		if !ok {
			return err
		}
		reply.Error, reply.NotSetUp = s.language(c).Text(why), errors.Is(err, place.ErrNotSetUp)
		if reply.RetryAfter = int(math.Ceil(osm.RetryAfter(err).Seconds())); reply.RetryAfter > 0 {
			c.Response().Header().Set(echo.HeaderRetryAfter, strconv.Itoa(reply.RetryAfter))
		}
	}
	for _, p := range places {
		nearby := make([]nearbyJSON, len(p.Nearby))
		for i, hit := range p.Nearby {
			nearby[i] = nearbyJSON{Summary: hit.Summary(), Meters: math.Round(hit.Meters)}
		}
		reply.Places = append(reply.Places, placeJSON{Place: p.Place, Nearby: nearby})
		if !p.Typed {
			reply.Attribution = s.Config.RoadsAttribution
		}
	}
	return nil
}

// whyNoPlaces explains a failed look-up to the visitor. ok is false for any other error.
func whyNoPlaces(err error) (why i18n.Message, ok bool) {
	switch outside, isOutside := errors.AsType[place.OutsideError](err); {
	case isOutside:
		return outside.Message, true
	case errors.Is(err, place.ErrNotSetUp):
		return i18n.M("api.places.notSetUp"), true
	case errors.Is(err, place.ErrTyping):
		return i18n.M("api.places.typing"), true
	case errors.Is(err, osm.ErrBusy):
		return i18n.M("api.places.busy", "advice", retryAdvice(osm.RetryAfter(err), i18n.M("api.retry.shortly"))), true
	case errors.Is(err, osm.ErrFailed):
		return i18n.M("api.places.failed", "advice", retryAdvice(osm.RetryAfter(err), i18n.M("api.retry.later"))), true
	default:
		return why, false
	}
}

// retryAdvice puts a wait into words, rounded up. It returns vague if the wait is unknown or too short to count.
func retryAdvice(wait time.Duration, vague i18n.Message) i18n.Message {
	switch {
	case wait <= time.Second:
		return vague
	case wait < 2*time.Minute:
		return i18n.M("api.retry.seconds", "count", int(math.Ceil(wait.Seconds())))
	default:
		return i18n.M("api.retry.minutes", "count", int(math.Ceil(wait.Minutes())))
	}
}
