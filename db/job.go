package db

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"spotwatch/internal/spot"
)

// jobConnections is the size of the jobs' own pool, which keeps them from delaying requests.
const jobConnections = 6

// JobPool is the connections that jobs run on.
func (s *Store) JobPool() *pgxpool.Pool { return s.jobs }

// sendForJob sends statements in one round trip and one transaction, on a job's connection.
func (s *Store) sendForJob(ctx context.Context, batch *pgx.Batch) error {
	return s.do(ctx, func(ctx context.Context) error { return s.jobs.SendBatch(ctx, batch).Close() })
}

// isShown is [spot.Record.Shown].
const isShown = `moderation = 'approved' AND resolved_at IS NULL`

// ShownSpots returns those of the spots that are on the map, as the public sees them and gravest first, and the categories.
func (s *Store) ShownSpots(ctx context.Context, ids []int64) (spots []spot.Spot, categories *spot.CategoryList, err error) {
	var batch pgx.Batch
	s.queueCategories(&batch, func(found Categories) { categories = found.CategoryList })
	batch.Queue(`SELECT `+spotColumns+` FROM spots WHERE id = ANY ($1) AND `+isShown+` ORDER BY severity DESC, id`, ids).
		Query(func(rows pgx.Rows) (err error) {
			spots, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (s spot.Spot, err error) {
				err = scanSpot(row, &s)
				return s, err
			})
			return err
		})
	err = s.sendForJob(ctx, &batch)
	return spots, categories, err
}
