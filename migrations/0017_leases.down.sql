DROP FUNCTION hit_rate_limit;
ALTER TABLE rate_limits DROP lease, DROP shared_minute;
DROP TABLE rate_limit_leases;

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
