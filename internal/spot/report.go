package spot

import (
	"time"

	"spotwatch/geo"
)

// Submission is a checked report and what came with it.
type Submission struct {
	Report     Report
	BotSignals BotSignals
	Author     Author
	TokenHash  []byte // of the withdrawal token
	Discarded  bool   // by its author, who sends it again only to learn whether an earlier try arrived
}

// Sender is what is known of a report's author from their other requests.
type Sender struct {
	Held          bool           // a moderator has asked to see their reports first
	Flooding      bool           // their network is part of a surge
	Contributions []Contribution // of their network
}

// NewRecord starts a spot's life. Its public time is cut to the minute, so that it cannot be matched against a
// network's record of who was sending.
func NewRecord(sub Submission, sender Sender, bounds geo.Box, rules Rules) Record {
	share := ShareFor(0, sub.Report.Point(), sender.Contributions, rules)
	r := Record{
		Spot:       Spot{Report: sub.Report, CreatedAt: rules.Now.Truncate(time.Minute)},
		Moderation: Approved, Hold: holdFor(sub, sender, rules), Version: 1,
		Reporter: sub.Author, TokenHash: sub.TokenHash, History: []PastEvidence{},
		Votes: []StoredVote{{Voter: sub.Author, Value: Confirm, CastAt: rules.Now, Share: &share}},
	}
	if r.Hold != "" {
		r.Moderation = Pending
	}
	r.roundPosition(bounds)
	r.Recompute(rules)
	return r
}

// holdFor says why a new report must wait for a moderator, if it must.
func holdFor(sub Submission, sender Sender, rules Rules) Hold {
	switch {
	case sub.BotSignals.Triggered(rules.Now):
		return HoldBot
	case sender.Held:
		return HoldSource
	case rules.RequireApproval:
		return HoldApproval
	case sender.Flooding:
		return HoldSurge
	default:
		return ""
	}
}
