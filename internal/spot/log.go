package spot

import (
	"bytes"
	"encoding/json"
	"maps"
	"time"
)

// The actions in the log besides [Actions].
const (
	ActionEdit         Action = "edit"
	ActionErase        Action = "erase"
	ActionMerge        Action = "merge"  // on the duplicate
	ActionAbsorb       Action = "absorb" // on the spot that stays
	ActionRejectSource Action = "reject_source"
	ActionRejectSurge  Action = "reject_surge"
	ActionVoid         Action = "void" // on a spot that a rejected source voted on or flagged
	ActionRevert       Action = "revert"

	ActionWithheld            Action = "withheld"
	ActionWithdrawn           Action = "withdrawn"
	ActionWithdrawalRequested Action = "withdrawal_requested"
)

const bulkPrefix = "bulk_"

// InBulk is the action of the entry that heads a batch of a.
func (a Action) InBulk() Action { return bulkPrefix + a }

// Actor is the moderator behind a change. The address is kept in the entry, so that it outlasts the account.
type Actor struct {
	ID    int64  `json:"id"`
	Email string `json:"email"`
}

// LogEntry is one change in the moderation log. A change to many spots is a batch: one entry heads it, and each
// spot has an entry under that.
type LogEntry struct {
	ID         int64     `json:"id"`
	At         time.Time `json:"created_at"`
	Action     Action    `json:"action"`
	Actor      *Actor    `json:"moderator"` // nil if no moderator did it
	SpotID     *int64    `json:"spot_id"`
	SpotTitle  *string   `json:"spot_title"` // as it is now; nil once erased
	BatchID    *int64    `json:"batch_id"`
	Note       string    `json:"note"`
	Before     Fields    `json:"before"`
	After      Fields    `json:"after"`
	Reverts    *int64    `json:"reverts"`
	RevertedBy *int64    `json:"reverted_by"`

	// NoteAbout lists the spots that a batch's note may quote. The note is erased with any of them.
	NoteAbout []int64 `json:"-"`
	// Since has the later entries on the same spot.
	Since []LogEntry `json:"-"`
	// Paired says, of half of a merge, that the other half is on record. The half on the duplicate heads the batch.
	Paired bool `json:"-"`
}

// loggedState is what the log stores of a spot, and a revert reads back. Stored entries use these names.
type loggedState struct {
	Report
	Tally
	Status                Status     `json:"status"`
	LastConfirmedAt       *time.Time `json:"last_confirmed_at"`
	ModeratorVerified     bool       `json:"moderator_verified"`
	Moderation            Moderation `json:"moderation"`
	Hold                  Hold       `json:"hold"`
	Version               int        `json:"version"`
	BaseTally             Tally      `json:"carried"`
	Flagged               bool       `json:"flagged"`
	WithdrawalRequested   bool       `json:"withdrawal_requested"`
	DisputeOpen           bool       `json:"dispute_open"`
	MergedInto            *int64     `json:"merged_into"`
	Withheld              bool       `json:"withheld"`
	ResolvedAt            *time.Time `json:"resolved_at"`
	ConfirmedAfterResolve bool       `json:"confirmed_after_resolve"`
	VerifiedAt            *time.Time `json:"verified_at"`
	ReviewedAt            *time.Time `json:"reviewed_at"`
}

// Shown returns e without the fields that only a revert needs.
func (e LogEntry) Shown() LogEntry {
	e.Before, e.After = maps.Clone(e.Before), maps.Clone(e.After)
	for _, name := range []string{"verified_at", "reviewed_at"} {
		delete(e.Before, name)
		delete(e.After, name)
	}
	return e
}

func (r *Record) loggedFields() Fields {
	if r == nil {
		return nil
	}
	return FieldsOf(loggedState{
		Report: r.Report, Tally: r.Tally, Status: r.Status, LastConfirmedAt: r.LastConfirmedAt, ModeratorVerified: r.ModeratorVerified,
		Moderation: r.Moderation, Hold: r.Hold, Version: r.Version, BaseTally: r.BaseTally, Flagged: r.Flagged,
		WithdrawalRequested: r.WithdrawalRequested, DisputeOpen: r.DisputeOpen, MergedInto: r.MergedInto,
		Withheld: r.Withheld, ResolvedAt: r.ResolvedAt, ConfirmedAfterResolve: r.ConfirmedAfterResolve, VerifiedAt: r.VerifiedAt, ReviewedAt: r.ReviewedAt,
	})
}

// Describe sets Before and After to the fields in which two states of a spot differ. before is nil for a new spot
// and after for an erased one; the other side then has the state, but none of the report.
func (e *LogEntry) Describe(before, after *Record) {
	e.Before, e.After = before.loggedFields(), after.loggedFields()
	if before == nil || after == nil {
		_, e.Before = e.Before.Split()
		_, e.After = e.After.Split()
		return
	}
	for name := range e.Before {
		if bytes.Equal(e.Before[name], e.After[name]) {
			delete(e.Before, name)
			delete(e.After, name)
		}
	}
}

// Fields is some members of a JSON object.
type Fields map[string]json.RawMessage

// FieldsOf returns the members of v, which must be one of our own plain structs or maps. Nil gives nil.
func FieldsOf(v any) (fields Fields) {
	recode(v, &fields)
	return fields
}

func recode(from, to any) {
	encoded, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(encoded, to)
	}
	if err != nil {
		panic(err)
	}
}

var reportFields = FieldsOf(Report{})

// Split separates what a reporter wrote, which must go when the spot is erased, from the state that may stay.
func (f Fields) Split() (report, state Fields) {
	report, state = maps.Clone(f), maps.Clone(f)
	maps.DeleteFunc(report, func(name string, _ json.RawMessage) bool { return reportFields[name] == nil })
	maps.DeleteFunc(state, func(name string, _ json.RawMessage) bool { return reportFields[name] != nil })
	if len(report) == 0 {
		report = nil
	}
	return report, state
}
