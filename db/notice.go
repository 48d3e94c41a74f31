package db

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/alert"
	"spotwatch/internal/spot"
)

// noticeStep is how many watches one transaction plans pushes for.
const noticeStep = 1000

// WatchersOf returns, by rising id, the watches that should hear of a spot as it stands.
func (s *Store) WatchersOf(ctx context.Context, r *spot.Record) ([]int64, error) {
	return selectAll(ctx, s.jobs, pgx.RowTo[int64], `
		SELECT id FROM watches
		WHERE cells @> $1 AND min_severity <= $2 AND ($3 = ANY (categories)) IS NOT FALSE AND (lone_reports OR $4) ORDER BY id`,
		[]alert.Cell{alert.CellOf(r.Point())}, r.Severity, r.Category, r.Corroborated)
}

// NotifyWatchers notes a spot for each watch that should hear of it and has not, and plans their pushes.
func (s *Store) NotifyWatchers(ctx context.Context, spotID int64, now time.Time) error {
	found, err := selectAll(ctx, s.jobs, scanRecord, selectRecords+`WHERE id = $1 AND `+isShown, spotID)
	if err != nil || len(found) == 0 {
		return err
	}
	ids, err := s.WatchersOf(ctx, found[0])
	for step := range slices.Chunk(ids, noticeStep) {
		if err == nil {
			err = s.planPushes(ctx, step, spotID, now)
		}
	}
	return err
}

// PlanBacklog plans the pushes that a watch has had to wait for.
func (s *Store) PlanBacklog(ctx context.Context, watchID int64, now time.Time) error {
	return s.planPushes(ctx, []int64{watchID}, 0, now)
}

// planPushes locks watches, notes a new spot for them unless its id is 0, and adds the jobs that their backlogs allow.
func (s *Store) planPushes(ctx context.Context, watchIDs []int64, spotID int64, now time.Time) error {
	return s.jobs.tx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		var (
			reads, writes pgx.Batch
			id            int64
			backlog       alert.Backlog
		)
		reads.Queue(`SELECT FROM watches WHERE id = ANY ($1) ORDER BY id FOR NO KEY UPDATE`, watchIDs)
		reads.Queue(`
			INSERT INTO watch_notices SELECT watches.id, spots.id FROM watches, spots WHERE watches.id = ANY ($1) AND spots.id = $2
			ON CONFLICT DO NOTHING`, watchIDs, spotID)
		queueEach(&reads, `
			SELECT id, pushed_at, due_at, ARRAY(
				SELECT spot_id FROM watch_notices JOIN spots ON spots.id = spot_id
				WHERE watch_id = watches.id AND NOT sent AND `+isShown+` ORDER BY severity DESC, spot_id)
			FROM watches WHERE id = ANY ($1)`,
			[]any{watchIDs}, []any{&id, &backlog.PushedAt, &backlog.DueAt, &backlog.SpotIDs}, func() {
				if spotID == 0 && backlog.DueAt != nil { // this is the job that was due, whatever this replica's clock says
					backlog.DueAt = &now
				}
				queuePlan(&writes, id, backlog, now)
			})
		if err := tx.SendBatch(ctx, &reads).Close(); err != nil {
			return err
		}
		return tx.SendBatch(ctx, &writes).Close()
	})
}

func queuePlan(batch *pgx.Batch, watchID int64, backlog alert.Backlog, now time.Time) {
	pushes, wait := backlog.Plan(now)
	for _, spotIDs := range pushes {
		queuePushJob(batch, alert.WatchPushJob{WatchID: watchID, SpotIDs: spotIDs}, 0)
	}
	if wait > 0 {
		queuePushJob(batch, alert.BacklogJob{WatchID: watchID}, wait)
	}
	batch.Queue(`
		WITH sent AS (UPDATE watch_notices SET sent = true WHERE watch_id = $1 AND spot_id = ANY ($2))
		UPDATE watches SET pushed_at = $3, due_at = $4 WHERE id = $1`, watchID, slices.Concat(pushes...), backlog.PushedAt, backlog.DueAt)
}
