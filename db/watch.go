package db

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/alert"
)

func interestColumns(i *alert.Interests) columns {
	return columns{{"min_severity", &i.MinSeverity}, {"categories", &i.Categories}, {"lone_reports", &i.LoneReports}}
}

func watchColumns(w *alert.Watch, now time.Time) columns {
	return append(subscriptionColumns(&w.Subscription), interestColumns(&w.Interests)...).with("cells", &w.Cells).with("visited_on", now)
}

// AddWatch stores a watch, and sets its id. It takes the place of any that the same browser had, which keeps what
// that has heard of.
func (s *Store) AddWatch(ctx context.Context, watch *alert.Watch, tokenHash []byte, now time.Time) error {
	row := watchColumns(watch, now).with("token_hash", tokenHash)
	return s.pool.row(ctx, row.upsertInto("watches", "endpoint, auth")+` RETURNING id`, row.fields(), &watch.ID)
}

// ChangeWatch replaces the watch that has that id and token. It returns [alert.ErrNoWatch].
func (s *Store) ChangeWatch(ctx context.Context, watch *alert.Watch, tokenHash []byte, now time.Time) error {
	var batch pgx.Batch
	batch.Queue(`DELETE FROM watches WHERE endpoint = $3 AND auth = $4 AND id <> $1 AND EXISTS (SELECT FROM watches WHERE id = $1 AND token_hash = $2)`,
		watch.ID, tokenHash, watch.Subscription.Endpoint, watch.Subscription.Keys.Auth)
	row := watchColumns(watch, now)
	return s.onWatch(ctx, &batch, row.updateByID("watches")+fmt.Sprintf(` AND token_hash = $%d RETURNING true`, len(row)+2), row.fields(watch.ID, tokenHash))
}

// VisitWatch keeps a watch alive, and returns its interests. It returns [alert.ErrNoWatch].
func (s *Store) VisitWatch(ctx context.Context, id int64, tokenHash []byte, now time.Time) (alert.Watch, error) {
	watch := alert.Watch{ID: id}
	interests := interestColumns(&watch.Interests)
	err := s.onWatch(ctx, &pgx.Batch{}, `UPDATE watches SET visited_on = $3 WHERE id = $1 AND token_hash = $2 RETURNING `+interests.list()+`, true`,
		[]any{id, tokenHash, now}, interests.fields()...)
	return watch, err
}

// RemoveWatch deletes a watch. It returns [alert.ErrNoWatch].
func (s *Store) RemoveWatch(ctx context.Context, id int64, tokenHash []byte) error {
	return s.onWatch(ctx, &pgx.Batch{}, `DELETE FROM watches WHERE id = $1 AND token_hash = $2 RETURNING true`, []any{id, tokenHash})
}

// onWatch ends batch with a statement that returns targets and then true, if it finds its watch.
func (s *Store) onWatch(ctx context.Context, batch *pgx.Batch, sql string, args []any, targets ...any) error {
	var found bool
	queueRow(batch, sql, args, append(targets, &found)...)
	if err := s.pool.send(ctx, batch); err != nil || !found {
		return cmp.Or(err, alert.ErrNoWatch)
	}
	return nil
}
