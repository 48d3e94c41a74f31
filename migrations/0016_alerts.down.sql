DROP TABLE moderator_subscriptions, watch_notices, watches, webhook_deliveries, webhooks;
DROP FUNCTION add_job;
ALTER TABLE settings DROP push_keys;
ALTER TABLE spots DROP corroborated, DROP queued_at;
