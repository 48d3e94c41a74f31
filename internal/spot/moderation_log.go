package spot

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
)

// What stops a revert.
var (
	ErrNoEntry      = errors.New("no such log entry")
	ErrIrreversible = errors.New("this kind of change cannot be reverted")
	ErrReverted     = errors.New("reverted already")
	ErrSuperseded   = errors.New("a later change stands in the way")
)

// What else a moderator does to spots.
const (
	ActionEdit   Action = "edit"
	ActionErase  Action = "erase"
	ActionMerge  Action = "merge"  // on the duplicate
	ActionAbsorb Action = "absorb" // on the spot that stays
	ActionSweep  Action = "reject_source"
	ActionStrike Action = "void" // on a spot that a sweep's source voted on or flagged
	ActionRevert Action = "revert"
)

const bulkPrefix = "bulk_"

// InBulk is the action of the entry that heads a batch of a.
func (a Action) InBulk() Action { return bulkPrefix + a }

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

// Split parts what a reporter wrote, which must go when the spot is erased, from the state that may stay.
func (f Fields) Split() (report, state Fields) {
	state = maps.Clone(f)
	for name := range reportFields {
		if value, ok := f[name]; ok {
			if report == nil {
				report = Fields{}
			}
			report[name] = value
			delete(state, name)
		}
	}
	return report, state
}

// Actor is the moderator behind a change. The address is kept in the entry, so that it outlasts the account.
type Actor struct {
	ID    int64  `json:"id"`
	Email string `json:"email"`
}

// Entry is one change in the log. An entry that heads a batch has no spot; each spot has an entry under it.
type Entry struct {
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
}

// Describe sets Before and After to the fields in which two states of a spot differ. before is nil for a new spot
// and after for an erased one; the other side then has the state, but none of the report.
func (e *Entry) Describe(before, after *Record) {
	e.Before, e.After = FieldsOf(before), FieldsOf(after)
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

// CheckRevert returns [ErrIrreversible], [ErrReverted] or [ErrNotFound] if e can never be reverted.
func (e *Entry) CheckRevert() error {
	action := Action(strings.TrimPrefix(string(e.Action), bulkPrefix))
	switch {
	case !slices.Contains(Actions, action) && action != ActionEdit && action != ActionSweep && action != ActionStrike:
		return ErrIrreversible
	case e.RevertedBy != nil:
		return ErrReverted
	case e.SpotID != nil && e.SpotTitle == nil:
		return ErrNotFound
	default:
		return nil
	}
}

// supersedes reports whether undoing earlier would override e. Edits clash field by field; all else is a
// judgement on the spot as a whole.
func (e *Entry) supersedes(earlier *Entry) bool {
	switch {
	case e.RevertedBy != nil || e.Action == ActionRevert: // the two cancel out
		return false
	case e.Action != ActionEdit || earlier.Action != ActionEdit:
		return e.Action != ActionEdit && earlier.Action != ActionEdit
	}
	for name := range reportFields {
		if e.edited(name) && earlier.edited(name) {
			return true
		}
	}
	return false
}

func (e *Entry) edited(name string) bool {
	if name == "lat" || name == "lng" { // half of each of two points is nowhere
		return e.After["lat"] != nil || e.After["lng"] != nil
	}
	return e.After[name] != nil
}

// Undo takes back what entry did to r, given the entries on r since. Once the votes and flags that entry struck or
// closed are restored, r needs [Record.Weigh]. It returns [ErrMerged], [ErrSuperseded] or what [Entry.CheckRevert] does.
func (r *Record) Undo(entry Entry, since []Entry) error {
	if err := entry.CheckRevert(); err != nil {
		return err
	}
	if err := r.CheckVersion(nil); err != nil {
		return err
	}
	if slices.ContainsFunc(since, func(later Entry) bool { return later.supersedes(&entry) }) {
		return ErrSuperseded
	}
	var was Record
	fields := FieldsOf(r)
	maps.Copy(fields, entry.Before)
	recode(fields, &was)

	r.Version++
	r.Report, r.ModeratorVerified = was.Report, was.ModeratorVerified
	r.Moderation, r.Hold, r.RejectedAt = was.Moderation, was.Hold, was.RejectedAt
	r.WithdrawalRequested, r.DisputeOpen = was.WithdrawalRequested, was.DisputeOpen
	if entry.Before["carried"] != nil {
		r.Carried.Denials += was.Carried.Denials
	}
	return nil
}
