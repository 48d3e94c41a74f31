package live

import (
	"math"
	"slices"
	"time"

	"spotwatch/internal/spot"
)

// Filter picks spots by what they say. A zero field picks all.
type Filter struct {
	Category    spot.Category
	Status      spot.Status
	TimeOfDay   spot.TimeOfDay
	CreatedFrom time.Time
	// IncidentFrom and IncidentTo are dates, as 2026-03-31, both included. Either leaves out spots with no date.
	IncidentFrom, IncidentTo string
}

// facets has one bit for each category, status and time of day.
type facets uint32

func facetsOf(category spot.Category, status spot.Status, timeOfDay spot.TimeOfDay) facets {
	return facet(spot.Categories, category)<<16 | facet(spot.Statuses, status)<<8 | facet(spot.TimesOfDay, timeOfDay)
}

func facet[T ~string](known []T, value T) facets {
	if value == "" {
		return 0
	}
	return 1 << (slices.Index(known, value) + 1)
}

// sieve is a Filter in the terms of items and summaries.
type sieve struct {
	passesAll                bool
	facets                   facets
	createdFrom              int64
	incidentFrom, incidentTo string
}

func (f Filter) sieve() sieve {
	s := sieve{
		passesAll: f == Filter{}, facets: facetsOf(f.Category, f.Status, f.TimeOfDay), createdFrom: math.MinInt64,
		incidentFrom: f.IncidentFrom, incidentTo: f.IncidentTo,
	}
	if !f.CreatedFrom.IsZero() {
		s.createdFrom = f.CreatedFrom.UnixMicro()
	}
	return s
}

func (s *sieve) passes(it *item) bool {
	if it.facets&s.facets != s.facets || it.created < s.createdFrom {
		return false
	}
	if s.incidentFrom == "" && s.incidentTo == "" {
		return true
	}
	date := it.entry.IncidentDate
	return date != nil && s.incidentFrom <= *date && (s.incidentTo == "" || *date <= s.incidentTo)
}

// mayPass is false only if no spot under n passes.
func (s *sieve) mayPass(n *node) bool {
	return n.facets&s.facets == s.facets && n.newest >= s.createdFrom
}
