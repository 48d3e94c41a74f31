-- Null stands for the default categories. A replica reads them again when the version changes.
ALTER TABLE settings ADD categories jsonb, ADD categories_version uuid NOT NULL DEFAULT gen_random_uuid();

-- The server works support out from a spot's evidence. Until it has, the defaults keep the spot on routes.
ALTER TABLE spots
    ADD support double precision NOT NULL DEFAULT 0.4,
    ADD support_at timestamptz NOT NULL DEFAULT date_trunc('minute', now()),
    ADD weigh_again boolean NOT NULL DEFAULT true,
    ADD fades_at timestamptz,
    ADD stale_at timestamptz,
    ADD resolved_at timestamptz,
    ADD verified_at timestamptz,
    ADD reviewed_at timestamptz,
    ADD withheld boolean NOT NULL DEFAULT false,
    ADD confirmed_after_resolve boolean NOT NULL DEFAULT false;

UPDATE spots SET reviewed_at = log.reviewed_at, verified_at = log.verified_at
FROM (
    SELECT spot_id, max(at) AS reviewed_at, max(at) FILTER (WHERE action = 'verify') AS verified_at
    FROM moderation_log WHERE moderator_id IS NOT NULL AND reverted_by IS NULL AND action NOT IN ('revert', 'void') GROUP BY spot_id
) log WHERE log.spot_id = spots.id;

CREATE INDEX spots_to_weigh ON spots (id) WHERE weigh_again;
CREATE INDEX spots_new ON spots (id) WHERE moderation = 'approved' AND reviewed_at IS NULL AND withdraw_hash IS NOT NULL;
CREATE INDEX spots_linked_by_place ON spots (lat, created_at) WHERE reporter_hash IS NOT NULL; -- for a report's witnesses
CREATE INDEX spots_stale ON spots (id, stale_at, fades_at) WHERE stale_at IS NOT NULL;

CREATE OR REPLACE FUNCTION note_changed_spot() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF 'approved' IN (OLD.moderation, NEW.moderation) AND
        (OLD.confirmations, OLD.denials, OLD.last_confirmed_at, OLD.moderation, OLD.moderator_verified, OLD.seeded,
         OLD.title, OLD.description, OLD.lat, OLD.lng, OLD.area, OLD.category, OLD.severity, OLD.time_of_day,
         OLD.incident_date, OLD.source_url, OLD.created_at, OLD.rough,
         OLD.withheld, OLD.support, OLD.support_at, OLD.fades_at, OLD.resolved_at) IS DISTINCT FROM
        (NEW.confirmations, NEW.denials, NEW.last_confirmed_at, NEW.moderation, NEW.moderator_verified, NEW.seeded,
         NEW.title, NEW.description, NEW.lat, NEW.lng, NEW.area, NEW.category, NEW.severity, NEW.time_of_day,
         NEW.incident_date, NEW.source_url, NEW.created_at, NEW.rough,
         NEW.withheld, NEW.support, NEW.support_at, NEW.fades_at, NEW.resolved_at)
    THEN
        INSERT INTO change_outbox VALUES (OLD.id);
    END IF;
    RETURN NULL;
END $$;

-- Whatever changes a spot's evidence and leaves its support alone, as SQL by hand would, has it weighed again.
CREATE FUNCTION note_unweighed_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.moderator_verified AND NOT OLD.moderator_verified AND NEW.verified_at IS NULL THEN
        NEW.verified_at := now();
    END IF;
    NEW.weigh_again := NEW.weigh_again OR (OLD.support, OLD.support_at) = (NEW.support, NEW.support_at) AND
        (OLD.confirmations, OLD.denials, OLD.moderator_verified, OLD.severity, OLD.category) <>
        (NEW.confirmations, NEW.denials, NEW.moderator_verified, NEW.severity, NEW.category);
    RETURN NEW;
END $$;
CREATE TRIGGER spots_weighed BEFORE UPDATE ON spots FOR EACH ROW EXECUTE FUNCTION note_unweighed_change();

ALTER TABLE votes
    ADD share double precision, -- what a confirmation adds to its spot's support; null until the server has worked it out
    ADD first_cast_at timestamptz,
    ADD superseded boolean NOT NULL DEFAULT false;
CREATE INDEX votes_with_shares ON votes (network_hash) WHERE share > 0;
CREATE INDEX votes_without_shares ON votes (network_hash) WHERE share IS NULL AND value = 1;
CREATE INDEX votes_by_age ON votes (cast_at);

ALTER TABLE flags ADD acted_at timestamptz; -- when it helped to hide its spot, or to withhold its text
CREATE INDEX flags_acted ON flags (network_hash, acted_at) WHERE acted_at IS NOT NULL;
CREATE INDEX flags_by_age ON flags (created_at);

-- A surge is only a stretch of time. Who took part is read from the reports, votes and flags in it.
CREATE TABLE surges (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    kind        text NOT NULL,
    started_at  timestamptz NOT NULL,
    ends_at     timestamptz NOT NULL,
    passes_used integer NOT NULL DEFAULT 0,
    reviewed_at timestamptz,
    reviewed_by bigint, -- the log entry that rejected its sources
    open        boolean NOT NULL DEFAULT true
);
CREATE INDEX surges_by_kind ON surges (kind, id);
