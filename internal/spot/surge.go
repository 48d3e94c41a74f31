package spot

import (
	"errors"
	"time"

	"spotwatch/internal/i18n"
)

// ErrNoSurge means that there is no surge with that id.
var ErrNoSurge = errors.New("no such surge")

// Activity is a kind of thing that visitors send.
type Activity string

// The activities.
const (
	Reports Activity = "reports"
	Votes   Activity = "votes"
	Flags   Activity = "flags"
)

// A surge is at least surgeMinimum of one activity within SurgeWindow, and surgeFactor times its rate over UsualWindow.
const (
	SurgeWindow  = 10 * time.Minute
	UsualWindow  = 7 * day
	surgeMinimum = 20
	surgeFactor  = 10
	// surgeRecheck is how often a surge's rate is measured again, which keeps a flood's writes cheap.
	surgeRecheck = time.Minute
)

// During a surge of reports, a network's reports wait once it has sent freeReports within SenderWindow.
const (
	SenderWindow = time.Hour
	freeReports  = 2
	// WitnessMeters is how near another network's report must be to show that something is really happening.
	WitnessMeters = 500
	// Each surge also lets SparePasses reports through from networks that have sent fewer than heavyReports, so that a
	// flood from one network does not hold up a busy reporter on another.
	SparePasses  = 3
	heavyReports = 5
	// heavyVotes is how many votes or flags make a network's part in a surge suspect.
	heavyVotes = 10
)

// Surge is a burst of one activity, far above its usual rate.
type Surge struct {
	ID        int64     `json:"id"`
	Kind      Activity  `json:"kind"`
	StartedAt time.Time `json:"started_at"`
	// EndsAt is SurgeWindow after the rate was last found to be high.
	EndsAt     time.Time  `json:"ends_at"`
	ReviewedAt *time.Time `json:"-"`
}

// InForce reports whether s, which may be the zero Surge, is still going on.
func (s *Surge) InForce(now time.Time) bool { return now.Before(s.EndsAt) }

// RecheckedSince is the earliest end of a surge whose rate needs no measuring now.
func RecheckedSince(now time.Time) time.Time { return now.Add(SurgeWindow - surgeRecheck) }

// UsualBelow returns the count over UsualWindow below which recent is a surge. It is 0 if recent is too few for one.
func UsualBelow(recent int) int {
	if recent < surgeMinimum {
		return 0
	}
	return recent * int(UsualWindow/SurgeWindow) / surgeFactor
}

// SurgeSender is what a network has reported lately, as a new report of its arrives during a surge.
type SurgeSender struct {
	Reports   int  // within SenderWindow
	Witnessed bool // another network has reported within WitnessMeters in that time
}

// Waits reports whether the new report is held, unless it gets a spare pass.
func (s SurgeSender) Waits() bool { return s.Reports >= freeReports && !s.Witnessed }

// MayGetPass reports whether the network has sent too little to be the flood's cause.
func (s SurgeSender) MayGetPass() bool { return s.Reports < heavyReports }

// SurgeSource is one network's part in a surge.
type SurgeSource struct {
	Network Label `json:"network"`
	Reports int   `json:"reports"`
	Held    int   `json:"held"` // of those reports
	Votes   int   `json:"votes"`
	Flags   int   `json:"flags"`
	// Spots are the first few that it reported, voted on or flagged.
	Spots []Summary `json:"spots"`
	// Suspect means that a moderator will probably want to reject it.
	Suspect bool `json:"suspect"`
}

// Judge sets s.Suspect. Witnesses of one event are not held, and so not suspect.
func (s *SurgeSource) Judge(kind Activity) {
	switch kind {
	case Reports:
		s.Suspect = s.Held > 0 && s.Reports > heavyReports
	case Votes:
		s.Suspect = s.Votes >= heavyVotes
	case Flags:
		s.Suspect = s.Flags >= heavyVotes
	}
}

// MaxSurgeSources is how many of a surge's sources are listed, and can be rejected in one step.
const MaxSurgeSources = 200

// SurgeRejection asks to undo some networks' part in a surge.
type SurgeRejection struct {
	Networks  []string `json:"networks"`
	HoldHours int      `json:"hold_hours"`
	Note      string   `json:"note"`

	hashes [][]byte
}

// Check cleans s, or returns [Issues].
func (s *SurgeRejection) Check(region Region) error {
	var issues Issues
	issues.bound("networks", len(s.Networks), 1, MaxSurgeSources, i18n.M("api.issue.labelList", "max", MaxSurgeSources))
	for _, label := range s.Networks {
		hash, err := ParseLabel(label)
		if s.hashes = append(s.hashes, hash); err != nil && len(issues) == 0 {
			issues.Add(CodeInvalidValue, "networks", i18n.M("api.issue.surgeLabels"))
		}
	}
	issues.between("hold_hours", s.HoldHours, 0, maxSourceHours)
	s.Note = issues.Note(s.Note, region)
	return issues.Err()
}

// Sources is what the networks sent during a surge. Reports that a moderator has verified are not part of it.
func (s *SurgeRejection) Sources(surge Surge) Sources {
	return Sources{Hashes: s.hashes, From: surge.StartedAt, Until: surge.EndsAt, SpareVerified: true}
}
