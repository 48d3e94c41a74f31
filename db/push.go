package db

import (
	"context"

	"github.com/jackc/pgx/v5"

	"spotwatch/internal/alert"
)

// PushKeys are the server's VAPID keys. Browsers subscribe to the public one, so it must never change.
type PushKeys struct{ Private, Public string }

// PushKeys returns the server's keys, which are first unless it has some already.
func (s *Store) PushKeys(ctx context.Context, first PushKeys) (keys PushKeys, err error) {
	var batch pgx.Batch
	batch.Queue(`UPDATE settings SET push_keys = ARRAY[$1, $2] WHERE push_keys IS NULL`, first.Private, first.Public)
	queueRow(&batch, `SELECT push_keys[1], push_keys[2] FROM settings`, nil, &keys.Private, &keys.Public)
	err = s.pool.send(ctx, &batch)
	return keys, err
}

func subscriptionColumns(s *alert.Subscription) columns {
	return columns{{"endpoint", &s.Endpoint}, {"p256dh", &s.Keys.P256dh}, {"auth", &s.Keys.Auth}, {"language", &s.Language}}
}

// WatchSubscription returns where a watch is pushed to. It is empty if the watch has ended.
func (s *Store) WatchSubscription(ctx context.Context, id int64) (alert.Subscription, error) {
	return s.subscription(ctx, "watches", id)
}

// ModeratorSubscription is [Store.WatchSubscription] for one of a moderator's browsers.
func (s *Store) ModeratorSubscription(ctx context.Context, id int64) (alert.Subscription, error) {
	return s.subscription(ctx, "moderator_subscriptions", id)
}

func (s *Store) subscription(ctx context.Context, table string, id int64) (to alert.Subscription, err error) {
	row := subscriptionColumns(&to)
	err = s.jobs.row(ctx, `SELECT `+row.list()+` FROM `+table+` WHERE id = $1`, []any{id}, row.fields()...)
	return to, err
}

// EndSubscription deletes whatever pushes to a subscription that its push service has ended.
func (s *Store) EndSubscription(ctx context.Context, ended alert.Subscription) error {
	return s.jobs.exec(ctx, `WITH ended AS (DELETE FROM watches WHERE endpoint = $1) DELETE FROM moderator_subscriptions WHERE endpoint = $1`, ended.Endpoint)
}

// SubscribeModerator has one of a moderator's browsers told when spots wait.
func (s *Store) SubscribeModerator(ctx context.Context, moderatorID int64, to alert.Subscription) error {
	row := subscriptionColumns(&to).with("moderator_id", moderatorID)
	return s.pool.exec(ctx, row.upsertInto("moderator_subscriptions", "endpoint"), row.fields()...)
}

// UnsubscribeModerator undoes [Store.SubscribeModerator], if there is anything to undo.
func (s *Store) UnsubscribeModerator(ctx context.Context, moderatorID int64, endpoint string) error {
	return s.pool.exec(ctx, `DELETE FROM moderator_subscriptions WHERE moderator_id = $1 AND endpoint = $2`, moderatorID, endpoint)
}

// NotifyModerators adds a push for each subscription that has none coming, no sooner than [alert.ModeratorGap] after its last.
func (s *Store) NotifyModerators(ctx context.Context) error {
	return s.jobs.exec(ctx, `
		WITH due AS (
			UPDATE moderator_subscriptions SET push_at = greatest(now(), push_at + $3) WHERE push_at <= now() RETURNING id, push_at)
		SELECT add_job($1, $2, jsonb_build_object('subscription_id', id), push_at - now()) FROM due`,
		alert.ModeratorPushJob{}.Kind(), alert.PushQueue, alert.ModeratorGap)
}

// Waiting counts the spots that are pending, flagged or disputed, and the open surges.
func (s *Store) Waiting(ctx context.Context) (spots, surges int, err error) {
	err = s.jobs.row(ctx, `
		SELECT (SELECT count(*) FROM spots WHERE moderation = 'pending' OR flagged OR dispute_open), (SELECT count(*) FROM surges WHERE open)`,
		nil, &spots, &surges)
	return spots, surges, err
}
