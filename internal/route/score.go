package route

import (
	"context"
	"math"
	"slices"
	"time"

	"spotwatch/geo"
	"spotwatch/internal/live"
	"spotwatch/internal/spot"
	"spotwatch/internal/travel"
)

// Conditions decide which spots count on a trip, and how much.
type Conditions struct {
	Mode travel.Mode    // empty for any
	When spot.TimeOfDay // spot.Day, spot.Night or empty
}

// share is how much a spot that is dangerous at that time of day counts.
func (c Conditions) share(dangerous spot.TimeOfDay) float64 {
	if c.When == "" || dangerous == c.When || dangerous == spot.AnyTime {
		return 1
	}
	return 0.5
}

// Score is what lies along a line.
type Score struct {
	Dangers []Danger // in the order they are met
	Risk    int      // the sum of their severities
	// Exposure is the sum of their weights, with the spots of the other time of day counting half.
	Exposure float64
}

// Danger is a spot whose reach a line enters.
type Danger struct {
	live.Danger
	Weight float64
}

// weightScale keeps weights to four decimals. Sums of whole numbers are exact, so lines that pass the same spots in
// another order have the same exposure.
const weightScale = 10_000

// scorer judges all the lines of one request by the same categories and the same clock.
type scorer struct {
	Trip       // for a route check, only its Conditions
	spots      *live.Map
	categories *spot.CategoryList
	now        time.Time
}

func (p *Planner) newScorer(trip Trip) *scorer {
	return &scorer{Trip: trip, spots: p.spots, categories: p.spots.Categories(), now: p.now()}
}

// Score judges line as the map stands now. It needs no router, and fails with live.ErrTooComplex or the context's error.
func (p *Planner) Score(ctx context.Context, line geo.Line, c Conditions) (Score, error) {
	return p.newScorer(Trip{Conditions: c}).score(ctx, line)
}

func (s *scorer) score(ctx context.Context, line geo.Line) (Score, error) {
	dangers, err := s.dangersWithin(ctx, line, 0)
	score := Score{Dangers: dangers}
	for _, d := range dangers {
		score.Risk += d.Severity
		score.Exposure += math.Round(d.Weight*weightScale) * s.share(d.TimeOfDay)
	}
	score.Exposure /= weightScale
	return score, err
}

// dangersWithin returns the spots that count, and that the line comes within reach of or within leastMeters of.
func (s *scorer) dangersWithin(ctx context.Context, line geo.Line, leastMeters float64) ([]Danger, error) {
	beside, err := s.spots.DangersAlong(ctx, line, max(leastMeters, s.maxReachMeters()), func(e *live.Entry) float64 {
		if !e.ActiveAt(s.now) || !s.categories.Get(e.Category).Endangers(string(s.Mode)) {
			return -1
		}
		return max(leastMeters, e.ReachMeters(s.categories))
	})
	dangers := make([]Danger, len(beside))
	for i, d := range beside {
		dangers[i] = Danger{Danger: d, Weight: max(math.Round(d.Weight(s.categories, s.now)*weightScale), 1) / weightScale}
	}
	return dangers, err
}

func (s *scorer) maxReachMeters() float64 {
	return s.categories.MaxRadiusMeters() + spot.RoughReachMeters
}

func (s *scorer) exposureTo(d Danger) float64 { return d.Weight * s.share(d.TimeOfDay) }

// route scores a path, and the straight stretches between it and the ends that were asked for.
// Dangers beside those stretches are placed at the path's start or end.
func (s *scorer) route(ctx context.Context, path travel.Path) (Route, error) {
	line, from, to := path.Line, s.From, s.To
	gap := Gap{FromMeters: geo.Distance(from, line[0]), ToMeters: geo.Distance(line[len(line)-1], to)}
	score, err := s.score(ctx, slices.Concat(geo.Line{from}, line, geo.Line{to}))
	length := line.Length()
	for i := range score.Dangers {
		along := &score.Dangers[i].AlongMeters
		*along = max(0, min(*along-gap.FromMeters, length))
	}
	return Route{Path: path, Score: score, Gap: gap}, err
}
