DROP FUNCTION erase_notes CASCADE;
DROP INDEX idempotency_keys_by_report, flags_open, flags_by_spot;
ALTER TABLE settings DROP retry_secret;
ALTER TABLE moderation_log_texts DROP about;
ALTER TABLE votes DROP merged_by, DROP merged_report;
ALTER TABLE spots DROP rough, DROP history;
