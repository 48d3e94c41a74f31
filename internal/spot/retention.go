package spot

import "time"

const day = 24 * time.Hour

// How long records about people are kept.
const (
	// LinkLifetime is how long a report or a closed flag stays tied to its sender.
	LinkLifetime = 90 * day
	// RejectedLifetime is how long a rejected or merged report is kept, so that a mistake can be looked into.
	RejectedLifetime = 90 * day
	// RetryLifetime is how long a report's Idempotency-Key is remembered.
	RetryLifetime = 30 * day
)
