ALTER TABLE spots
    ADD corroborated boolean NOT NULL DEFAULT false, -- spot.confirmed has been raised, or was due before there were events
    ADD queued_at timestamptz;                       -- since when it has been pending, flagged or disputed

ALTER TABLE settings ADD push_keys text[]; -- the VAPID pair, private first; made when push is first switched on

-- Adds a job for River inside the caller's transaction, and wakes the workers when that commits.
CREATE FUNCTION add_job(kind text, queue text, args jsonb, delay interval DEFAULT '0') RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO river_job (kind, queue, args, scheduled_at) VALUES (kind, queue, args, now() + delay);
    PERFORM pg_notify(current_schema() || '.river_insert', json_build_object('queue', queue)::text);
END $$;

CREATE TABLE webhooks (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    url        text NOT NULL,
    secret     text NOT NULL,
    events     text[] NOT NULL,
    bbox       double precision[], -- west, south, east, north
    categories text[],
    language   text NOT NULL,
    enabled    boolean NOT NULL,
    created_at timestamptz NOT NULL
);

CREATE TABLE webhook_deliveries (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    webhook_id bigint NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    at         timestamptz NOT NULL,
    event      text NOT NULL,
    outcome    text NOT NULL,
    status     integer NOT NULL
);
CREATE INDEX webhook_deliveries_by_webhook ON webhook_deliveries (webhook_id, id);

-- A watch holds no hash of a visitor, and no time finer than a day but those of its last pushes.
CREATE TABLE watches (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    token_hash   bytea NOT NULL,
    endpoint     text NOT NULL,
    p256dh       text NOT NULL,
    auth         text NOT NULL,
    language     text NOT NULL,
    cells        integer[] NOT NULL,
    min_severity smallint NOT NULL,
    categories   text[],
    lone_reports boolean NOT NULL,
    visited_on   date NOT NULL,
    pushed_at    timestamptz[] NOT NULL DEFAULT '{}',
    due_at       timestamptz, -- when a job will next look at its unsent notices
    UNIQUE (endpoint, auth)
) WITH (fillfactor = 70);
ALTER TABLE watches ALTER endpoint SET STATISTICS 0, ALTER auth SET STATISTICS 0;
CREATE INDEX watches_by_cell ON watches USING gin (cells) WITH (fastupdate = off);

-- The spots that each watch has heard of, or will.
CREATE TABLE watch_notices (
    watch_id bigint NOT NULL REFERENCES watches ON DELETE CASCADE,
    spot_id  bigint NOT NULL REFERENCES spots ON DELETE CASCADE,
    sent     boolean NOT NULL DEFAULT false,
    PRIMARY KEY (watch_id, spot_id)
);
CREATE INDEX watch_notices_by_spot ON watch_notices (spot_id);

CREATE TABLE moderator_subscriptions (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    moderator_id bigint NOT NULL REFERENCES moderators ON DELETE CASCADE,
    endpoint     text NOT NULL UNIQUE,
    p256dh       text NOT NULL,
    auth         text NOT NULL,
    language     text NOT NULL,
    push_at      timestamptz NOT NULL DEFAULT 'epoch' -- of its last push, or of the next if one is due
);
