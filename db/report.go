package db

import (
	"context"
	"sync"
	"time"

	"spotwatch/internal/spot"
)

// AddReport stores a report as a new spot. If retry, which may be nil, shows that the report has arrived before, it
// returns the spot made then, [ErrKeyReused] or [ErrReportErased]. A discarded report that had not arrived counts as
// erased, so that a try which is still on its way cannot publish it.
func (s *Store) AddReport(ctx context.Context, sub spot.Submission, region spot.Region, retry *Retry, now time.Time) (r spot.Record, err error) {
	admit := sync.OnceValue(func() error { return retry.Admit() })
	err = s.write(ctx, workTimeout, now, func(w *write) (err error) {
		if retry != nil {
			if r, err = w.findRetried(retry, sub.Author); err != nil || r.ID != 0 {
				return err
			}
			if err := admit(); err != nil {
				return err
			}
		}
		if !sub.Discarded {
			r, err = w.addReport(sub, region)
		}
		if err == nil && retry != nil {
			w.rememberRetry(retry, r.ID)
		}
		return err
	})
	if err == nil && r.ID == 0 {
		return r, ErrReportErased
	}
	return r, err
}

func (w *write) addReport(sub spot.Submission, region spot.Region) (spot.Record, error) {
	var (
		id     int64
		sender spot.Sender
	)
	// The rejection of a source locks its person or network too, so a report is either there to be rejected, or is held.
	w.lockHashes(sub.Author.Network, sub.Author.Person)
	w.queueContributions(sub.Author, 0, sub.Report.Lat, &sender.Contributions)
	w.queueRate(spot.Reports)
	err := w.row(`
		SELECT nextval(pg_get_serial_sequence('spots', 'id')),
			EXISTS (SELECT FROM source_holds WHERE source_hash IN ($1, $2) AND held_until > $3)`,
		[]any{sub.Author.Person, sub.Author.Network, w.rules.Now}, &id, &sender.Held)
	if err != nil {
		return spot.Record{}, err
	}
	if err := w.rules.Categories.CheckOpen(sub.Report.Category); err != nil {
		return spot.Record{}, err
	}
	surge, err := w.countSent(spot.Reports)
	if surge != nil {
		sender.Flooding, err = w.floods(surge, sub)
	}
	if err != nil {
		return spot.Record{}, err
	}
	r := spot.NewRecord(sub, sender, region.Bounds, w.rules)
	r.ID, w.records = id, append(w.records, &r)
	if r.Hold == spot.HoldBot {
		w.logAutomatic(spot.Action(r.Hold), nil, &r)
	}
	return r, nil
}
