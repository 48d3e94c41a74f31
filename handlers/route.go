package handlers

import (
	"bufio"
	"cmp"
	"errors"
	"math"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"spotwatch/geo"
	"spotwatch/handlers/rest"
	"spotwatch/internal/i18n"
	"spotwatch/internal/route"
	"spotwatch/internal/spot"
	"spotwatch/internal/travel"
	"spotwatch/osm"
	"spotwatch/ratelimit"
)

// routingErrors is how each failure to plan a trip is answered.
var routingErrors = map[error]*rest.Error{
	travel.ErrNoRoute: {Status: http.StatusNotFound, Message: i18n.M("api.route.none")},
	travel.ErrTooFar:  {Status: http.StatusNotFound, Message: i18n.M("api.route.tooFar")},
	osm.ErrFailed:     {Status: http.StatusBadGateway, Message: i18n.M("api.route.failed")},
	osm.ErrBusy:       {Status: http.StatusServiceUnavailable, Message: i18n.M("api.route.busy"), RetryAfter: 5 * time.Second},
	route.ErrNotSetUp: {Status: http.StatusServiceUnavailable, Message: i18n.M("api.route.notSetUp")},
	route.ErrTimeout:  {Status: http.StatusServiceUnavailable, Message: i18n.M("api.route.timeout"), RetryAfter: 5 * time.Second},
}

// The values that some parameters take.
var (
	zeroOrOne   = []string{"0", "1"}
	timesOfTrip = []spot.TimeOfDay{spot.Day, spot.Night}
)

type routeJSON struct {
	Distance float64       `json:"distance"`
	Duration float64       `json:"duration"`
	Avoids   bool          `json:"avoids,omitempty"`
	Gap      gapJSON       `json:"gap_m"`
	Line     geo.Line      `json:"line"`
	Steps    []travel.Step `json:"steps,omitempty"`
	scoreJSON
}

type gapJSON struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

func (s *Server) findRoutes(c echo.Context) error {
	query := rest.NewQuery(c)
	trip, group, format := s.readTrip(query), isOn(query, "group"), rest.Choice(query, "format", []string{"json", "gpx"})
	if err := query.Err(); err != nil {
		return err
	}
	scored := s.scoreContext()
	routes, err := s.plan(c, trip)
	if err != nil {
		return routingError(err)
	}
	s.chargeByLength(c, routes[0].Meters)
	if format == "gpx" {
		return s.sendGPX(c, routes, scored)
	}

	replies, listed := make([]routeJSON, len(routes)), 0
	for i, r := range routes {
		score, err := s.newScoreJSON(c, r.Score, group)
		if err != nil {
			return err
		}
		listed += score.length()
		replies[i] = routeJSON{
			Distance: r.Meters, Duration: r.Seconds, Avoids: r.Avoids, Line: r.Line, Steps: r.Steps, scoreJSON: score,
			Gap: gapJSON{From: math.Round(r.Gap.FromMeters), To: math.Round(r.Gap.ToMeters)},
		}
	}
	return s.sendRouteReply(c, echo.MIMEApplicationJSON, listed, func(w *bufio.Writer) error {
		head := struct {
			scoreContext
			Attribution string `json:"attribution"`
		}{scored, s.Config.RoadsAttribution}
		return writeWithList(w, head, "routes", replies, func(r routeJSON) error { return r.writeIn(w, r) })
	})
}

// plan holds a place at the gate only for built-in roads: waiting for an outside router costs no processor time.
func (s *Server) plan(c echo.Context, trip route.Trip) ([]route.Route, error) {
	if s.Routes.BuiltIn() {
		leave, err := s.enter(c, &s.gates.routeChecks)
		if err != nil {
			return nil, err
		}
		defer leave()
	}
	return s.Routes.Plan(c.Request().Context(), trip)
}

func (s *Server) readTrip(query *rest.Query) route.Trip {
	trip := route.Trip{
		From:       s.readEnd(query, "from"),
		To:         s.readEnd(query, "to"),
		Conditions: readConditions(query),
		Steps:      isOn(query, "steps"),
	}
	if avoid := rest.Choice(query, "avoid", zeroOrOne); avoid != "" {
		trip.Avoid = new(avoid == "1")
	}
	return trip
}

func readConditions(query *rest.Query) route.Conditions {
	return route.Conditions{Mode: rest.Choice(query, "mode", travel.Modes), When: rest.Choice(query, "when", timesOfTrip)}
}

func isOn(query *rest.Query, name string) bool { return rest.Choice(query, name, zeroOrOne) == "1" }

func (s *Server) readEnd(query *rest.Query, name string) geo.Point {
	point, ok := rest.Param(query, name, geo.ParsePoint)
	if query.Text(name) == "" {
		query.Issues.Add(spot.CodeRequired, name, i18n.M("api.issue.pointRequired"))
	} else if outside, swapped := s.Config.Region.Outside(point); ok && outside {
		query.Issues.Add(spot.CodeOutOfRegion, name, s.Config.Region.OutsideProblem(swapped))
	}
	return point
}

func routingError(err error) error {
	for cause, reply := range routingErrors {
		if errors.Is(err, cause) {
			withWait := *reply
			withWait.RetryAfter = cmp.Or(osm.RetryAfter(err), reply.RetryAfter)
			return &withWait
		}
	}
	return err
}

// chargeByLength has a long line count as several requests, since it takes as much work. The work has been done, so a
// refusal holds only from the next request on.
func (s *Server) chargeByLength(c echo.Context, meters float64) {
	const metersPerRequest, maxMore = 100_000, 5
	if more := min(int(meters/metersPerRequest), maxMore); more > 0 {
		_ = s.Throttle.ChargeN(c, ratelimit.Route, more)
	}
}
