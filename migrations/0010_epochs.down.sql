DROP FUNCTION publish_changes;
ALTER FUNCTION number_changes RENAME TO publish_changes;
DROP TABLE past_epochs;
ALTER TABLE change_head DROP COLUMN server_started_at;
