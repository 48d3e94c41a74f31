-- One row holds both windows of a key. Nothing but the key is indexed, so that a hit updates its row in place.
CREATE TABLE rate_limits (
    window_start   bigint  NOT NULL, -- Unix seconds
    window_seconds integer NOT NULL,
    current_hits   integer NOT NULL,
    previous_hits  integer NOT NULL,
    key            text COLLATE "C" PRIMARY KEY -- policy:hash
) WITH (fillfactor = 50);

-- Rolls each key's windows, adds its hits, and returns the counts in the order of the keys. Callers sort the keys, so
-- that they cannot deadlock, and keep the rows locked until they have given back what was refused.
CREATE FUNCTION hit_rate_limit(
    keys text[], periods integer[], hits integer[], INOUT at timestamptz DEFAULT NULL,
    OUT starts bigint[], OUT currents integer[], OUT previouses integer[]
) LANGUAGE plpgsql AS $$
DECLARE
    second bigint;
BEGIN
    at := coalesce(at, clock_timestamp());
    second := floor(date_part('epoch', at));

    WITH counted AS (
        INSERT INTO rate_limits AS kept (key, window_start, window_seconds, current_hits, previous_hits)
        SELECT key, second - second % period, period, hit, 0
        FROM (SELECT unnest(keys), unnest(periods), unnest(hits)) AS sent (key, period, hit)
        ON CONFLICT (key) DO UPDATE SET
            -- A row can be one window ahead, rolled while we waited for it. Any further means that the clock was wrong.
            window_start = CASE
                WHEN kept.window_start - excluded.window_start = excluded.window_seconds THEN kept.window_start
                ELSE excluded.window_start END,
            current_hits = excluded.current_hits + CASE
                WHEN kept.window_start - excluded.window_start BETWEEN 0 AND excluded.window_seconds THEN kept.current_hits
                ELSE 0 END,
            previous_hits = CASE
                WHEN kept.window_start - excluded.window_start BETWEEN 0 AND excluded.window_seconds THEN kept.previous_hits
                WHEN excluded.window_start - kept.window_start BETWEEN 0 AND excluded.window_seconds THEN kept.current_hits
                ELSE 0 END,
            window_seconds = excluded.window_seconds
        RETURNING window_start, current_hits, previous_hits
    )
    SELECT array_agg(window_start), array_agg(current_hits), array_agg(previous_hits)
    INTO starts, currents, previouses FROM counted;
END
$$;

CREATE TABLE rate_limit_refusals (
    minute timestamptz NOT NULL,
    count  bigint      NOT NULL,
    policy text COLLATE "C" NOT NULL,
    key    text COLLATE "C" NOT NULL, -- the hash alone
    PRIMARY KEY (minute, policy, key)
);
CREATE INDEX rate_limit_refusals_by_policy ON rate_limit_refusals (policy, minute, key);
