package db

import (
	"cmp"
	"context"
	"maps"
	"time"

	"spotwatch/internal/spot"
)

// SourcesResult is what the rejection of some sources did, or would do.
type SourcesResult struct {
	spot.SourceCounts
	HeldUntil *time.Time `json:"held_until"`
	EntryID   int64      `json:"-"` // 0 for a dry run
}

// RejectSource rejects a source's recent reports, voids its votes and flags, and holds its new reports.
// It returns [spot.ErrNotFound], [spot.ErrStale] or [spot.ErrNoSource].
func (s *Store) RejectSource(ctx context.Context, spotID int64, asked spot.SourceRejection, audit AuditInfo) (result SourcesResult, err error) {
	err = s.write(ctx, batchTimeout, audit.At, func(w *write) error {
		var found []*spot.Record
		queueAll(w.batch, &found, scanRecord, selectRecords+`WHERE id = $1 FOR NO KEY UPDATE`, spotID)
		if err := w.flush(); err != nil || len(found) == 0 {
			return cmp.Or(err, spot.ErrNotFound)
		}
		sources, err := asked.Sources(found[0], audit.At)
		if err := cmp.Or(found[0].CheckVersion(asked.Version), err); err != nil {
			return err
		}
		head := audit.noted(spot.ActionRejectSource, asked.Note)
		head.After = spot.FieldsOf(map[string]any{"scope": asked.Scope, "hours": asked.Hours})
		if result, err = w.rejectSources(sources, asked.HoldHours, head, audit); err == nil && asked.DryRun {
			result.EntryID, err = 0, errRollBack
		}
		return err
	})
	return result, err
}

// rejectSources logs its work as a batch under head, to whose After it adds the result.
func (w *write) rejectSources(sources spot.Sources, holdHours int, head spot.LogEntry, audit AuditInfo) (result SourcesResult, err error) {
	w.lockHashes(sources.Hashes...)
	ids, err := w.selectIDs(`
		SELECT id FROM spots WHERE (reporter_hash = ANY ($1) OR network_hash = ANY ($1)) AND created_at >= date_trunc('minute', $2::timestamptz)
		UNION SELECT spot_id FROM votes WHERE (voter_hash = ANY ($1) OR network_hash = ANY ($1)) AND cast_at >= $2
		UNION SELECT spot_id FROM flags WHERE (flagger_hash = ANY ($1) OR network_hash = ANY ($1)) AND created_at >= $2
		UNION SELECT id FROM spots WHERE id = $3`, sources.Hashes, sources.From, sources.AlsoSpot)
	if err != nil {
		return result, err
	}
	locked, err := w.lock(ids)
	if err != nil {
		return result, err
	}
	head.ID, err = w.changeBatch(locked, audit, func(r *spot.Record, entry *spot.LogEntry) {
		entry.Action = r.RejectSources(sources, entry.ID, &result.SourceCounts, w.rules)
	})
	if err != nil {
		return result, err
	}
	if holdHours > 0 {
		result.HeldUntil = new(audit.At.Add(time.Duration(holdHours) * time.Hour))
		w.batch.Queue(`INSERT INTO source_holds (source_hash, held_until, held_by) SELECT DISTINCT unnest($1::bytea[]), $2::timestamptz, $3::bigint`,
			sources.Hashes, result.HeldUntil, head.ID)
	}
	maps.Copy(head.After, spot.FieldsOf(result))
	result.EntryID, head.NoteAbout = head.ID, ids
	queueEntry(w.batch, head)
	return result, nil
}
