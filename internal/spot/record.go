package spot

import (
	"fmt"
	"time"
)

// Moderation is whether a spot is public.
type Moderation string

// Only approved spots are public.
const (
	Pending  Moderation = "pending"
	Approved Moderation = "approved"
	Rejected Moderation = "rejected"
)

// Hold is why a spot is pending.
type Hold string

// The reasons to wait for a moderator.
const (
	HoldApproval Hold = "approval_required"
	HoldBot      Hold = "bot_detected"
	HoldSource   Hold = "source_held"
	HoldFlags    Hold = "auto_hidden"
)

// Record is a spot with the state that only moderators see.
type Record struct {
	Spot
	Moderation Moderation `json:"moderation"`
	Hold       Hold       `json:"hold"` // empty unless pending
	// Version rises with every change that a moderator should see before acting. Votes leave it alone.
	Version int `json:"version"`
	// Carried is the part of the totals that has no votes behind it: imported, or kept when voters were forgotten.
	Carried             Tally      `json:"carried"`
	Flagged             bool       `json:"flagged"` // in the flagged queue: it has open flags or a withdrawal request
	WithdrawalRequested bool       `json:"withdrawal_requested"`
	DisputeOpen         bool       `json:"dispute_open"` // in the disputed queue
	MergedInto          *int64     `json:"merged_into"`
	RejectedAt          *time.Time `json:"rejected_at"`
}

// NewRecord starts a spot's life, with its author's vote counted. An empty hold publishes it.
func NewRecord(report Report, hold Hold, now time.Time) Record {
	r := Record{Spot: Spot{Report: report, CreatedAt: now, LastConfirmedAt: &now}, Moderation: Approved, Hold: hold, Version: 1}
	if hold != "" {
		r.Moderation = Pending
	}
	r.setTally(Tally{Confirmations: 1})
	return r
}

// Public reports whether anyone may see r.
func (r *Record) Public() bool { return r.Moderation == Approved }

// MergedError is [ErrNotFound] for a spot that moderators merged into another.
type MergedError struct{ Into int64 }

func (e MergedError) Error() string { return fmt.Sprintf("spot merged into %d", e.Into) }

func (e MergedError) Unwrap() error { return ErrNotFound }

// Policy is the moderation settings that admins choose.
type Policy struct {
	RequireApproval bool `json:"requireApproval"`
	// AutoHideThreshold is how many networks must flag a spot to hide it. 0 means never.
	AutoHideThreshold int `json:"autoHideThreshold"`
}

// Author is who sent a report, vote or flag, as keyed hashes.
type Author struct {
	Person  []byte // the device if the client names one, else the visitor
	Network []byte
}
