package admin

import (
	"bytes"
	"slices"
	"time"

	"spotwatch/internal/spot"
)

const (
	maxSimilar = 3
	// maxListed is more flags or votes than anyone reads on one spot.
	maxListed = 50
)

// queueItem is what a moderator needs to judge a spot.
type queueItem struct {
	spot.Spot
	labels
	Moderation spot.Moderation `json:"moderation"`
	Version    int             `json:"version"`
	Active     bool            `json:"active"`
	Queues     []spot.Queue    `json:"queues"`
	QueuedFor  []string        `json:"queued_for"`
	Flags      []flagJSON      `json:"flags"`
	Votes      []voteJSON      `json:"votes"`
	Similar    []spot.Summary  `json:"similar"`
	MergedInto *int64          `json:"merged_into"`

	ImportSource *string `json:"import_source"`
}

type labels struct {
	Reporter spot.Label `json:"reporter"`
	Network  spot.Label `json:"network"`
}

func labelsOf(a spot.Author) labels { return labels{a.Person, a.Network} }

type flagJSON struct {
	spot.Flag
	labels
	CreatedAt time.Time `json:"created_at"`
}

type voteJSON struct {
	labels
	Value     spot.Vote `json:"value"`
	CreatedAt time.Time `json:"created_at"`
}

func (s *server) queueItem(r *spot.Record) queueItem {
	item := queueItem{
		Spot: r.Spot, labels: labelsOf(r.Reporter), Moderation: r.Moderation, Version: r.Version, Active: r.ActiveAt(s.Now()),
		Queues:    r.InQueues(s.Now()),
		QueuedFor: r.QueuedFor(), Flags: []flagJSON{}, Votes: []voteJSON{}, Similar: s.Spots.Similar(&r.Spot, maxSimilar), MergedInto: r.MergedInto,
		ImportSource: r.ImportSource,
	}
	for _, f := range slices.Backward(r.OpenFlags()) {
		if len(item.Flags) < maxListed {
			item.Flags = append(item.Flags, flagJSON{f.Flag, labelsOf(f.Flagger), f.CreatedAt})
		}
	}
	for _, v := range slices.Backward(r.Votes) {
		if len(item.Votes) < maxListed && v.VoidedBy == nil && !bytes.Equal(v.Voter.Person, r.Reporter.Person) {
			item.Votes = append(item.Votes, voteJSON{labelsOf(v.Voter), v.Value, v.CastAt})
		}
	}
	return item
}
