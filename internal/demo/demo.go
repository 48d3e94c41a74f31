// Package demo makes up spots, and a town with its base map, for trying the server out and for benchmarks.
// The same arguments give the same results.
package demo

import (
	"math"
	"math/rand/v2"
	"time"

	"spotwatch/internal/spot"
)

// history is the age of the oldest spot.
const history = 2 * 365 * 24 * time.Hour

// Spots returns n valid spots with ids 1 to n, oldest first. Most are in one city. As on a real map, a few names
// are everywhere, most are rare, and new ones keep turning up as n grows.
func Spots(seed uint64, n int, region spot.Region, now time.Time) []spot.Spot {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	areas := g.areas(region, n)
	now = now.UTC().Truncate(time.Second)

	spots := make([]spot.Spot, n)
	for i := range spots {
		// Squaring makes recent reports more frequent, as on a map that is becoming known.
		share := (float64(n-i) - g.Float64()) / float64(n)
		createdAt := now.Add(-time.Duration(share * share * float64(history))).Truncate(time.Second)
		spots[i] = spot.Spot{
			ID:                int64(i + 1),
			Report:            g.report(areas[g.skewed(len(areas))], region, createdAt),
			CreatedAt:         createdAt,
			ModeratorVerified: g.chance(0.08),
		}
		g.addVotes(&spots[i], now)
		spots[i].Standing = spot.Imported(spots[i], spot.Rules{Categories: spot.DefaultCategories(), Now: now}).Standing
	}
	return spots
}

// generator draws everything from one stream of random numbers.
type generator struct{ *rand.Rand }

func (g generator) chance(probability float64) bool { return g.Float64() < probability }

// skewed draws a rank below n by Zipf's law, flattened at the top so that no one rank swamps the others.
func (g generator) skewed(n int) int {
	const flat = 6.0
	return min(n-1, int(flat*math.Pow(float64(n)/flat+1, g.Float64())-flat))
}

// pick favours the start of choices.
func pick[T any](g generator, choices []T) T { return choices[g.skewed(len(choices))] }

func (g generator) report(a area, region spot.Region, createdAt time.Time) spot.Report {
	d := pick(g, dangers)
	p := g.scatter(a.center, a.spreadMeters, region.Bounds)
	r := spot.Report{
		Title:     g.title(a.name, d),
		Lat:       p.Lat,
		Lng:       p.Lng,
		Category:  d.category,
		Severity:  d.minSeverity + g.IntN(d.maxSeverity-d.minSeverity+1),
		TimeOfDay: pick(g, []spot.TimeOfDay{spot.Night, spot.AnyTime, spot.Night, spot.Day}),
	}
	if g.chance(0.9) {
		r.Area = a.name
	}
	if g.chance(0.85) {
		r.Description = g.description(d, r.TimeOfDay)
	}
	if g.chance(0.6) {
		r.IncidentDate = new(createdAt.In(region.Zone).AddDate(0, 0, -g.skewed(90)).Format(time.DateOnly))
	}
	if g.chance(0.1) {
		r.SourceURL = new("https://news.example.org/" + createdAt.Format("2006/01/02/") + g.name())
	}
	return r
}

func (g generator) addVotes(s *spot.Spot, now time.Time) {
	s.Tally = spot.Tally{Confirmations: 1 + int(2*g.ExpFloat64()), Denials: int(0.6 * g.ExpFloat64())}
	if g.chance(0.05) {
		s.Denials += s.Confirmations + 3
	}
	s.Status = s.Tally.Status()

	confirmedAt := s.CreatedAt
	if s.Confirmations > 1 {
		confirmedAt = confirmedAt.Add(time.Duration(g.Float64() * float64(now.Sub(s.CreatedAt)))).Truncate(time.Second)
	}
	s.LastConfirmedAt = &confirmedAt
}
