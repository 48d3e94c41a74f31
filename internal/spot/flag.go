package spot

import (
	"bytes"
	"errors"
	"slices"
	"time"
)

// ErrAlreadyFlagged means that this person's flag on the spot is still open.
var ErrAlreadyFlagged = errors.New("already flagged")

// FlagReason is what is wrong with a report.
type FlagReason string

// FlagReasons lists every reason.
var FlagReasons = []FlagReason{"inaccurate", "names_person", "duplicate", "abusive", "resolved", "other"}

// MaxNote is the longest note on a flag or a moderator's action, in characters.
const MaxNote = 300

// Flag asks moderators to look at a spot.
type Flag struct {
	Reason FlagReason `json:"reason"`
	Note   string     `json:"note"`
}

// Check cleans f, or returns [Issues].
func (f *Flag) Check(region Region) error {
	var issues Issues
	checkChoice(&issues, "reason", &f.Reason, FlagReasons)
	f.Note = issues.Note(f.Note, region)
	return issues.Err()
}

// Note judges and cleans the note on a flag or a moderator's action.
func (is *Issues) Note(note string, region Region) string {
	return is.Text("note", note, 0, MaxNote, region)
}

// StoredFlag is a flag with its sender and its fate.
type StoredFlag struct {
	ID int64 // 0 until it is stored
	Flag
	Flagger   Author
	CreatedAt time.Time
	ActedAt   *time.Time // when it helped to hide the spot or its text
	ClosedAt  *time.Time
	ClosedBy  *int64 // the log entry that answered it
}

// OpenFlags returns the flags that no moderator has answered.
func (r *Record) OpenFlags() []StoredFlag {
	return slices.DeleteFunc(slices.Clone(r.Flags), func(f StoredFlag) bool { return f.ClosedAt != nil })
}

func (r *Record) hasOpenFlagBy(person []byte) bool {
	return person != nil && slices.ContainsFunc(r.Flags, func(f StoredFlag) bool {
		return f.ClosedAt == nil && bytes.Equal(f.Flagger.Person, person)
	})
}

// AddFlag puts r in the flagged queue, and hides it or withholds its text if enough networks agree. hides has, by network,
// how many other spots its flags have acted on within [HideWindow]. It returns [ErrNotFound] or [ErrAlreadyFlagged].
func (r *Record) AddFlag(flagger Author, flag Flag, hides map[string]int, rules Rules) error {
	if !r.Public() {
		return ErrNotFound
	}
	if r.hasOpenFlagBy(flagger.Person) {
		return ErrAlreadyFlagged
	}
	r.Flags = append(r.Flags, StoredFlag{Flag: flag, Flagger: flagger, CreatedAt: rules.Now})
	r.Version++
	r.actOnFlags(hides, rules)
	r.Recompute(rules)
	return nil
}

// closeFlags closes the open flags that pick accepts, and returns their number.
func (r *Record) closeFlags(entryID int64, now time.Time, pick func(*StoredFlag) bool) (closed int) {
	for i := range r.Flags {
		if f := &r.Flags[i]; f.ClosedAt == nil && pick(f) {
			f.ClosedAt, f.ClosedBy = &now, &entryID
			closed++
		}
	}
	return closed
}
