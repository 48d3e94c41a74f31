package spot

import "time"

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

// OpenFlag is a flag that no moderator has answered.
type OpenFlag struct {
	Flag
	CreatedAt time.Time `json:"created_at"`
}

// Case is what a moderator needs to judge a spot.
type Case struct {
	Record
	Flags []OpenFlag
	// Reporter and Network are opaque labels, or nil once the link has been dropped.
	Reporter *string
	Network  *string
}

// QueuedFor lists why c waits for a moderator.
func (c *Case) QueuedFor() []string {
	reasons := []string{}
	add := func(applies bool, reason string) {
		if applies {
			reasons = append(reasons, reason)
		}
	}
	add(c.Hold != "", string(c.Hold))
	add(len(c.Flags) > 0, "flagged")
	add(c.WithdrawalRequested, "withdrawal_requested")
	add(c.DisputeOpen, "disputed")
	return reasons
}
