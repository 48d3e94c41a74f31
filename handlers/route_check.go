package handlers

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"spotwatch/geo"
	"spotwatch/handlers/rest"
	"spotwatch/internal/i18n"
	"spotwatch/internal/live"
	"spotwatch/internal/route"
	"spotwatch/internal/spot"
	"spotwatch/internal/travel"
)

const (
	maxLineBytes  = 1 << 20
	maxLinePoints = 20_000
)

var errNotPoints = lineIssue(spot.CodeInvalidType, i18n.M("api.issue.line"))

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
	s.chargeByLength(c, meters)
	if err != nil {
		return err
	}
	reply, err := s.newScoreJSON(c, score, group)
	if err != nil {
		return err
	}
	return s.sendRouteReply(c, echo.MIMEApplicationJSON, reply.length(), func(w *bufio.Writer) error {
		return reply.writeIn(w, struct {
			Distance float64 `json:"distance"`
			scoreContext
			scoreJSON
		}{math.Round(meters), scored, reply})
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
		err = lineIssue(spot.CodeTooBig, i18n.M("api.issue.lineTooComplex"))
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
		return nil, lineIssue(spot.CodeRequired, i18n.M("api.issue.required"))
	case len(sent.Line) < 2:
		return nil, lineIssue(spot.CodeTooSmall, i18n.M("api.issue.lineTooShort"))
	case len(sent.Line) > maxLinePoints:
		return nil, lineIssue(spot.CodeTooBig, i18n.M("api.issue.lineTooLong", "max", maxLinePoints))
	}

	line := make(geo.Line, len(sent.Line))
	for i, point := range sent.Line {
		if point.Lat == nil || point.Lng == nil {
			return nil, pointIssue(spot.CodeRequired, i, i18n.M("api.issue.linePoint"))
		}
		line[i] = geo.Point{Lat: *point.Lat, Lng: *point.Lng}
		if outside, swapped := s.Config.Region.Outside(line[i]); outside {
			return nil, pointIssue(spot.CodeOutOfRegion, i, s.Config.Region.OutsideProblem(swapped))
		}
	}
	return line, nil
}

func lineIssue(code string, problem i18n.Message) error {
	var issues spot.Issues
	issues.Add(code, "line", problem)
	return issues
}

func pointIssue(code string, index int, problem i18n.Message) error {
	return spot.Issues{{Code: code, Path: []string{"line", strconv.Itoa(index)}, Problem: problem}}
}
