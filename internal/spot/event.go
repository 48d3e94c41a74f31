package spot

import "time"

// Event is something that webhooks and pushes tell of.
type Event string

// The events.
const (
	SpotPublished Event = "spot.published"
	SpotConfirmed Event = "spot.confirmed"
	SpotRemoved   Event = "spot.removed"
	ReviewNeeded  Event = "review.needed"
	SurgeStarted  Event = "surge.started"
)

// Events lists every event.
var Events = []Event{SpotPublished, SpotConfirmed, SpotRemoved, ReviewNeeded, SurgeStarted}

// RaiseEvents returns the events of the change from before to r, and notes in r what must not be raised again.
// before is the zero Record for a new spot.
func (r *Record) RaiseEvents(before *Record, now time.Time) (events []Event) {
	raise := func(event Event, happened bool) {
		if happened {
			events = append(events, event)
		}
	}
	wasCorroborated := before.Corroborated || before.hasSecondSource()
	r.Corroborated = wasCorroborated || r.hasSecondSource()
	raise(SpotPublished, r.Shown() && !before.Shown())
	raise(SpotConfirmed, r.Shown() && r.Corroborated && !wasCorroborated)
	raise(SpotRemoved, before.Shown() && !r.Shown() || before.Public() && !r.Public())

	pending := r.Moderation == Pending
	raise(ReviewNeeded, pending && before.Moderation != Pending || r.Flagged && !before.Flagged || r.DisputeOpen && !before.DisputeOpen)
	if !pending && !r.Flagged && !r.DisputeOpen {
		r.QueuedAt = nil
	} else if r.QueuedAt == nil {
		r.QueuedAt = &now
	}
	return events
}

// Shown reports whether r is public, and no moderator has said that the danger is over.
func (r *Record) Shown() bool { return r.Public() && r.ResolvedAt == nil }

// hasSecondSource takes an import for a first source.
func (r *Record) hasSecondSource() bool {
	sources := r.BaseTally.Confirmations
	if r.Seeded {
		sources = max(sources, 1)
	}
	return r.ModeratorVerified || sources+r.confirmingNetworks() >= 2
}
