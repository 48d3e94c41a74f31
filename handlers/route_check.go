package handlers

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/labstack/echo/v4"

	"spotwatch/geo"
	"spotwatch/internal/live"
	"spotwatch/internal/route"
	"spotwatch/internal/spot"
)

const (
	maxLineBytes  = 1 << 20
	maxLinePoints = 20_000
)

func (s *Server) checkRoute(c echo.Context) error {
	var body struct {
		Line geo.Line `json:"line"`
	}
	if err := s.Spec.BindUpTo(c, maxLineBytes, &body, nil); err != nil {
		return err
	}
	line := body.Line
	if err := s.checkLine(line); err != nil {
		return err
	}
	basis := s.scoringBasis()
	score, err := s.scoreLine(c, line)
	if err != nil {
		return err
	}
	return s.sendScores(c, len(score.Dangers), func(w *scoreWriter) {
		w.begin(struct {
			Distance float64 `json:"distance"`
			Risk     int     `json:"risk"`
			scoringBasis
		}{math.Round(line.Length()), score.Risk, basis})
		w.dangers(score.Dangers)
	})
}

func (s *Server) scoreLine(c echo.Context, line geo.Line) (route.Score, error) {
	if err := s.routeChecks.enter(); err != nil {
		return route.Score{}, err
	}
	defer s.routeChecks.leave()
	score, err := s.Routes.Score(c.Request().Context(), line, "")
	if errors.Is(err, live.ErrTooComplex) {
		err = lineIssue(spot.CodeTooBig, "passes too many spots, or the same ones too often; check it in shorter parts")
	}
	return score, err
}

func (s *Server) checkLine(line geo.Line) error {
	switch {
	case len(line) < 2:
		return lineIssue(spot.CodeTooSmall, "must have at least 2 points")
	case len(line) > maxLinePoints:
		return lineIssue(spot.CodeTooBig, fmt.Sprintf("must have at most %d points", maxLinePoints))
	}
	for i, point := range line {
		if why := s.Config.Region.Outside(point); why != "" {
			return pointIssue(spot.CodeOutOfRegion, i, why)
		}
	}
	return nil
}

func lineIssue(code, complaint string) error {
	var issues spot.Issues
	issues.Add(code, "line", complaint)
	return issues
}

func pointIssue(code string, index int, complaint string) error {
	at := strconv.Itoa(index)
	return spot.Issues{{Code: code, Path: []string{"line", at}, Message: "line." + at + " " + complaint}}
}
