package db

import (
	"cmp"
	"context"

	"spotwatch/internal/spot"
)

// Merge retires a duplicate. The result has the spot that stays. It returns [spot.ErrMergeHidden], or what [Store.Moderate] does.
func (s *Store) Merge(ctx context.Context, id int64, merge spot.Merge, audit AuditInfo) (result ModerationResult, err error) {
	err = s.write(ctx, workTimeout, audit.At, func(w *write) error {
		locked, err := w.lock([]int64{id, merge.Into})
		if err != nil || len(locked) != 2 {
			return cmp.Or(err, spot.ErrNotFound)
		}
		byID := recordsByID(locked)
		duplicate, target := byID[id], byID[merge.Into]
		if err := cmp.Or(duplicate.CheckChangeable(merge.Version), target.CheckChangeable(merge.IntoVersion)); err != nil {
			return err
		}
		ids, err := w.reserveEntries(2)
		if err != nil {
			return err
		}
		absorbed, merged := audit.entry(spot.ActionAbsorb), audit.noted(spot.ActionMerge, merge.Note)
		absorbed.ID, merged.ID, absorbed.BatchID = ids[0], ids[1], &ids[1]

		duplicateBefore, targetBefore := duplicate.Clone(), target.Clone()
		if err := duplicate.MergeInto(target, merged.ID, absorbed.ID, w.rules); err != nil {
			return err
		}
		w.log(absorbed, &targetBefore, target)
		w.log(merged, &duplicateBefore, duplicate)
		result = ModerationResult{*target, merged.ID}
		return nil
	})
	return result, err
}
