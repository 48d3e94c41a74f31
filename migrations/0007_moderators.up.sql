CREATE TABLE moderators (
    id              bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    email           text NOT NULL UNIQUE,
    role            text NOT NULL CHECK (role IN ('admin', 'moderator')),
    password_hash   text NOT NULL,
    totp            boolean NOT NULL DEFAULT false,
    totp_secret     text NOT NULL DEFAULT '',
    totp_step       bigint NOT NULL DEFAULT 0,
    recovery_hashes bytea[],
    created_at      timestamptz NOT NULL
);

CREATE TABLE sessions (
    token_hash   bytea PRIMARY KEY,
    moderator_id bigint NOT NULL REFERENCES moderators ON DELETE CASCADE,
    expires_at   timestamptz NOT NULL
);

CREATE INDEX sessions_by_moderator ON sessions (moderator_id);

CREATE TABLE setup_links (
    token_hash bytea PRIMARY KEY,
    expires_at timestamptz NOT NULL
);

CREATE INDEX spots_pending ON spots (id) WHERE moderation = 'pending';
CREATE INDEX spots_flagged ON spots (id) WHERE flagged;
CREATE INDEX spots_disputed ON spots (id) WHERE dispute_open;
-- A network can be a whole carrier, too many spots to sift for those in a queue.
CREATE INDEX spots_pending_by_network ON spots (network_hash, id) WHERE moderation = 'pending';
CREATE INDEX spots_flagged_by_network ON spots (network_hash, id) WHERE flagged;
CREATE INDEX spots_disputed_by_network ON spots (network_hash, id) WHERE dispute_open;

-- The moderators' search. A text index on spots itself would slow every report and import, so writers only
-- note the id, and index_spot_words catches up before a search.
CREATE TABLE spot_words (
    spot_id bigint PRIMARY KEY REFERENCES spots ON DELETE CASCADE,
    words   tsvector NOT NULL
);

ALTER TABLE spot_words ALTER words SET STATISTICS 0;

CREATE INDEX spot_words_by_word ON spot_words USING gin (words) WITH (gin_pending_list_limit = 256);

CREATE TABLE spot_words_due (
    spot_id bigint NOT NULL
);

CREATE FUNCTION note_new_words() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO spot_words_due SELECT id FROM new_spots;
    RETURN NULL;
END $$;

CREATE FUNCTION note_edited_words() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO spot_words_due VALUES (NEW.id);
    RETURN NULL;
END $$;

CREATE TRIGGER spots_worded AFTER INSERT ON spots
    REFERENCING NEW TABLE AS new_spots FOR EACH STATEMENT EXECUTE FUNCTION note_new_words();

CREATE TRIGGER spots_reworded AFTER UPDATE OF title, area, description ON spots FOR EACH ROW
    WHEN ((OLD.title, OLD.area, OLD.description) <> (NEW.title, NEW.area, NEW.description))
    EXECUTE FUNCTION note_edited_words();

-- Postgres's own parser would keep "market/stage" or "a.b" whole. A word is cut to fit a tsvector.
CREATE FUNCTION words_of(text) RETURNS text[] LANGUAGE sql IMMUTABLE
RETURN array_remove(regexp_split_to_array(lower($1), '[[:space:][:punct:]]+'), '')::varchar(100)[];

-- Matches the texts that have a word starting with each word of the query. Null if it has none.
CREATE FUNCTION words_query(text) RETURNS tsquery LANGUAGE sql IMMUTABLE
RETURN (SELECT string_agg('''' || word || ''':*', '&')::tsquery FROM unnest(words_of($1)) AS word);

-- Indexes up to most of the spots that are due, and returns whether some may be left.
CREATE FUNCTION index_spot_words(most integer) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    ids bigint[];
BEGIN
    IF NOT EXISTS (SELECT FROM spot_words_due) THEN
        RETURN false;
    END IF;
    -- Taking turns stops an older text from being stored over a newer one.
    PERFORM pg_advisory_xact_lock('spot_words'::regclass::integer, 0);
    WITH due AS (
        DELETE FROM spot_words_due WHERE ctid = ANY (ARRAY(SELECT ctid FROM spot_words_due LIMIT most)) RETURNING spot_id
    )
    SELECT array_agg(spot_id) INTO ids FROM due;
    INSERT INTO spot_words
    SELECT id, array_to_tsvector(words_of(concat_ws(' ', title, area, description)))
    FROM spots WHERE id = ANY (ids) ORDER BY id FOR KEY SHARE
    ON CONFLICT (spot_id) DO UPDATE SET words = excluded.words;
    RETURN (cardinality(ids) = most) IS TRUE;
END $$;
