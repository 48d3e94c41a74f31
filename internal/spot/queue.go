package spot

// Queue is a list of spots that moderators work through.
type Queue string

// The queues.
const (
	QueuePending  Queue = "pending"
	QueueFlagged  Queue = "flagged"
	QueueDisputed Queue = "disputed"
	QueueAll      Queue = "all"
)

// Queues lists every queue.
var Queues = []Queue{QueuePending, QueueFlagged, QueueDisputed, QueueAll}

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
	add(r.DisputeOpen, "disputed")
	return reasons
}
