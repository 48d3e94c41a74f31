package live_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"spotwatch/geo"
	"spotwatch/internal/live"
	"spotwatch/internal/spot"
)

var (
	now     = time.Date(2026, 3, 31, 12, 0, 0, 0, time.UTC)
	zone    = time.FixedZone("west", -3*60*60)
	kampala = geo.Point{Lat: 0.3476, Lng: 32.5825}
)

// world is a Map beside a plain copy of its spots, which the tests scan for the right answers.
type world struct {
	*rand.Rand
	*live.Map
	center geo.Point
	spots  map[int64]spot.Spot
	piles  []geo.Point
}

// eachWorld runs check on maps in awkward places, empty, freshly loaded and after rounds of changes.
func eachWorld(t *testing.T, check func(t *testing.T, w *world)) {
	places := []struct {
		name   string
		center geo.Point
	}{
		{"Kampala", kampala},
		{"the corner of four tiles", geo.Point{}},
		{"the antimeridian", geo.Point{Lat: -16.8, Lng: 180}},
		{"the far north", geo.Point{Lat: 78.2, Lng: 15.6}},
		{"the pole", geo.Point{Lat: -90}},
	}
	for seed, place := range places {
		t.Run(place.name, func(t *testing.T) {
			w := newWorld(uint64(seed), place.center)
			check(t, w)
			w.load(900)
			check(t, w)
			w.change(600, 100)
			check(t, w)
			w.change(0, len(w.spots)-20)
			check(t, w)
			w.change(300, 0)
			check(t, w)
		})
	}
}

func newWorld(seed uint64, center geo.Point) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 1)), Map: live.New(zone), center: center, spots: map[int64]spot.Spot{}}
	w.piles = []geo.Point{center, w.around(center, 0.01)}
	return w
}

func (w *world) load(n int) {
	for len(w.spots) < n {
		s := w.newSpot(w.newID())
		w.spots[s.ID] = s
	}
	w.Prepare(w.all())()
}

// change applies new spots, votes and edits, and then removals.
func (w *world) change(puts, removals int) {
	before := w.all()
	var put []spot.Spot
	for range puts {
		s := w.newSpot(w.newID())
		switch old := w.spots[pick(w, before).ID]; w.IntN(3) {
		case 0:
			old.Tally, old.Status, old.Standing = s.Tally, s.Status, s.Standing
			s = old
		case 1:
			s.ID = old.ID
		}
		put, w.spots[s.ID] = append(put, s), s
	}
	remove := []int64{w.newID()}
	for _, i := range w.Perm(len(before))[:removals] {
		remove = append(remove, before[i].ID)
	}
	for _, id := range remove {
		delete(w.spots, id)
	}
	w.Apply(put, remove)
}

// all lists the spots by id.
func (w *world) all() []spot.Spot {
	var spots []spot.Spot
	for _, id := range slices.Sorted(maps.Keys(w.spots)) {
		spots = append(spots, w.spots[id])
	}
	return spots
}

func (w *world) newID() int64 { return 1 + w.Int64N(pick(w, []int64{100_000, math.MaxInt64})) }

func (w *world) newSpot(id int64) spot.Spot {
	s := spotAt(id, w.point())
	s.Area = pick(w, []string{"", "Katwe", fmt.Sprint("Zone ", w.IntN(12))})
	s.Category, s.TimeOfDay, s.Severity = w.category(), pick(w, spot.TimesOfDay), 1+w.IntN(5)
	s.CreatedAt = now.Add(-time.Duration(w.IntN(30*24)) * time.Hour)
	s.Tally = spot.Tally{Confirmations: w.IntN(8), Denials: w.IntN(8)}
	s.Status, s.ModeratorVerified, s.Seeded = s.Tally.Status(), w.IntN(8) == 0, w.IntN(4) == 0
	s.Support, s.SupportAt, s.Rough = pick(w, []float64{0, 0.4, 0.8, 1}), s.CreatedAt, w.IntN(4) == 0
	if w.IntN(3) > 0 {
		s.FadesAt = new(w.moment())
	}
	if w.IntN(3) > 0 {
		s.IncidentDate = new(w.date())
	}
	return s
}

func mapOf(spots []spot.Spot) *live.Map {
	m := live.New(time.UTC)
	m.Prepare(slices.Clone(spots))()
	return m
}

func spotAt(id int64, p geo.Point) spot.Spot {
	return spot.Spot{
		ID: id, CreatedAt: now, Status: spot.Unverified, Standing: spot.Standing{Support: 1, SupportAt: now},
		Report: spot.Report{
			Title: fmt.Sprint("Spot ", id), Lat: p.Lat, Lng: p.Lng, Category: "robbery", Severity: 3, TimeOfDay: spot.Night,
		},
	}
}

// point is in a pile at one exact position, or at any scale from a street to a continent away.
func (w *world) point() geo.Point {
	if w.IntN(5) == 0 {
		return pick(w, w.piles)
	}
	return w.around(w.center, pick(w, []float64{1e-8, 0.002, 0.02, 0.02, 0.02, 1, 60}))
}

func (w *world) around(p geo.Point, degrees float64) geo.Point {
	return geo.Point{
		Lat: max(-90, min(90, p.Lat+w.NormFloat64()*degrees)),
		Lng: math.Remainder(p.Lng+w.NormFloat64()*degrees, 360),
	}
}

// category is one of a hundred, of which the first few are common.
func (w *world) category() spot.Category {
	return spot.Category(fmt.Sprint("category_", w.IntN(pick(w, []int{3, spot.MaxCategories}))))
}

// moment is one of a few times, or the instant before it, so that spots fade exactly when queries ask.
func (w *world) moment() time.Time {
	return now.AddDate(0, 0, w.IntN(5)-2).Add(-time.Duration(w.IntN(2)) * time.Microsecond)
}

func (w *world) date() string {
	return now.AddDate(0, 0, -w.IntN(pick(w, []int{9, 40, 900}))).Format(time.DateOnly)
}

func (w *world) filter() live.Filter {
	if w.IntN(2) == 0 {
		return live.Filter{ActiveAt: pick(w, []time.Time{{}, w.moment()})}
	}
	return live.Filter{
		Category:     sometimes(w, w.category()),
		Status:       sometimes(w, pick(w, spot.Statuses)),
		TimeOfDay:    sometimes(w, pick(w, spot.TimesOfDay)),
		Since:        sometimes(w, now.AddDate(0, 0, -w.IntN(30))),
		When:         sometimes(w, pick(w, []spot.TimeOfDay{spot.Day, spot.Night})),
		Verified:     sometimes(w, new(w.IntN(2) == 0)),
		Trusted:      sometimes(w, true),
		ActiveAt:     sometimes(w, w.moment()),
		DateFrom:     sometimes(w, w.date()),
		DateTo:       sometimes(w, w.date()),
		IncidentFrom: sometimes(w, w.date()),
		IncidentTo:   sometimes(w, w.date()),
	}
}

func passes(s spot.Spot, f live.Filter) bool {
	return (f.Category == "" || s.Category == f.Category) &&
		(f.Status == "" || s.Status == f.Status) &&
		(f.TimeOfDay == "" || s.TimeOfDay == f.TimeOfDay) &&
		!s.CreatedAt.Before(f.Since) &&
		(!s.Seeded || dateOf(s) >= f.Since.In(zone).Format(time.DateOnly)) &&
		dateOf(s) >= f.DateFrom && (f.DateTo == "" || dateOf(s) <= f.DateTo) &&
		(f.When == "" || s.TimeOfDay == f.When || s.TimeOfDay == spot.AnyTime) &&
		(f.Verified == nil || s.ModeratorVerified == *f.Verified) &&
		(!f.Trusted || s.ModeratorVerified || s.Status == spot.Confirmed) &&
		(f.ActiveAt.IsZero() || s.ActiveAt(f.ActiveAt)) &&
		(f.IncidentFrom == "" || s.IncidentDate != nil && *s.IncidentDate >= f.IncidentFrom) &&
		(f.IncidentTo == "" || s.IncidentDate != nil && *s.IncidentDate <= f.IncidentTo)
}

// dateOf is the day of the incident, or else of the report.
func dateOf(s spot.Spot) string {
	if s.IncidentDate != nil {
		return *s.IncidentDate
	}
	return s.CreatedAt.In(zone).Format(time.DateOnly)
}

func pick[T any](w *world, choices []T) T { return choices[w.IntN(len(choices))] }

func sometimes[T any](w *world, value T) (orZero T) {
	if w.IntN(4) == 0 {
		return value
	}
	return orZero
}

func spotsOf(page live.Page) []spot.Spot {
	var spots []spot.Spot
	for e := range page.All() {
		spots = append(spots, e.Spot)
	}
	return spots
}
