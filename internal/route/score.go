package route

import (
	"context"
	"slices"

	"spotwatch/geo"
	"spotwatch/internal/live"
	"spotwatch/internal/spot"
	"spotwatch/internal/travel"
)

// BufferMeters is how near a line a spot must be to count as a danger on it.
const BufferMeters = 150

// Score is what lies along a line.
type Score struct {
	Dangers []live.Danger // in the order they are met
	Risk    int           // the sum of their severities
	// Exposure is Risk with the spots of the other time of day counting half.
	Exposure float64
}

// Score judges line as the map stands now, for a trip at that time of day, which may be empty. It needs no router.
// It fails with live.ErrTooComplex or the context's error.
func (p *Planner) Score(ctx context.Context, line geo.Line, when spot.TimeOfDay) (Score, error) {
	dangers, err := p.spots.Along(ctx, line, BufferMeters)
	if err != nil {
		return Score{}, err
	}
	score := Score{Dangers: dangers}
	for _, danger := range dangers {
		score.Risk += danger.Severity
		score.Exposure += exposureTo(danger, when)
	}
	return score, nil
}

// scorePath scores the whole trip: the path, and the straight stretches between it and the ends that were asked for.
// Dangers beside those stretches are placed at the path's start or end.
func (p *Planner) scorePath(ctx context.Context, trip Trip, path travel.Path) (Route, error) {
	line := path.Line
	gap := Gap{FromMeters: geo.Distance(trip.From, line[0]), ToMeters: geo.Distance(line[len(line)-1], trip.To)}
	score, err := p.Score(ctx, slices.Concat(geo.Line{trip.From}, line, geo.Line{trip.To}), trip.When)
	length := line.Length()
	for i := range score.Dangers {
		along := &score.Dangers[i].AlongMeters
		*along = max(0, min(*along-gap.FromMeters, length))
	}
	return Route{Path: path, Score: score, Gap: gap}, err
}

func exposureTo(danger live.Danger, when spot.TimeOfDay) float64 {
	return float64(danger.Severity) * timeShare(danger.TimeOfDay, when)
}

// timeShare is how much a spot that is dangerous at one time of day counts on a trip at another, which may be empty.
func timeShare(dangerous, when spot.TimeOfDay) float64 {
	if when == "" || dangerous == when || dangerous == spot.AnyTime {
		return 1
	}
	return 0.5
}
