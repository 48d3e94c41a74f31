package spot

import (
	"bytes"
	"encoding/hex"
	"errors"
	"slices"
	"time"

	"spotwatch/internal/i18n"
)

// ErrNoSource means that a spot was imported, or is too old to be linked to its reporter.
var ErrNoSource = errors.New("spot has no known source")

// Label is the hash of a person or a network, as moderators see it. It tells them only what shares a sender.
type Label []byte

// MarshalJSON writes hexadecimal, or null for a sender who has been forgotten.
func (l Label) MarshalJSON() ([]byte, error) {
	if l == nil {
		return []byte("null"), nil
	}
	return []byte(`"` + hex.EncodeToString(l) + `"`), nil
}

// ParseLabel reads what [Label.MarshalJSON] wrote.
func ParseLabel(text string) (Label, error) {
	hash, err := hex.DecodeString(text)
	if err != nil || len(hash) == 0 {
		return nil, i18n.M("api.issue.label")
	}
	return hash, nil
}

// Scope says whether a source is one person or a whole network.
type Scope string

// The scopes.
const (
	ScopeReporter Scope = "reporter"
	ScopeNetwork  Scope = "network"
)

const maxSourceHours = int(LinkLifetime / time.Hour)

// SourceRejection asks to undo what one person or network has sent lately.
type SourceRejection struct {
	Scope Scope `json:"scope"`
	// Source is the label on a vote or a flag. Left empty, the source is that of the spot's report.
	Source    string `json:"source"`
	Hours     int    `json:"hours"`      // how far back
	HoldHours int    `json:"hold_hours"` // how long its new reports wait for review
	DryRun    bool   `json:"dry_run"`
	Version   *int   `json:"version"`
	Note      string `json:"note"`
}

// DefaultSourceRejection has the values of the fields that a request leaves out.
func DefaultSourceRejection() SourceRejection {
	return SourceRejection{Scope: ScopeReporter, Hours: 24, HoldHours: 24}
}

// Check cleans s, or returns [Issues].
func (s *SourceRejection) Check(region Region) error {
	var issues Issues
	checkChoice(&issues, "scope", &s.Scope, []Scope{ScopeReporter, ScopeNetwork})
	if _, err := ParseLabel(s.Source); s.Source != "" && err != nil {
		issues.Add(CodeInvalidValue, "source", i18n.MessageOf(err))
	}
	issues.between("hours", s.Hours, 1, maxSourceHours)
	issues.between("hold_hours", s.HoldHours, 0, maxSourceHours)
	s.Note = issues.Note(s.Note, region)
	return issues.Err()
}

// Sources says whom s means, given the spot that it was asked on. It returns [ErrNoSource].
func (s *SourceRejection) Sources(r *Record, now time.Time) (Sources, error) {
	hash, _ := ParseLabel(s.Source)
	if hash == nil && s.Scope == ScopeNetwork {
		hash = r.Reporter.Network
	} else if hash == nil {
		hash = r.Reporter.Person
	}
	if hash == nil {
		return Sources{}, ErrNoSource
	}
	return Sources{Hashes: [][]byte{hash}, From: now.Add(-time.Duration(s.Hours) * time.Hour), AlsoSpot: r.ID}, nil
}

// Sources is what some people or networks sent in a stretch of time.
type Sources struct {
	Hashes        [][]byte
	From          time.Time
	Until         time.Time // zero for no end
	AlsoSpot      int64     // whose report is included however old it is
	SpareVerified bool
}

func (s *Sources) include(sender Author) bool {
	return slices.ContainsFunc(s.Hashes, func(hash []byte) bool {
		return bytes.Equal(hash, sender.Person) || bytes.Equal(hash, sender.Network)
	})
}

func (s *Sources) sent(sender Author, at time.Time) bool {
	return s.include(sender) && !at.Before(s.From) && (s.Until.IsZero() || at.Before(s.Until))
}

// SourceCounts is how much the rejection of some sources set aside.
type SourceCounts struct {
	Reports  int `json:"reports"`
	Verified int `json:"verified"` // of those reports, how many a moderator had verified
	Votes    int `json:"votes"`
	Flags    int `json:"flags"`
}

// RejectSources voids the sources' votes and flags on r, rejects r if they reported it, and adds to counts.
// It returns the action to log, which is empty if r has not changed.
func (r *Record) RejectSources(sources Sources, entryID int64, counts *SourceCounts, rules Rules) Action {
	if r.MergedInto != nil {
		return ""
	}
	// An author's own vote is part of the report, and stays with it. So does an older vote that was only repeated.
	votes := r.voidVotes(entryID, func(v *StoredVote) bool {
		return sources.sent(v.Voter, v.firstCastAt()) && !bytes.Equal(v.Voter.Person, r.Reporter.Person)
	})
	flags := r.closeFlags(entryID, rules.Now, func(f *StoredFlag) bool { return sources.sent(f.Flagger, f.CreatedAt) })
	counts.Votes, counts.Flags = counts.Votes+votes, counts.Flags+flags

	theirs := sources.sent(r.Reporter, r.reportedAt()) || r.ID == sources.AlsoSpot && sources.include(r.Reporter)
	switch {
	case theirs && r.Moderation != Rejected && (!sources.SpareVerified || !r.ModeratorVerified):
		if counts.Reports++; r.ModeratorVerified {
			counts.Verified++
		}
		r.Moderate(Reject, entryID, rules)
		return Reject
	case votes+flags == 0:
		return ""
	}
	r.Version++
	hide, withhold := r.flagVerdict(r.effectiveFlags(nil, rules), rules)
	if r.Hold == HoldFlags && !hide {
		r.publish()
		r.Withheld = withhold
	}
	r.Withheld = r.Withheld && withhold
	r.Recompute(rules)
	return ActionVoid
}

// reportedAt is CreatedAt with its seconds, which only the author's vote has.
func (r *Record) reportedAt() time.Time {
	if i := r.voteBy(r.Reporter.Person); i >= 0 && r.Votes[i].CastAt.Sub(r.CreatedAt) < time.Minute {
		return r.Votes[i].CastAt
	}
	return r.CreatedAt
}
