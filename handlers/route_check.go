package handlers

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"spotwatch/geo"
	"spotwatch/handlers/rest"
	"spotwatch/internal/live"
	"spotwatch/internal/route"
	"spotwatch/internal/spot"
	"spotwatch/internal/travel"
)

const (
	maxLineBytes  = 1 << 20
	maxLinePoints = 20_000
)

var errNotPoints = lineIssue(spot.CodeInvalidType, "must be a list of points whose lat and lng are numbers")

func (s *Server) checkRoute(c echo.Context) error {
	query := rest.NewQuery(c)
	conditions, group := readConditions(query), isOn(query, "group")
	if err := query.Err(); err != nil {
		return err
	}
	body, err := rest.ReadBody(c.Request(), maxLineBytes)
	if err != nil {
		return err
	}
	scored := s.scoreContext()
	meters, score, err := s.scoreLine(c, body, conditions)
	if err != nil {
		return err
	}
	lists, err := s.listDangers(c, group, score)
	if err != nil {
		return err
	}
	return s.sendScores(c, lists, func(w *scoreWriter) {
		w.begin(struct {
			Distance float64 `json:"distance"`
			Risk     int     `json:"risk"`
			Exposure float64 `json:"exposure"`
			scoreContext
		}{math.Round(meters), score.Risk, score.Exposure, scored})
		w.end(lists[0])
	})
}

// scoreLine is the part that needs the processor. The gate covers no more, so that a slow link holds no place in it.
// The body's mode and when come before the query's.
func (s *Server) scoreLine(c echo.Context, body []byte, conditions route.Conditions) (meters float64, score route.Score, err error) {
	leave, err := s.enter(c, &s.gates.routeChecks)
	if err != nil {
		return 0, score, err
	}
	defer leave()
	sent, err := decodeCheck(body)
	if err != nil {
		return 0, score, err
	}
	line, err := s.readLine(sent)
	if err != nil {
		return 0, score, err
	}
	conditions = route.Conditions{Mode: cmp.Or(sent.Mode, conditions.Mode), When: cmp.Or(sent.When, conditions.When)}
	if score, err = s.Routes.Score(c.Request().Context(), line, conditions); errors.Is(err, live.ErrTooComplex) {
		err = lineIssue(spot.CodeTooBig, "passes too many spots, or the same ones too often; check it in shorter parts")
	}
	return line.Length(), score, err
}

type checkBody struct {
	Line []struct{ Lat, Lng *float64 }
	Mode travel.Mode
	When spot.TimeOfDay
}

// decodeCheck checks the shape itself: the spec's validator would build a map for every point.
func decodeCheck(body []byte) (sent checkBody, err error) {
	err = json.Unmarshal(body, &sent)
	var mistyped string
	if typeErr, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		mistyped = strings.ToLower(typeErr.Field)
	}
	switch {
	case mistyped == "mode", sent.Mode != "" && !slices.Contains(travel.Modes, sent.Mode):
		return sent, rest.Invalid("mode", spot.OneOf(travel.Modes))
	case mistyped == "when", sent.When != "" && !slices.Contains(timesOfTrip, sent.When):
		return sent, rest.Invalid("when", spot.OneOf(timesOfTrip))
	case mistyped != "":
		return sent, errNotPoints
	case err != nil:
		return sent, rest.NotObject(err)
	}
	return sent, nil
}

func (s *Server) readLine(sent checkBody) (geo.Line, error) {
	switch {
	case sent.Line == nil:
		return nil, lineIssue(spot.CodeRequired, "is required")
	case len(sent.Line) < 2:
		return nil, lineIssue(spot.CodeTooSmall, "must have at least 2 points")
	case len(sent.Line) > maxLinePoints:
		return nil, lineIssue(spot.CodeTooBig, fmt.Sprintf("must have at most %d points", maxLinePoints))
	}

	line := make(geo.Line, len(sent.Line))
	for i, point := range sent.Line {
		if point.Lat == nil || point.Lng == nil {
			return nil, pointIssue(spot.CodeRequired, i, "must have both lat and lng")
		}
		line[i] = geo.Point{Lat: *point.Lat, Lng: *point.Lng}
		if why := s.Config.Region.Outside(line[i]); why != "" {
			return nil, pointIssue(spot.CodeOutOfRegion, i, why)
		}
	}
	return line, nil
}

func lineIssue(code, message string) error {
	var issues spot.Issues
	issues.Add(code, "line", message)
	return issues
}

func pointIssue(code string, index int, message string) error {
	at := strconv.Itoa(index)
	return spot.Issues{{Code: code, Path: []string{"line", at}, Message: "line." + at + " " + message}}
}
