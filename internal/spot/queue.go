package spot

import (
	"slices"
	"time"
)

// Queue is a list of spots that moderators work through.
type Queue string

// The queues.
const (
	QueuePending  Queue = "pending"
	QueueFlagged  Queue = "flagged"
	QueueDisputed Queue = "disputed"
	QueueNew      Queue = "new"
	QueueStale    Queue = "stale"
	QueueAll      Queue = "all"
)

// Queues lists every queue.
var Queues = []Queue{QueuePending, QueueFlagged, QueueDisputed, QueueNew, QueueStale, QueueAll}

// QueuedFor lists why r waits for a moderator.
func (r *Record) QueuedFor() []string {
	reasons := []string{}
	add := func(applies bool, reason string) {
		if applies {
			reasons = append(reasons, reason)
		}
	}
	add(r.Hold != "", string(r.Hold))
	add(r.Flagged && len(r.OpenFlags()) > 0, "flagged")
	add(r.WithdrawalRequested, "withdrawal_requested")
	add(r.Withheld, "withheld")
	add(r.ConfirmedAfterResolve, "confirmed_after_resolve")
	add(r.DisputeOpen, "disputed")
	return reasons
}

// InQueues lists the queues that hold r. The database's conditions for them must agree.
func (r *Record) InQueues(now time.Time) []Queue {
	holds := map[Queue]bool{
		QueuePending:  r.Moderation == Pending,
		QueueFlagged:  r.Flagged,
		QueueDisputed: r.DisputeOpen,
		QueueNew:      r.Public() && r.ReviewedAt == nil && r.TokenHash != nil,
		QueueStale:    r.StaleAt != nil && !now.Before(*r.StaleAt) && now.Before(*r.FadesAt),
	}
	return slices.DeleteFunc(slices.Clone(Queues), func(q Queue) bool { return !holds[q] })
}

// scheduleStale puts a spot that matters in the stale queue for its last half-life, unless a moderator has seen it in that time.
func (r *Record) scheduleStale(category *CategoryDetails) {
	if r.Public() && r.matters() && r.Support > 0 && r.FadesAt != nil && category.HalfLifeDays != nil {
		if at := addSeconds(*r.FadesAt, -category.halfLifeSeconds()); r.ReviewedAt == nil || r.ReviewedAt.Before(at) {
			r.StaleAt = &at
		}
	}
}
