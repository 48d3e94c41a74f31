-- The statements and round trips of a report with an Idempotency-Key, as db/report.go sends them.
\set who random(1, 1000000000000)
\set lat 0.325 + random_gaussian(-15000, 15000, 3) / 100000.0
\set lng 32.58 + random_gaussian(-15000, 15000, 3) / 100000.0
\startpipeline
BEGIN;
SET LOCAL idle_in_transaction_session_timeout = '5s';
SET LOCAL lock_timeout = '250ms';
LOCK spots IN ROW EXCLUSIVE MODE;
SELECT require_approval, auto_hide_threshold FROM settings;
SELECT categories_version::text, categories FROM settings WHERE categories_version::text <> '';
SELECT EXISTS (SELECT FROM webhooks WHERE enabled), EXISTS (SELECT FROM watches), EXISTS (SELECT FROM moderator_subscriptions);
SELECT pg_advisory_xact_lock(:who::bigint + 1);
SELECT report_hash, spot_id FROM idempotency_keys
WHERE created_at > now() - interval '30 days' AND (key_hash = sha256(int8send(:who))
    OR report_hash = sha256(int8send(:who)) AND NOT EXISTS (SELECT FROM spots WHERE id = spot_id AND reporter_hash <> sha256(int8send(:who))))
ORDER BY key_hash = sha256(int8send(:who)) DESC, created_at DESC LIMIT 1;
\endpipeline
\startpipeline
SELECT pg_advisory_xact_lock(:who);
SELECT spot_id, lat, lng, category, share, cast_at FROM votes JOIN spots ON id = spot_id
WHERE votes.network_hash = coalesce((SELECT network_hash FROM votes WHERE spot_id = 0 AND voter_hash = sha256(int8send(:who))), sha256(int8send(:who)))
    AND share > 0 AND abs(lat - coalesce((SELECT lat FROM spots WHERE id = 0), :lat)) <= 0.018
    AND voided_by IS NULL AND moderation <> 'rejected' AND NOT moderator_verified AND NOT EXISTS (
        SELECT FROM votes later
        WHERE later.spot_id = votes.spot_id AND later.network_hash <> votes.network_hash AND later.cast_at >= votes.cast_at
            AND later.value = 1 AND coalesce(later.share, 0.4) >= 0.4 AND later.voided_by IS NULL AND later.first_cast_at IS NULL
            AND NOT EXISTS (SELECT FROM votes own WHERE own.spot_id = later.spot_id AND own.network_hash = later.network_hash AND own.cast_at < later.cast_at));
SELECT pg_advisory_xact_lock(:who::bigint + 2);
SELECT * FROM surges WHERE kind = 'reports' ORDER BY id DESC LIMIT 1;
WITH latest AS (SELECT * FROM surges WHERE kind = 'reports' ORDER BY id DESC LIMIT 1)
SELECT count(*), min(at) FROM (
    SELECT at FROM (
        SELECT created_at AS at FROM spots WHERE reporter_hash IS NOT NULL AND moderation <> 'rejected') sent
    WHERE at >= greatest(now() - interval '10 minutes', (SELECT reviewed_at FROM latest))
        AND NOT EXISTS (SELECT FROM latest WHERE ends_at > now() + interval '9 minutes')
    ORDER BY at LIMIT 1000) recent;
SELECT nextval(pg_get_serial_sequence('spots', 'id')),
    EXISTS (SELECT FROM source_holds WHERE source_hash IN (sha256(int8send(:who)), sha256(int8send(:who))) AND held_until > now());
\endpipeline
\startpipeline
SELECT count(*) FROM spots WHERE network_hash = sha256(int8send(:who)) AND created_at >= now() - interval '1 hour';
\endpipeline
\startpipeline
INSERT INTO idempotency_keys (key_hash, report_hash, spot_id, created_at) VALUES (sha256(int8send(:who)), sha256(int8send(:who)), lastval(), now())
ON CONFLICT (key_hash) DO UPDATE SET report_hash = excluded.report_hash, spot_id = excluded.spot_id, created_at = now();
INSERT INTO spots (id, title, description, lat, lng, area, category, severity, time_of_day, created_at, last_confirmed_at, confirmations,
    fades_at, weigh_again, history, reporter_hash, network_hash, withdraw_hash)
VALUES (lastval(), 'Phone snatching at junction ' || :who, 'Two men on a boda take phones from people who wait for taxis after dark.',
    :lat, :lng, 'Kalerwe', 'robbery', 3, 'night', date_trunc('minute', now()), date_trunc('minute', now()), 1,
    now() + interval '3 years', false, '[]', sha256(int8send(:who)), sha256(int8send(:who)), sha256(int8send(:who)));
INSERT INTO votes (spot_id, voter_hash, network_hash, value, cast_at, share)
VALUES (lastval(), sha256(int8send(:who)), sha256(int8send(:who)), 1, now(), 0.4)
ON CONFLICT (spot_id, voter_hash) DO UPDATE SET value = 1, cast_at = now(), voided_by = NULL;
COMMIT;
\endpipeline
