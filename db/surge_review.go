package db

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/spot"
)

const (
	maxSurges      = 20
	spotsPerSource = 5
)

// SurgeReport is a surge with how much was sent in it, and its busiest networks.
type SurgeReport struct {
	spot.Surge
	Count   int                `json:"count"`
	Sources []spot.SurgeSource `json:"sources"`
}

// Surges returns those that no moderator has dealt with, newest first.
func (s *Store) Surges(ctx context.Context) ([]SurgeReport, error) {
	open, err := selectAll(ctx, s.pool, pgx.RowToStructByPos[spot.Surge], selectSurges+`WHERE open ORDER BY id DESC LIMIT $1`, maxSurges)
	if err != nil {
		return nil, err
	}
	var batch pgx.Batch
	reports := make([]SurgeReport, len(open))
	for i, surge := range open {
		reports[i].Surge = surge
		queueSurgeSources(&batch, &reports[i])
	}
	return reports, s.pool.send(ctx, &batch)
}

func queueSurgeSources(batch *pgx.Batch, report *SurgeReport) {
	scan := func(row pgx.CollectableRow) (source spot.SurgeSource, err error) {
		var spots []spot.Spot
		err = row.Scan((*[]byte)(&source.Network), &source.Reports, &source.Held, &source.Votes, &source.Flags, &report.Count, &spots)
		for _, s := range spots {
			s.Status = s.Tally.Status()
			source.Spots = append(source.Spots, s.Summary())
		}
		source.Judge(report.Kind)
		return source, err
	}
	queueAll(batch, &report.Sources, scan, `
		WITH sent AS (
			SELECT *, 'reports' AS kind FROM (`+activities[spot.Reports]+`) reports
			UNION ALL SELECT *, 'votes' FROM (`+activities[spot.Votes]+`) votes
			UNION ALL SELECT *, 'flags' FROM (`+activities[spot.Flags]+` WHERE closed_at IS NULL AND network_hash IS NOT NULL) flags
		), sources AS (
			SELECT network_hash, count(*) FILTER (WHERE kind = $1) AS of_kind,
				count(*) FILTER (WHERE kind = 'reports') AS reports, count(*) FILTER (WHERE kind = 'votes') AS votes,
				count(*) FILTER (WHERE kind = 'flags') AS flags,
				count(*) FILTER (WHERE kind = 'reports' AND (SELECT hold FROM spots WHERE id = spot_id) <> '') AS held,
				(array_agg(spot_id ORDER BY at, spot_id) FILTER (WHERE kind = $1))[:$4] AS spot_ids
			FROM sent WHERE at >= $2 AND at < $3 GROUP BY network_hash)
		SELECT network_hash, reports, held, votes, flags, sum(of_kind) OVER (),
			(SELECT json_agg(summary) FROM (
				SELECT id, title, area, category, severity, moderator_verified, lat, lng, confirmations, denials
				FROM spots WHERE id = ANY (spot_ids) ORDER BY id) summary)
		FROM (SELECT * FROM sources WHERE of_kind > 0) sources ORDER BY of_kind DESC, network_hash LIMIT $5`,
		report.Kind, report.StartedAt, report.EndsAt, spotsPerSource, spot.MaxSurgeSources)
}

// RejectSurge undoes some networks' part in a surge, and closes it. If it is closed already and they have nothing
// left in it, nothing is stored, so that one revert still undoes the first rejection whole. It returns [spot.ErrNoSurge].
func (s *Store) RejectSurge(ctx context.Context, id int64, asked spot.SurgeRejection, audit AuditInfo) (result SourcesResult, err error) {
	err = s.write(ctx, batchTimeout, audit.At, func(w *write) error {
		surge, err := w.readSurge(id)
		if err != nil {
			return err
		}
		head := audit.noted(spot.ActionRejectSurge, asked.Note)
		head.After = spot.FieldsOf(map[string]any{"surge_id": id, "networks": len(asked.Networks)})
		if result, err = w.rejectSources(asked.Sources(surge), asked.HoldHours, head, audit); err != nil {
			return err
		}
		closed, err := w.closeSurge(id, &result.EntryID)
		if err == nil && !closed && result.SourceCounts == (spot.SourceCounts{}) {
			result, err = SourcesResult{}, errRollBack
		}
		return err
	})
	return result, err
}

// DismissSurge closes a surge and changes nothing else. It returns [spot.ErrNoSurge].
func (s *Store) DismissSurge(ctx context.Context, id int64, audit AuditInfo) error {
	return s.write(ctx, workTimeout, audit.At, func(w *write) error {
		if _, err := w.readSurge(id); err != nil {
			return err
		}
		closed, err := w.closeSurge(id, nil)
		if closed {
			queueEntry(w.batch, audit.describing("dismiss_surge", nil, map[string]any{"surge_id": id}))
		}
		return err
	})
}

func (w *write) readSurge(id int64) (surge spot.Surge, err error) {
	if err := w.row(selectSurges+`WHERE id = $1`, []any{id}, surgeFields(&surge)...); err != nil || surge.ID == 0 {
		return surge, cmp.Or(err, spot.ErrNoSurge)
	}
	return surge, nil
}

// closeSurge takes a surge off the moderators' list, if it is still there. It stays in force until its end, and opens
// again if it goes on.
func (w *write) closeSurge(id int64, entryID *int64) (closed bool, err error) {
	err = w.row(`UPDATE surges SET open = false, reviewed_at = $2, reviewed_by = $3 WHERE id = $1 AND open RETURNING true`,
		[]any{id, w.rules.Now, entryID}, &closed)
	return closed, err
}

// OpenSurges counts those that no moderator has dealt with.
func (s *Store) OpenSurges(ctx context.Context) (count int, err error) {
	err = s.pool.row(ctx, `SELECT count(*) FROM surges WHERE open`, nil, &count)
	return count, err
}
