package handlers

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/labstack/echo/v4"

	"spotwatch/geo"
	"spotwatch/handlers/rest"
	"spotwatch/internal/live"
	"spotwatch/internal/route"
	"spotwatch/internal/spot"
)

const (
	maxLineBytes  = 1 << 20
	maxLinePoints = 20_000
)

var errNotPoints = lineIssue(spot.CodeInvalidType, "must be a list of points whose lat and lng are numbers")

func (s *Server) checkRoute(c echo.Context) error {
	body, err := rest.ReadBody(c.Request(), maxLineBytes)
	if err != nil {
		return err
	}
	scored := s.scoreContext()
	meters, score, err := s.scoreLine(c, body)
	if err != nil {
		return err
	}
	return s.sendScores(c, len(score.Dangers), func(w *scoreWriter) {
		w.begin(struct {
			Distance float64 `json:"distance"`
			Risk     int     `json:"risk"`
			scoreContext
		}{math.Round(meters), score.Risk, scored})
		w.dangers(score.Dangers)
	})
}

// scoreLine is the part that needs the processor. The gate covers no more, so that a slow link holds no place in it.
func (s *Server) scoreLine(c echo.Context, body []byte) (meters float64, score route.Score, err error) {
	leave, err := s.enter(c, &s.gates.routeChecks)
	if err != nil {
		return 0, score, err
	}
	defer leave()
	line, err := s.readLine(body)
	if err != nil {
		return 0, score, err
	}
	if score, err = s.Routes.Score(c.Request().Context(), line, ""); errors.Is(err, live.ErrTooComplex) {
		err = lineIssue(spot.CodeTooBig, "passes too many spots, or the same ones too often; check it in shorter parts")
	}
	return line.Length(), score, err
}

// readLine checks the shape itself: the spec's validator would build a map for every point.
func (s *Server) readLine(body []byte) (geo.Line, error) {
	var sent struct {
		Line []struct{ Lat, Lng *float64 }
	}
	err := json.Unmarshal(body, &sent)
	switch typeErr, ok := errors.AsType[*json.UnmarshalTypeError](err); {
	case ok && typeErr.Field != "":
		return nil, errNotPoints
	case err != nil:
		return nil, rest.NotObject(err)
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
