-- The statements and round trips of a confirmation, as db/vote.go sends them.
\set id random(1, 100000)
\set who random(1, 1000000000000)
\startpipeline
BEGIN;
SET LOCAL idle_in_transaction_session_timeout = '5s';
SET LOCAL lock_timeout = '250ms';
LOCK spots IN ROW EXCLUSIVE MODE;
SELECT require_approval, auto_hide_threshold FROM settings;
SELECT categories_version::text, categories FROM settings WHERE categories_version::text <> '';
SELECT EXISTS (SELECT FROM webhooks WHERE enabled), EXISTS (SELECT FROM watches), EXISTS (SELECT FROM moderator_subscriptions);
SELECT * FROM spots WHERE id = :id ORDER BY id FOR NO KEY UPDATE;
SELECT * FROM votes WHERE spot_id = :id ORDER BY coalesce(first_cast_at, cast_at), voter_hash;
SELECT * FROM flags WHERE spot_id = :id ORDER BY id;
SELECT * FROM surges WHERE kind = 'votes' ORDER BY id DESC LIMIT 1;
WITH latest AS (SELECT * FROM surges WHERE kind = 'votes' ORDER BY id DESC LIMIT 1)
SELECT count(*), min(at) FROM (
    SELECT at FROM (
        SELECT cast_at AS at FROM votes
        WHERE voided_by IS NULL AND merged_by IS NULL AND voter_hash IS DISTINCT FROM (SELECT reporter_hash FROM spots WHERE id = spot_id)) sent
    WHERE at >= greatest(now() - interval '10 minutes', (SELECT reviewed_at FROM latest))
        AND NOT EXISTS (SELECT FROM latest WHERE ends_at > now() + interval '9 minutes')
    ORDER BY at LIMIT 1000) recent;
SELECT pg_advisory_xact_lock(:who);
SELECT spot_id, lat, lng, category, share, cast_at FROM votes JOIN spots ON id = spot_id
WHERE votes.network_hash = coalesce((SELECT network_hash FROM votes WHERE spot_id = :id AND voter_hash = sha256(int8send(:who))), sha256(int8send(:who)))
    AND share > 0 AND abs(lat - coalesce((SELECT lat FROM spots WHERE id = :id), 0)) <= 0.018
    AND voided_by IS NULL AND moderation <> 'rejected' AND NOT moderator_verified AND NOT EXISTS (
        SELECT FROM votes later
        WHERE later.spot_id = votes.spot_id AND later.network_hash <> votes.network_hash AND later.cast_at >= votes.cast_at
            AND later.value = 1 AND coalesce(later.share, 0.4) >= 0.4 AND later.voided_by IS NULL AND later.first_cast_at IS NULL
            AND NOT EXISTS (SELECT FROM votes own WHERE own.spot_id = later.spot_id AND own.network_hash = later.network_hash AND own.cast_at < later.cast_at));
\endpipeline
\startpipeline
UPDATE spots SET confirmations = confirmations + 1, last_confirmed_at = now(), support = least(support + 0.4, 1), support_at = now(),
    fades_at = now() + interval '3 years', history = '[]'
WHERE id = :id;
INSERT INTO votes (spot_id, voter_hash, network_hash, value, cast_at, share)
VALUES (:id, sha256(int8send(:who)), sha256(int8send(:who)), 1, now(), 0.4)
ON CONFLICT (spot_id, voter_hash) DO UPDATE SET value = 1, cast_at = now(), voided_by = NULL;
COMMIT;
\endpipeline
