package alert

import (
	"maps"
	"slices"
	"time"

	"spotwatch/internal/i18n"
	"spotwatch/internal/spot"
)

const (
	maxAreas = 5
	// maxCells is enough for a city, or a road across the country.
	maxCells = 2500
	// WatchLifetime is how long a watch lasts without a visit.
	WatchLifetime = 180 * 24 * time.Hour

	// PushWindow is the time within which a watch gets at most pushesPerWindow pushes. The last of them waits
	// digestDelay, and sums up the rest.
	PushWindow      = time.Hour
	pushesPerWindow = 3
	digestDelay     = 10 * time.Second
)

// Interests is which spots a watch hears of, within its cells.
type Interests struct {
	MinSeverity int             `json:"min_severity"`
	Categories  []spot.Category `json:"categories"`   // nil for all
	LoneReports bool            `json:"lone_reports"` // also those that nobody has confirmed yet
}

// Watch is one browser's wish to hear of new dangers in some cells.
type Watch struct {
	ID int64 `json:"id"`
	Interests
	Subscription Subscription `json:"-"`
	Cells        []Cell       `json:"-"`
}

// WatchRequest is a watch as a visitor sends it.
type WatchRequest struct {
	Subscription Subscription `json:"subscription"`
	Areas        []Area       `json:"areas"`
	Interests
}

// Check returns the watch that r asks for, or [spot.Issues]. The areas themselves go no further.
func (r *WatchRequest) Check(settings Settings, region spot.Region) (Watch, error) {
	issues := r.Subscription.Check(settings)
	if r.MinSeverity < spot.MinSeverity || r.MinSeverity > spot.MaxSeverity {
		issues.Add(spot.CodeInvalidValue, "min_severity", spot.WholeNumber(spot.MinSeverity, spot.MaxSeverity))
	}
	r.Categories = checkCategories(&issues, r.Categories, region.Categories)

	set := cellSet{bounds: region.Bounds, cells: map[Cell]bool{}}
	switch {
	case len(r.Areas) == 0 || len(r.Areas) > maxAreas:
		issues.Add(spot.CodeInvalidValue, "areas", i18n.M("api.issue.areaList", "max", maxAreas))
	case slices.ContainsFunc(r.Areas, func(a Area) bool { return !set.add(a) }):
		issues.Add(spot.CodeInvalidValue, "areas", i18n.M("api.issue.areaShape"))
	case set.full():
		issues.Add(spot.CodeTooBig, "areas", i18n.M("api.issue.areaSize", "max", maxCells))
	}
	return Watch{Interests: r.Interests, Subscription: r.Subscription, Cells: slices.Sorted(maps.Keys(set.cells))}, issues.Err()
}

// Backlog is what a watch has yet to hear of, and what limits its pushes.
type Backlog struct {
	SpotIDs  []int64 // gravest first
	PushedAt []time.Time
	DueAt    *time.Time // when it will be looked at again, if it has had to wait
}

// Plan takes from b the pushes that may go out now, each as the spots that it tells of. If some must wait and no
// job is due to come back for them, it also returns how long.
func (b *Backlog) Plan(now time.Time) (pushes [][]int64, wait time.Duration) {
	if b.DueAt != nil && now.Before(*b.DueAt) {
		return nil, 0
	}
	waited := b.DueAt != nil
	b.DueAt = nil
	b.PushedAt = slices.DeleteFunc(b.PushedAt, func(at time.Time) bool { return now.Sub(at) >= PushWindow })
	for len(b.SpotIDs) > 0 && wait == 0 {
		switch left := pushesPerWindow - len(b.PushedAt); {
		case left == 0:
			wait = b.PushedAt[0].Add(PushWindow).Sub(now)
		case waited:
			pushes, b.SpotIDs, b.PushedAt = append(pushes, b.SpotIDs), nil, append(b.PushedAt, now)
		case left == 1:
			wait = digestDelay
		default:
			pushes, b.SpotIDs, b.PushedAt = append(pushes, b.SpotIDs[:1]), b.SpotIDs[1:], append(b.PushedAt, now)
		}
	}
	if wait > 0 {
		b.DueAt = new(now.Add(wait))
	}
	return pushes, wait
}
