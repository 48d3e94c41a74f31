\set id random(1, 100000)
\set who random(1, 1000000000000)
\startpipeline
BEGIN;
SELECT * FROM spots WHERE id = :id FOR NO KEY UPDATE;
WITH own AS (SELECT value, voided_by, network_hash FROM votes WHERE spot_id = :id AND voter_hash = sha256(int8send(:who)))
SELECT coalesce((SELECT value FROM own), 0), EXISTS (SELECT FROM own WHERE voided_by IS NOT NULL),
    count(*) FILTER (WHERE value = 1), count(*) FILTER (WHERE value = -1)
FROM votes
WHERE spot_id = :id AND network_hash = coalesce((SELECT network_hash FROM own), sha256(int8send(:who))) AND voided_by IS NULL;
\endpipeline
\startpipeline
WITH vote AS (
    INSERT INTO votes (spot_id, voter_hash, network_hash, value, cast_at) VALUES (:id, sha256(int8send(:who)), sha256(int8send(:who)), 1, now())
    ON CONFLICT (spot_id, voter_hash) DO UPDATE SET value = 1, cast_at = now(), voided_by = NULL
)
UPDATE spots SET confirmations = confirmations + 1, last_confirmed_at = now() WHERE id = :id;
COMMIT;
\endpipeline
