package spot

import (
	"fmt"
	"slices"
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
	HoldSurge    Hold = "surge"
)

// Author is who sent a report, vote or flag, as keyed hashes. Both are nil once the link has been dropped.
type Author struct {
	Person  []byte // the device if the client names one, else the visitor
	Network []byte
}

// Record is all that is stored of a spot. Every rule is a method that changes a Record in memory.
type Record struct {
	Spot
	Moderation Moderation
	Hold       Hold // empty unless pending
	// Version rises with every change that a moderator should see before acting. Votes leave it alone.
	Version                int
	Flagged                bool // it is in the flagged queue
	DisputeOpen            bool // it is in the disputed queue
	WithdrawalRequested    bool
	ConfirmedAfterResolve  bool
	WeighAgain             bool // its support was not worked out under its category's present half-life
	MergedInto             *int64
	RejectedAt, VerifiedAt *time.Time
	ReviewedAt             *time.Time // when a moderator last acted on it
	StaleAt                *time.Time // when it enters the stale queue, if it ever does
	QueuedAt               *time.Time // since when it has been pending, flagged or disputed
	Corroborated           bool       // a second network or a moderator has backed it at some time

	Reporter  Author
	TokenHash []byte // of the withdrawal token
	// ImportSource is the name under which it was imported, if it was.
	ImportSource *string

	// BaseTally is the part of the totals that has no stored votes behind it.
	BaseTally Tally
	// History is what is left of the import or the forgotten votes behind BaseTally. It is nil until a rule needs it.
	History []PastEvidence
	Votes   []StoredVote // oldest first
	Flags   []StoredFlag // oldest first
}

// Clone returns a copy that rules can change without touching r.
func (r *Record) Clone() Record {
	clone := *r
	clone.History, clone.Votes, clone.Flags = slices.Clone(r.History), slices.Clone(r.Votes), slices.Clone(r.Flags)
	return clone
}

// Public reports whether anyone may see r.
func (r *Record) Public() bool { return r.Moderation == Approved }

// Rules is what the rules depend on besides the spot.
type Rules struct {
	Settings
	Categories *CategoryList
	Now        time.Time
}

// Recompute brings all that follows from r's votes, flags and history into line with them.
func (r *Record) Recompute(rules Rules) {
	wasDisputed := r.Status == Disputed
	r.Tally, r.LastConfirmedAt = r.countVotes()
	r.Status = r.Tally.Status()

	queueable := r.Moderation != Rejected
	r.DisputeOpen = queueable && r.Status == Disputed && (r.DisputeOpen || !wasDisputed)
	r.Flagged = queueable && (r.WithdrawalRequested || r.ConfirmedAfterResolve || len(r.OpenFlags()) > 0)
	r.Weigh(rules)
}

// MergedError is [ErrNotFound] for a spot that moderators merged into another.
type MergedError struct{ Into int64 }

func (e MergedError) Error() string { return fmt.Sprintf("spot merged into %d", e.Into) }
func (e MergedError) Unwrap() error { return ErrNotFound }
