DROP FUNCTION erase_echoes CASCADE;
DROP INDEX spots_by_merge_target;
DROP TABLE moderation_log_texts, moderation_log;
