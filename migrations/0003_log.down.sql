DROP TABLE moderation_log_details, moderation_log;
