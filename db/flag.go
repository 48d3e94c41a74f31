package db

import (
	"reflect"
	"time"

	"spotwatch/internal/spot"
)

func flagColumns(f *spot.StoredFlag) columns {
	return columns{
		{"flagger_hash", &f.Flagger.Person}, {"network_hash", &f.Flagger.Network}, {"reason", (*string)(&f.Reason)}, {"note", &f.Note},
		{"created_at", &f.CreatedAt}, {"acted_at", &f.ActedAt}, {"closed_at", &f.ClosedAt}, {"closed_by", &f.ClosedBy},
	}
}

func storedFlagColumns(f *spot.StoredFlag) columns { return flagColumns(f).with("id", &f.ID) }

var (
	selectFlags = `SELECT ` + storedFlagColumns(&spot.StoredFlag{}).list() + `, spot_id FROM flags `
	insertFlag  = flagColumns(&spot.StoredFlag{}).with("spot_id", nil).insertInto("flags")
	updateFlag  = flagColumns(&spot.StoredFlag{}).updateByID("flags")
)

// saveFlags relies on rules never removing a flag, and adding new ones at the end.
func (w *write) saveFlags(spotID int64, stored, flags []spot.StoredFlag) {
	for i, f := range flags {
		if i >= len(stored) {
			w.batch.Queue(insertFlag, flagColumns(&f).fields(spotID)...)
		} else if !reflect.DeepEqual(stored[i], f) {
			w.batch.Queue(updateFlag, flagColumns(&f).fields(f.ID)...)
		}
	}
}

// AddFlag stores a flag. It returns what [spot.Record.AddFlag] does.
func (s *Store) AddFlag(id int64, flagger spot.Author, flag spot.Flag, now time.Time) (spot.Record, error) {
	var hides map[string]int
	return s.changeSpot(id, spotChange{
		now: now,
		read: func(w *write) {
			w.queueRate(spot.Flags)
			hides = w.queueHides(id, flagger)
		},
		apply: func(w *write, r *spot.Record) error {
			before := r.Clone()
			if err := r.AddFlag(flagger, flag, hides, w.rules); err != nil {
				return err
			}
			if !r.Public() {
				w.logAutomatic(spot.Action(r.Hold), &before, r)
			} else if r.Withheld && !before.Withheld {
				w.logAutomatic(spot.ActionWithheld, &before, r)
			}
			_, err := w.countSent(spot.Flags)
			return err
		},
	})
}

// queueHides reads into its result how many other spots each network that flags this one has helped to hide lately.
// One hiding is charged to several networks, so all flags take turns.
func (w *write) queueHides(spotID int64, flagger spot.Author) map[string]int {
	var (
		network []byte
		count   int
		hides   = map[string]int{}
	)
	w.batch.Queue(lockOn("flags"))
	queueEach(w.batch, `
		SELECT network_hash, count(DISTINCT spot_id) FROM flags
		WHERE acted_at > $3 AND spot_id <> $1
			AND network_hash = ANY (ARRAY(SELECT network_hash FROM flags WHERE spot_id = $1 AND closed_at IS NULL) || $2::bytea)
		GROUP BY network_hash`,
		[]any{spotID, flagger.Network, w.rules.Now.Add(-spot.HideWindow)}, []any{&network, &count}, func() { hides[string(network)] = count })
	return hides
}
