package spot

import "errors"

// ErrAlreadyFlagged means that this person has flagged the spot before.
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

// Check returns f cleaned, or [Issues].
func (f Flag) Check(region Region) (Flag, error) {
	var issues Issues
	checkChoice(&issues, "reason", &f.Reason, FlagReasons)
	f.Note = issues.Text("note", f.Note, 0, MaxNote, region)
	return f, issues.Err()
}

// AddFlag puts r in the flagged queue, and hides it if the networks with open flags on it are enough.
func (r *Record) AddFlag(networks int, policy Policy) (hidden bool) {
	r.Flagged = true
	if r.ModeratorVerified || policy.AutoHideThreshold == 0 || networks < policy.AutoHideThreshold {
		return false
	}
	r.Moderation, r.Hold = Pending, HoldFlags
	r.Version++
	return true
}
