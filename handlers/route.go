package handlers

import (
	"errors"
	"math"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/geo"
	"spotwatch/handlers/rest"
	"spotwatch/internal/route"
	"spotwatch/internal/spot"
	"spotwatch/osm"
)

// routingReplies is how each failure to plan a trip is answered.
var routingReplies = map[error]*rest.Error{
	osm.ErrNoRoute:    {Status: http.StatusNotFound, Message: "There is no route between those points. Check that both are near a road."},
	osm.ErrTooFar:     {Status: http.StatusNotFound, Message: "That trip is longer than the routing service plans for this way of travelling."},
	osm.ErrFailed:     {Status: http.StatusBadGateway, Message: "The routing service is not answering. Please try again later."},
	osm.ErrBusy:       {Status: http.StatusServiceUnavailable, Message: "The routing service is busy. Please try again shortly.", RetryAfter: 5 * time.Second},
	route.ErrNotSetUp: {Status: http.StatusServiceUnavailable, Message: "Routing is not set up on this server. Its operator can set OSM_CONTACT, VALHALLA_URL or OSRM_URL."},
}

// routeJSON is a route without its dangers, which [scoreWriter] adds.
type routeJSON struct {
	Distance float64  `json:"distance"`
	Duration float64  `json:"duration"`
	Risk     int      `json:"risk"`
	Exposure *float64 `json:"exposure,omitempty"`
	Avoids   bool     `json:"avoids,omitempty"`
	Gap      gapJSON  `json:"gap_m"`
	Line     geo.Line `json:"line"`
}

type gapJSON struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

func (s *Server) findRoutes(c echo.Context) error {
	trip, err := s.readTrip(rest.NewQuery(c))
	if err != nil {
		return err
	}
	basis := s.scoringBasis()
	routes, err := s.Routes.Plan(c.Request().Context(), trip)
	if err != nil {
		return routingReply(err)
	}

	dangers := 0
	for _, r := range routes {
		dangers += len(r.Dangers)
	}
	return s.sendScores(c, dangers, func(w *scoreWriter) {
		w.begin(struct {
			scoringBasis
			Attribution string `json:"attribution"`
		}{basis, osm.Attribution})
		w.list("routes", len(routes), func(i int) {
			r := &routes[i]
			head := routeJSON{Distance: r.Meters, Duration: r.Seconds, Risk: r.Risk, Avoids: r.Avoids, Line: r.Line}
			head.Gap = gapJSON{From: math.Round(r.Gap.FromMeters), To: math.Round(r.Gap.ToMeters)}
			if trip.When != "" {
				head.Exposure = &r.Exposure
			}
			w.begin(head)
			w.dangers(r.Dangers)
		})
	})
}

func (s *Server) readTrip(query *rest.Query) (route.Trip, error) {
	trip := route.Trip{
		From: s.readEnd(query, "from"),
		To:   s.readEnd(query, "to"),
		Mode: rest.Choice(query, "mode", osm.Modes),
		When: rest.Choice(query, "when", []spot.TimeOfDay{spot.Day, spot.Night}),
	}
	if avoid := rest.Choice(query, "avoid", []string{"0", "1"}); avoid != "" {
		trip.Avoid = new(avoid == "1")
	}
	return trip, query.Err()
}

func (s *Server) readEnd(query *rest.Query, name string) geo.Point {
	point, ok := rest.Param(query, name, geo.ParsePoint)
	if query.Text(name) == "" {
		query.Issues.Add(spot.CodeRequired, name, "is required, as lat,lng")
	} else if why := s.Config.Region.Outside(point); ok && why != "" {
		query.Issues.Add(spot.CodeOutOfRegion, name, why)
	}
	return point
}

func routingReply(err error) error {
	for cause, reply := range routingReplies {
		if errors.Is(err, cause) {
			return reply
		}
	}
	return err
}
