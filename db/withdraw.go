package db

import (
	"time"

	"spotwatch/internal/spot"
)

// Withdraw erases a report for the holder of its token, or asks moderators to. It returns what [spot.Record.Withdraw] does.
func (s *Store) Withdraw(id int64, tokenHash []byte, now time.Time) (erased bool, err error) {
	var hasDuplicates bool
	_, err = s.changeSpot(id, spotChange{
		now:  now,
		read: func(w *write) { queueRow(w.batch, selectHasDuplicates, []any{id}, &hasDuplicates) },
		apply: func(w *write, r *spot.Record) (err error) {
			before := r.Clone()
			if erased, err = r.Withdraw(tokenHash, hasDuplicates, w.rules); erased {
				w.erase(r, spot.LogEntry{At: now, Action: spot.ActionWithdrawn})
			} else if r.Version != before.Version {
				w.logAutomatic(spot.ActionWithdrawalRequested, &before, r)
			}
			return err
		},
	})
	return erased, err
}
