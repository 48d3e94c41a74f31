\set who random(1, 1000000000000)
\startpipeline
BEGIN;
SELECT EXISTS (SELECT FROM source_holds WHERE source_hash IN (sha256(int8send(:who)), sha256(int8send(:who))) AND held_until > now()),
    require_approval, auto_hide_threshold
FROM settings;
\endpipeline
\startpipeline
WITH added AS (
    INSERT INTO spots (title, description, lat, lng, area, category, severity, time_of_day, created_at, last_confirmed_at,
        confirmations, moderation, hold, reporter_hash, network_hash, withdraw_hash)
    VALUES ('Phone snatching at junction ' || :who, 'Two men on a boda take phones from people who wait for taxis after dark.',
        0.3476, 32.5825, 'Kalerwe', 'robbery', 3, 'night', now(), now(),
        1, 'approved', '', sha256(int8send(:who::bigint)), sha256(int8send(:who::bigint)), sha256(int8send(:who::bigint)))
    RETURNING id, reporter_hash
)
INSERT INTO votes (spot_id, voter_hash, network_hash, value, cast_at)
SELECT id, reporter_hash, reporter_hash, 1, now() FROM added RETURNING spot_id;
COMMIT;
\endpipeline
