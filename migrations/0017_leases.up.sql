-- While its lease lasts, a replica counts hits on the counters that name it in memory, and writes them here afterwards.
-- A lease is renewed ten times a second and means nothing after a crash, so the table is not logged.
CREATE UNLOGGED TABLE rate_limit_leases (
    id         integer PRIMARY KEY,
    expires_at timestamptz NOT NULL,
    recalled   boolean NOT NULL DEFAULT false -- another replica is waiting for one of its counters
);

ALTER TABLE rate_limits
    ADD lease         integer NOT NULL DEFAULT 0, -- the last that the counter was under, which may have ended
    ADD shared_minute integer NOT NULL DEFAULT 0; -- the last minute since 1970 in which it was recalled

DROP FUNCTION hit_rate_limit;

-- Rolls each key's windows, adds its hits, and returns the counts in the order of the keys. Callers sort the keys, so
-- that they cannot deadlock, and keep the rows locked until they have given back what was refused.
CREATE FUNCTION hit_rate_limit(
    keys text[], periods integer[], hits integer[], INOUT at timestamptz DEFAULT NULL,
    OUT starts bigint[], OUT currents integer[], OUT previouses integer[],
    OUT leases integer[], OUT shared_minutes integer[], OUT live_leases integer[]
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
        RETURNING window_start, current_hits, previous_hits, lease, shared_minute
    )
    SELECT array_agg(window_start), array_agg(current_hits), array_agg(previous_hits), array_agg(lease), array_agg(shared_minute)
    INTO starts, currents, previouses, leases, shared_minutes FROM counted;

    -- This comes after the locks, so that it sees the lease of whoever held them last. One that ends over a second from
    -- now is left from before the clock was set back.
    live_leases := ARRAY(
        SELECT id FROM rate_limit_leases WHERE expires_at > statement_timestamp() AND expires_at < clock_timestamp() + '1 second');
END
$$;
