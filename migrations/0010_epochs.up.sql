-- A snapshot or a failover can put back an older state of the log, whose numbers are then given out a second time.
-- Either one starts a new Postgres server, so the first change under each server starts a new epoch. A cursor from
-- the lost history then names an epoch that is unknown here, or a number past that epoch's end.
ALTER TABLE change_head ADD COLUMN server_started_at timestamptz;

CREATE TABLE past_epochs (
    epoch    uuid PRIMARY KEY,
    last_seq bigint NOT NULL,
    leads_to uuid NOT NULL -- the current epoch, unless a restore has replaced that since
);

ALTER FUNCTION publish_changes RENAME TO number_changes;

-- With nothing to publish this writes nothing, so that a replica can load the map from a read-only database.
CREATE FUNCTION publish_changes(most integer, OUT head_epoch uuid, OUT head_seq bigint, OUT more boolean)
LANGUAGE plpgsql AS $$
DECLARE
    head change_head;
BEGIN
    IF NOT EXISTS (SELECT FROM change_outbox) THEN
        SELECT epoch, seq, false INTO head_epoch, head_seq, more FROM change_head;
        RETURN;
    END IF;
    SELECT * INTO head FROM change_head FOR UPDATE;
    IF head.server_started_at IS DISTINCT FROM pg_postmaster_start_time() THEN
        UPDATE change_head SET epoch = gen_random_uuid(), server_started_at = pg_postmaster_start_time()
        RETURNING epoch INTO head_epoch;
        DELETE FROM past_epochs WHERE leads_to <> head.epoch;
        UPDATE past_epochs SET leads_to = head_epoch;
        INSERT INTO past_epochs VALUES (head.epoch, head.seq, head_epoch);
    END IF;
    SELECT * INTO head_epoch, head_seq, more FROM number_changes(most);
END $$;
