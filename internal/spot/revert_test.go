package spot_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"spotwatch/internal/spot"
)

// world is a few spots that random visitors and moderators act on, with the log that db would keep.
type world struct {
	*rand.Rand
	rules   spot.Rules
	spots   []*spot.Record
	changes [][]spot.LogEntry // each has an entry for every spot that it touched
	lastID  int64
}

func newWorld(seed uint64) *world {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 0))}
	w.rules = spot.Rules{Settings: spot.Settings{AutoHideThreshold: 2}, Categories: spot.DefaultCategories(), Now: time.Date(2026, 1, 1, 0, 0, 7, 0, time.UTC)}
	for id := range int64(3) {
		report := spot.Report{Title: "A spot", Lat: 1, Lng: 33, Category: "other", Severity: 1 + w.IntN(5), TimeOfDay: spot.Day}
		r := spot.NewRecord(spot.Submission{Report: report, Author: w.visitor()}, spot.Sender{}, spot.Uganda().Bounds, w.rules)
		if id == 0 {
			r = spot.Imported(spot.Spot{Report: report, CreatedAt: r.CreatedAt, Tally: spot.Tally{Confirmations: w.IntN(3), Denials: w.IntN(5)}}, w.rules)
			r.FillHistory()
		}
		r.ID, w.spots = id, append(w.spots, &r)
	}
	return w
}

func (w *world) visitor() spot.Author {
	network := w.IntN(5)
	return spot.Author{Person: fmt.Append(nil, "person ", network, w.IntN(3)), Network: fmt.Append(nil, "network ", network)}
}

func (w *world) anySpot() *spot.Record { return w.spots[w.IntN(len(w.spots))] }

func (w *world) tick() { w.rules.Now = w.rules.Now.Add(time.Duration(1+w.IntN(5000)) * time.Minute) }

// visit is a vote or a flag, which the rules may well refuse.
func (w *world) visit() {
	if w.tick(); w.IntN(4) == 0 {
		_ = w.anySpot().AddFlag(w.visitor(), spot.Flag{Reason: spot.FlagReasons[w.IntN(3)]}, nil, w.rules)
	} else {
		_, _ = w.anySpot().CastVote(w.visitor(), spot.Vote(1-2*w.IntN(2)), nil, w.rules)
	}
}

// moderate makes one random change, and logs it.
func (w *world) moderate(t *testing.T) {
	w.tick()
	w.lastID += 2
	r, target := w.anySpot(), w.anySpot()
	if r.CheckChangeable(nil) != nil || target.CheckChangeable(nil) != nil {
		return
	}
	before, targetBefore := r.Clone(), target.Clone()
	entry, more := spot.LogEntry{ID: w.lastID, SpotID: &r.ID, SpotTitle: &r.Title, Paired: true}, []spot.LogEntry(nil)
	switch kind := w.IntN(5); {
	case kind == 0 && r != target:
		absorbed := spot.LogEntry{ID: w.lastID - 1, Action: spot.ActionAbsorb, SpotID: &target.ID, SpotTitle: &target.Title, Paired: true}
		if r.MergeInto(target, entry.ID, absorbed.ID, w.rules) == nil {
			absorbed.Describe(&targetBefore, target)
			entry.Action, more = spot.ActionMerge, append(more, absorbed)
		}
	case kind == 1:
		entry.Action = r.RejectSources(spot.Sources{Hashes: [][]byte{w.visitor().Network}}, entry.ID, &spot.SourceCounts{}, w.rules)
	case kind == 2:
		var edit spot.Edit
		require.NoError(t, edit.UnmarshalJSON(fmt.Appendf(nil, `{"severity": %d}`, 1+w.IntN(5))))
		require.NoError(t, r.Edit(edit, spot.Uganda(), w.rules))
		entry.Action = spot.ActionEdit
	default:
		entry.Action = spot.Actions[w.IntN(len(spot.Actions))]
		r.Moderate(entry.Action, entry.ID, w.rules)
	}
	if entry.Describe(&before, r); entry.Action != "" {
		w.changes = append(w.changes, append(more, entry))
	}
}

// state leaves out what a revert moves on purpose.
func (w *world) state() (records []spot.Record) {
	for _, r := range w.spots {
		clone := r.Clone()
		clone.Version, clone.RejectedAt, clone.ReviewedAt, clone.StaleAt = 0, nil, nil, nil
		if len(clone.Votes) == 0 {
			clone.Votes = nil
		}
		records = append(records, clone)
	}
	return records
}

func (w *world) checkInvariants(t *testing.T) {
	for _, r := range w.spots {
		require.Equal(t, r.Tally.Status(), r.Status)
		require.Equal(t, r.Moderation == spot.Pending, r.Hold != "")
		require.Equal(t, r.Moderation == spot.Rejected, r.RejectedAt != nil)
		require.GreaterOrEqual(t, min(r.Confirmations, r.Denials), 0)
		require.InDelta(t, 0.5, r.Support, 0.5)
		if r.Moderation == spot.Rejected {
			require.Empty(t, r.InQueues(w.rules.Now))
		}
	}
}

func TestRevertingEveryChangeRestoresEverySpot(t *testing.T) {
	for seed := range uint64(150) {
		w := newWorld(seed)
		for range 25 {
			w.visit()
		}
		before := w.state()
		for range 8 {
			w.moderate(t)
			w.checkInvariants(t)
		}
		for _, change := range slices.Backward(w.changes) {
			for _, entry := range change {
				require.NoError(t, entry.CheckRevert())
				w.spots[*entry.SpotID].Undo(entry, w.rules)
			}
			w.checkInvariants(t)
		}
		require.Equal(t, before, w.state(), "seed %d", seed)
	}
}

func TestRevertsInAnyAllowedOrderKeepTheRules(t *testing.T) {
	for seed := range uint64(150) {
		w := newWorld(seed)
		for range 40 {
			if w.visit(); w.IntN(2) == 0 {
				w.moderate(t)
			} else if len(w.changes) > 0 {
				w.revertIfAllowed(w.IntN(len(w.changes)))
			}
			w.checkInvariants(t)
		}
	}
}

func (w *world) revertIfAllowed(i int) {
	for _, entry := range w.changes[i] {
		entry.Since = slices.DeleteFunc(slices.Concat(w.changes[i+1:]...), func(later spot.LogEntry) bool { return *later.SpotID != *entry.SpotID })
		if entry.CheckRevert() != nil {
			return
		}
	}
	for j, entry := range w.changes[i] {
		w.spots[*entry.SpotID].Undo(entry, w.rules)
		w.changes[i][j].RevertedBy = &w.lastID
	}
}

func TestForgettingVotersChangesNothingPublic(t *testing.T) {
	for seed := range uint64(150) {
		w := newWorld(seed)
		for i := range 30 {
			if w.visit(); i%10 == 9 {
				w.moderate(t)
			}
		}
		for _, r := range w.spots {
			before := r.Spot
			r.ForgetReporter(w.rules)
			r.Recompute(w.rules)
			require.Equal(t, []any{before.Tally, before.Standing}, []any{r.Tally, r.Standing}, "seed %d", seed)
			before = r.Spot
			r.ForgetVotes(func(*spot.StoredVote) bool { return true }, w.rules)
			r.Recompute(w.rules)
			require.Equal(t, before, r.Spot, "seed %d", seed)
		}
	}
}

func TestAConfirmationNeverLowersWeight(t *testing.T) {
	for seed := range uint64(150) {
		w := newWorld(seed)
		r := w.spots[1]
		for range 12 {
			w.rules.Now = w.rules.Now.Add(time.Duration(1+w.IntN(40*24)) * time.Hour)
			before, busy := r.Weight(w.rules.Categories, w.rules.Now), []spot.Contribution{{SpotID: 9, Point: r.Point(), Share: 0.8 * w.Float64(), At: w.rules.Now}}
			voter := w.visitor()
			voter.Network = voter.Network[:len(voter.Network)-w.IntN(2)] // half of them share one carrier
			_, _ = r.CastVote(voter, spot.Confirm, busy, w.rules)
			require.GreaterOrEqual(t, r.Weight(w.rules.Categories, w.rules.Now), before-1e-5, "seed %d", seed)
		}
	}
}
