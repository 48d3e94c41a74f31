-- Sequence values commit out of order, so readers cannot follow them. Writers only note what they changed in
-- the outbox; publish_changes numbers those notes under one lock, and its numbers do commit in order.
CREATE TABLE change_outbox (
    spot_id bigint NOT NULL
);

CREATE TABLE change_head (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    epoch    uuid NOT NULL DEFAULT gen_random_uuid(), -- a restore changes it, which voids every cursor
    seq      bigint NOT NULL DEFAULT 0
);

INSERT INTO change_head DEFAULT VALUES;

-- The last change of every spot that is or was public.
CREATE TABLE changes (
    spot_id    bigint PRIMARY KEY,
    seq        bigint NOT NULL UNIQUE,
    changed_at timestamptz NOT NULL DEFAULT now()
);

CREATE FUNCTION note_new_spots() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO change_outbox SELECT id FROM new_spots WHERE moderation = 'approved';
    RETURN NULL;
END $$;

-- Only public fields count: a change in the log would otherwise tell anyone that a spot was just flagged.
-- The test is here since a trigger's own WHEN is parsed again for every statement. After a delete, NEW is null.
CREATE FUNCTION note_changed_spot() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF 'approved' IN (OLD.moderation, NEW.moderation) AND
        (OLD.confirmations, OLD.denials, OLD.last_confirmed_at, OLD.moderation, OLD.moderator_verified, OLD.seeded,
         OLD.title, OLD.description, OLD.lat, OLD.lng, OLD.area, OLD.category, OLD.severity, OLD.time_of_day,
         OLD.incident_date, OLD.source_url, OLD.created_at) IS DISTINCT FROM
        (NEW.confirmations, NEW.denials, NEW.last_confirmed_at, NEW.moderation, NEW.moderator_verified, NEW.seeded,
         NEW.title, NEW.description, NEW.lat, NEW.lng, NEW.area, NEW.category, NEW.severity, NEW.time_of_day,
         NEW.incident_date, NEW.source_url, NEW.created_at)
    THEN
        INSERT INTO change_outbox VALUES (OLD.id);
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER spots_inserted AFTER INSERT ON spots
    REFERENCING NEW TABLE AS new_spots FOR EACH STATEMENT EXECUTE FUNCTION note_new_spots();

CREATE TRIGGER spots_changed AFTER UPDATE OR DELETE ON spots FOR EACH ROW EXECUTE FUNCTION note_changed_spot();

-- Numbers up to most notes, and returns the head of the log and whether notes may be left.
-- The outbox swings between empty and huge, so the settings stop a plan made for one from meeting the other.
CREATE FUNCTION publish_changes(most integer, OUT head_epoch uuid, OUT head_seq bigint, OUT more boolean)
LANGUAGE plpgsql SET enable_seqscan = off SET jit = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    last_seq bigint;
BEGIN
    more := false;
    IF NOT EXISTS (SELECT FROM change_outbox) THEN
        SELECT epoch, seq INTO head_epoch, head_seq FROM change_head;
        RETURN;
    END IF;
    SELECT epoch, seq INTO head_epoch, head_seq FROM change_head FOR UPDATE;
    WITH notes AS (
        DELETE FROM change_outbox WHERE ctid = ANY (ARRAY(SELECT ctid FROM change_outbox LIMIT most)) RETURNING spot_id
    ), numbered AS (
        INSERT INTO changes (spot_id, seq)
        SELECT spot_id, head_seq + row_number() OVER (ORDER BY spot_id) FROM notes GROUP BY spot_id
        ON CONFLICT (spot_id) DO UPDATE SET seq = excluded.seq, changed_at = excluded.changed_at
        RETURNING seq
    )
    SELECT (SELECT count(*) = most FROM notes), (SELECT max(seq) FROM numbered) INTO more, last_seq;
    IF last_seq IS NOT NULL THEN
        head_seq := last_seq;
        UPDATE change_head SET seq = head_seq;
        PERFORM pg_notify('spot_changes', head_seq::text);
    END IF;
END $$;
