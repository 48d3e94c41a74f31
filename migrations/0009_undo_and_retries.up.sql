ALTER TABLE spots
    ADD rough boolean NOT NULL DEFAULT false,
    ADD history jsonb; -- what is left of imports and forgotten votes; null until it is first needed

ALTER TABLE votes
    ADD merged_by bigint,     -- the log entry that copied it from a duplicate
    ADD merged_report bigint; -- the duplicate whose author cast it
CREATE INDEX votes_of_merged_reports ON votes (merged_report) WHERE merged_report IS NOT NULL;

-- Marks the authors' votes that merges have moved, so that they are forgotten with their reports.
UPDATE votes SET merged_report = duplicate.id FROM spots duplicate
WHERE duplicate.merged_into = votes.spot_id AND duplicate.reporter_hash = votes.voter_hash;
UPDATE votes SET merged_report = erased.id FROM erased_spots erased, moderation_log log
WHERE erased.created_at = votes.cast_at AND log.spot_id = erased.id AND log.action = 'merge' AND merged_report IS NULL;

-- A person may flag a spot again once their flag is closed.
ALTER TABLE flags DROP CONSTRAINT flags_spot_id_flagger_hash_key;
CREATE UNIQUE INDEX flags_open ON flags (spot_id, flagger_hash) WHERE closed_at IS NULL;
CREATE INDEX flags_by_spot ON flags (spot_id);

-- A batch's note may quote any spot that the moderator named, also one that the batch skipped.
ALTER TABLE moderation_log_texts ADD about bigint[];
CREATE INDEX moderation_log_texts_about ON moderation_log_texts USING gin (about) WITH (fastupdate = off) WHERE about IS NOT NULL;

CREATE FUNCTION erase_notes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM moderation_log_texts WHERE about && ARRAY(SELECT id FROM old_spots);
    RETURN NULL;
END $$;
CREATE TRIGGER spots_notes_erased AFTER DELETE ON spots
    REFERENCING OLD TABLE AS old_spots FOR EACH STATEMENT EXECUTE FUNCTION erase_notes();

ALTER TABLE settings ADD retry_secret bytea; -- keys the hashes in idempotency_keys; it outlasts the salt, so that retries do
CREATE INDEX idempotency_keys_by_report ON idempotency_keys (report_hash);
