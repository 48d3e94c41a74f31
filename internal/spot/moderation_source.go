package spot

import (
	"errors"
	"time"
)

// ErrNoSource means that a spot was imported, or is too old to be linked to its reporter.
var ErrNoSource = errors.New("spot has no known source")

// Scope is how widely a sweep reaches.
type Scope string

// The scopes.
const (
	ScopeReporter Scope = "reporter"
	ScopeNetwork  Scope = "network"
)

// Scopes lists every scope.
var Scopes = []Scope{ScopeReporter, ScopeNetwork}

// MaxSweepHours is as long as a report stays linked to its reporter.
const MaxSweepHours = 90 * 24

// Sweep undoes what one reporter or network has sent lately.
type Sweep struct {
	Scope     Scope  `json:"scope"`
	Hours     int    `json:"hours"`      // how far back
	HoldHours int    `json:"hold_hours"` // how long its new reports wait for review
	DryRun    bool   `json:"dry_run"`
	Note      string `json:"note"`
}

// DefaultSweep has the values of the fields that a request leaves out.
func DefaultSweep() Sweep { return Sweep{Scope: ScopeReporter, Hours: 24, HoldHours: 24} }

// Check returns s cleaned, or [Issues].
func (s Sweep) Check(region Region) (Sweep, error) {
	var issues Issues
	checkChoice(&issues, "scope", &s.Scope, Scopes)
	issues.between("hours", s.Hours, 1, MaxSweepHours, wholeNumberBetween)
	issues.between("hold_hours", s.HoldHours, 0, MaxSweepHours, wholeNumberBetween)
	s.Note = issues.Note(s.Note, region)
	return s, issues.Err()
}

// Swept is what a sweep did, or would do.
type Swept struct {
	Reports   int        `json:"reports"`
	Verified  int        `json:"verified"` // of those reports, how many a moderator had verified
	Votes     int        `json:"votes"`
	Flags     int        `json:"flags"`
	HeldUntil *time.Time `json:"held_until"`
}

// Strike lifts whatever struck votes and flags had done to r.
func (r *Record) Strike(evidence Evidence, policy Policy) {
	r.Version++
	r.Weigh(evidence)
	// The flag rule is tried on a copy: do the flags that are left still hide it?
	if trial := *r; r.Hold == HoldFlags && !trial.AddFlag(evidence.FlagNetworks, policy) {
		r.publish()
	}
}
