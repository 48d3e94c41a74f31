// Package demo makes up spots, for trying the server out and for benchmarks. The same arguments give the same spots.
package demo

import (
	"math"
	"math/rand/v2"
	"time"

	"spotwatch/internal/spot"
)

const (
	showcaseSeed = 1
	showcaseSize = 400

	titleLabel       = " (demo)"
	descriptionLabel = "Made up for this demo: not a real report."

	history = 2 * 365 * 24 * time.Hour
)

// Showcase returns the spots of `serve --demo`. Each says in its title and its description that it is made up.
func Showcase(region spot.Region, now time.Time) []spot.Spot {
	spots := Spots(showcaseSeed, showcaseSize, region, now)
	for i := range spots {
		s := &spots[i]
		s.Title += titleLabel
		s.Description = sentences(descriptionLabel, s.Description)
		s.SourceURL = nil
	}
	return spots
}

// Spots returns n valid spots with ids 1 to n, oldest first. Most are in one city. As on a real map, a few names
// are everywhere, most are rare, and new ones keep turning up as n grows.
func Spots(seed uint64, n int, region spot.Region, now time.Time) []spot.Spot {
	m := maker{rand.New(rand.NewPCG(seed, 0))}
	areas := m.areas(region, n)
	now = now.UTC().Truncate(time.Second)

	spots := make([]spot.Spot, n)
	for i := range spots {
		// Reports come faster as a map becomes known.
		share := (float64(n-i) - m.Float64()) / float64(n)
		createdAt := now.Add(-time.Duration(share * share * float64(history))).Truncate(time.Second)
		spots[i] = spot.Spot{
			ID:                int64(i + 1),
			Report:            m.report(areas[m.skewed(len(areas))], region, createdAt),
			CreatedAt:         createdAt,
			ModeratorVerified: m.chance(0.08),
		}
		m.addVotes(&spots[i], now)
	}
	return spots
}

// maker draws everything from one stream of random numbers.
type maker struct{ *rand.Rand }

func (m maker) chance(probability float64) bool { return m.Float64() < probability }

// skewed draws a rank below n by Zipf's law, flattened at the top so that no one rank swamps the others.
func (m maker) skewed(n int) int {
	const flat = 6.0
	return min(n-1, int(flat*math.Pow(float64(n)/flat+1, m.Float64())-flat))
}

// pick favours the start of choices.
func pick[T any](m maker, choices []T) T { return choices[m.skewed(len(choices))] }

func (m maker) report(a area, region spot.Region, createdAt time.Time) spot.Report {
	d := pick(m, dangers)
	p := m.scatter(a.center, a.spreadMeters, region.Bounds)
	r := spot.Report{
		Title:     m.title(a.name, d),
		Lat:       p.Lat,
		Lng:       p.Lng,
		Category:  d.category,
		Severity:  d.leastSeverity + m.IntN(d.mostSeverity-d.leastSeverity+1),
		TimeOfDay: pick(m, []spot.TimeOfDay{spot.Night, spot.AnyTime, spot.Night, spot.Day}),
	}
	if m.chance(0.9) {
		r.Area = a.name
	}
	if m.chance(0.85) {
		r.Description = m.description(d, r.TimeOfDay)
	}
	if m.chance(0.6) {
		r.IncidentDate = new(createdAt.In(region.Zone).AddDate(0, 0, -m.skewed(90)).Format(time.DateOnly))
	}
	if m.chance(0.1) {
		r.SourceURL = new("https://news.example.org/" + createdAt.Format("2006/01/02/") + m.name())
	}
	return r
}

func (m maker) addVotes(s *spot.Spot, now time.Time) {
	s.Tally = spot.Tally{Confirmations: 1 + int(2*m.ExpFloat64()), Denials: int(0.6 * m.ExpFloat64())}
	if m.chance(0.05) {
		s.Denials += s.Confirmations + 3
	}
	s.Status = s.Tally.Status()

	confirmedAt := s.CreatedAt
	if s.Confirmations > 1 {
		confirmedAt = confirmedAt.Add(time.Duration(m.Float64() * float64(now.Sub(s.CreatedAt)))).Truncate(time.Second)
	}
	s.LastConfirmedAt = &confirmedAt
}
