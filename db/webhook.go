package db

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/alert"
	"spotwatch/internal/spot"
)

const (
	recentDeliveries = 20
	// repeatWindow is how long the same webhook again is taken for a double tap, or a retry after a lost reply.
	repeatWindow = 10 * time.Minute
)

func webhookColumns(w *alert.Webhook) columns {
	return columns{
		{"url", &w.URL}, {"secret", &w.Secret}, {"events", &w.Events}, {"bbox", &w.BBox}, {"categories", &w.Categories},
		{"language", &w.Language}, {"enabled", &w.Enabled}, {"created_at", &w.CreatedAt},
	}
}

var webhookRow = webhookColumns(&alert.Webhook{})

// AddWebhook stores a webhook, and sets its id. If the same one has just been added, hook becomes that one.
func (s *Store) AddWebhook(ctx context.Context, hook *alert.Webhook, audit AuditInfo) error {
	return s.pool.tx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		var batch pgx.Batch
		hook.ID = 0
		batch.Queue(lockOn("webhooks"))
		queueRow(&batch, `
			SELECT id, secret, created_at FROM webhooks
			WHERE (url, events, bbox, categories, language) IS NOT DISTINCT FROM ($1, $2, $3, $4, $5) AND enabled AND created_at > $6`,
			[]any{hook.URL, hook.Events, hook.BBox, hook.Categories, hook.Language, audit.At.Add(-repeatWindow)}, &hook.ID, &hook.Secret, &hook.CreatedAt)
		if err := tx.SendBatch(ctx, &batch).Close(); err != nil || hook.ID != 0 {
			return err
		}
		err := tx.QueryRow(ctx, webhookRow.insertInto("webhooks")+` RETURNING id`, webhookColumns(hook).fields()...).Scan(&hook.ID)
		if err != nil {
			return err
		}
		return logWebhook(ctx, tx, "webhook_added", hook.ID, audit)
	})
}

// EnableWebhook switches a webhook on or off. It returns [alert.ErrNoWebhook].
func (s *Store) EnableWebhook(ctx context.Context, id int64, enabled bool, audit AuditInfo) error {
	return s.changeWebhook(ctx, "webhook_changed", audit, `UPDATE webhooks SET enabled = $2 WHERE id = $1`, id, enabled)
}

// RemoveWebhook deletes a webhook. It returns [alert.ErrNoWebhook].
func (s *Store) RemoveWebhook(ctx context.Context, id int64, audit AuditInfo) error {
	return s.changeWebhook(ctx, "webhook_removed", audit, `DELETE FROM webhooks WHERE id = $1`, id)
}

func (s *Store) changeWebhook(ctx context.Context, action spot.Action, audit AuditInfo, sql string, id int64, more ...any) error {
	return s.pool.tx(ctx, func(ctx context.Context, tx pgx.Tx) error {
		done, err := tx.Exec(ctx, sql, append([]any{id}, more...)...)
		if err != nil || done.RowsAffected() == 0 {
			return cmp.Or(err, alert.ErrNoWebhook)
		}
		return logWebhook(ctx, tx, action, id, audit)
	})
}

// logWebhook leaves the URL out, since a chat room's is its password, and every moderator reads the log.
func logWebhook(ctx context.Context, tx pgx.Tx, action spot.Action, id int64, audit AuditInfo) error {
	return appendEntry(ctx, tx, audit.describing(action, nil, map[string]int64{"webhook_id": id}))
}

// ListedWebhook is a webhook without its secret, and with its latest deliveries.
type ListedWebhook struct {
	alert.Webhook
	Deliveries []alert.Delivery `json:"deliveries"`
}

// Webhooks returns them all, oldest first.
func (s *Store) Webhooks(ctx context.Context) ([]ListedWebhook, error) {
	scan := func(row pgx.CollectableRow) (hook ListedWebhook, err error) {
		err = row.Scan(webhookColumns(&hook.Webhook).fields(&hook.ID, &hook.Deliveries)...)
		hook.Secret = ""
		for i := range hook.Deliveries {
			hook.Deliveries[i].At = hook.Deliveries[i].At.UTC()
		}
		return hook, err
	}
	return selectAll(ctx, s.pool, scan, `
		SELECT `+webhookRow.list()+`, id, (
			SELECT coalesce(json_agg(recent), '[]') FROM (
				SELECT at, event, outcome, status FROM webhook_deliveries WHERE webhook_id = webhooks.id ORDER BY id DESC LIMIT $1) recent)
		FROM webhooks ORDER BY id`, recentDeliveries)
}

// Webhook returns one with its secret, or [alert.ErrNoWebhook].
func (s *Store) Webhook(ctx context.Context, id int64) (hook alert.Webhook, err error) {
	err = s.jobs.row(ctx, `SELECT `+webhookRow.list()+`, id FROM webhooks WHERE id = $1`, []any{id}, webhookColumns(&hook).fields(&hook.ID)...)
	if err != nil || hook.ID == 0 {
		return hook, cmp.Or(err, alert.ErrNoWebhook)
	}
	return hook, nil
}

// RecordDelivery lists an attempt, and disables a webhook whose receiver is gone.
func (s *Store) RecordDelivery(ctx context.Context, webhookID int64, d alert.Delivery) error {
	var batch pgx.Batch
	batch.Queue(`INSERT INTO webhook_deliveries (webhook_id, at, event, outcome, status) SELECT id, $2, $3, $4, $5 FROM webhooks WHERE id = $1`,
		webhookID, d.At, d.Event, d.Outcome, d.Status)
	if d.Outcome == alert.Gone {
		batch.Queue(`UPDATE webhooks SET enabled = false WHERE id = $1`, webhookID)
	}
	return s.jobs.send(ctx, &batch)
}

// PurgeAlerts drops old deliveries, the watches that nobody visits, and the times of pushes that no longer count.
func (s *Store) PurgeAlerts(ctx context.Context, now time.Time) error {
	return cmp.Or(
		s.purge(ctx, `DELETE FROM webhook_deliveries`, `webhook_deliveries WHERE at < $1`, now.Add(-alert.DeliveryLifetime)),
		s.purge(ctx, `DELETE FROM watches`, `watches WHERE visited_on < $1`, now.UTC().Add(-alert.WatchLifetime)),
		s.purge(ctx, `UPDATE watches SET pushed_at = '{}'`, `watches WHERE pushed_at <> '{}' AND $1 > ALL (pushed_at)`, now.Add(-alert.PushWindow)),
	)
}
