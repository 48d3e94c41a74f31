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
	err = s.send(ctx, &batch)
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
	var batch pgx.Batch
	row := subscriptionColumns(&to)
	queueRow(&batch, `SELECT `+row.list()+` FROM `+table+` WHERE id = $1`, []any{id}, row.fields()...)
	err = s.sendForJob(ctx, &batch)
	return to, err
}

// EndSubscription deletes whatever pushes to a subscription that its push service has ended.
func (s *Store) EndSubscription(ctx context.Context, ended alert.Subscription) error {
	var batch pgx.Batch
	batch.Queue(`DELETE FROM watches WHERE endpoint = $1`, ended.Endpoint)
	batch.Queue(`DELETE FROM moderator_subscriptions WHERE endpoint = $1`, ended.Endpoint)
	return s.sendForJob(ctx, &batch)
}

// SubscribeModerator has one of a moderator's browsers told when spots wait.
func (s *Store) SubscribeModerator(ctx context.Context, moderatorID int64, to alert.Subscription) error {
	var batch pgx.Batch
	row := append(subscriptionColumns(&to), columns{{"moderator_id", moderatorID}}...)
	batch.Queue(`
		INSERT INTO moderator_subscriptions (`+row.list()+`) VALUES (`+row.placeholders()+`)
		ON CONFLICT (endpoint) DO UPDATE SET (`+row.list()+`) = (`+row.placeholders()+`)`, row.fields()...)
	return s.send(ctx, &batch)
}

// UnsubscribeModerator undoes [Store.SubscribeModerator], if there is anything to undo.
func (s *Store) UnsubscribeModerator(ctx context.Context, moderatorID int64, endpoint string) error {
	var batch pgx.Batch
	batch.Queue(`DELETE FROM moderator_subscriptions WHERE moderator_id = $1 AND endpoint = $2`, moderatorID, endpoint)
	return s.send(ctx, &batch)
}

// NotifyModerators adds a push for each subscription that has none coming, no sooner than [alert.ModeratorGap] after its last.
func (s *Store) NotifyModerators(ctx context.Context) error {
	var batch pgx.Batch
	batch.Queue(`
		WITH due AS (
			UPDATE moderator_subscriptions SET push_at = greatest(now(), push_at + $3) WHERE push_at <= now() RETURNING id, push_at)
		SELECT add_job($1, $2, jsonb_build_object('subscription_id', id), push_at - now()) FROM due`,
		alert.ModeratorPushJob{}.Kind(), alert.PushQueue, alert.ModeratorGap)
	return s.sendForJob(ctx, &batch)
}

// Waiting counts the spots that are pending, flagged or disputed, and the open surges.
func (s *Store) Waiting(ctx context.Context) (spots, surges int, err error) {
	var batch pgx.Batch
	queueRow(&batch, `
		SELECT (SELECT count(*) FROM spots WHERE moderation = 'pending' OR flagged OR dispute_open), (SELECT count(*) FROM surges WHERE open)`,
		nil, &spots, &surges)
	err = s.sendForJob(ctx, &batch)
	return spots, surges, err
}
