package db

import (
	"reflect"
	"time"

	"spotwatch/internal/spot"
)

func flagColumns(f *spot.StoredFlag) columns {
	return columns{
		{"flagger_hash", &f.Flagger.Person}, {"network_hash", &f.Flagger.Network}, {"reason", (*string)(&f.Reason)}, {"note", &f.Note},
		{"created_at", &f.CreatedAt}, {"closed_at", &f.ClosedAt}, {"closed_by", &f.ClosedBy},
	}
}

func storedFlagColumns(f *spot.StoredFlag) columns {
	return append(flagColumns(f), columns{{"id", &f.ID}}...)
}

var (
	flagRow     = append(flagColumns(&spot.StoredFlag{}), columns{{name: "spot_id"}}...)
	selectFlags = `SELECT ` + storedFlagColumns(&spot.StoredFlag{}).list() + `, spot_id FROM flags WHERE spot_id = ANY ($1) ORDER BY id`
	insertFlag  = `INSERT INTO flags (` + flagRow.list() + `) VALUES (` + flagRow.placeholders() + `)`
	updateFlag  = updateByID("flags", flagColumns(&spot.StoredFlag{}))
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
	return s.changeSpot(id, spotChange{now: now, apply: func(w *write, r *spot.Record) error {
		before := r.Clone()
		err := r.AddFlag(flagger, flag, w.rules)
		if err == nil && !r.Public() {
			w.logAutomatic(spot.Action(r.Hold), &before, r)
		}
		return err
	}})
}
