DROP TABLE river_job, river_leader, river_queue, river_notification;
DROP FUNCTION river_job_state_in_bitmask;
DROP TYPE river_job_state;
