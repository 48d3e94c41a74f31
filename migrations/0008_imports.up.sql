-- What each import added, apart from the spots, so that a row stays known after its spot is edited or erased.
-- One value for each import: an index entry for each row would take longer to write than the spots do.
CREATE TABLE imports (
    imported_at  timestamptz NOT NULL DEFAULT now(),
    fingerprints bytea NOT NULL
);

ALTER TABLE imports ALTER fingerprints SET STORAGE EXTERNAL; -- hashes do not compress

-- Enough to know an erased spot when an old export is imported.
CREATE TABLE erased_spots (
    id         bigint NOT NULL,
    created_at timestamptz NOT NULL
);

CREATE FUNCTION note_erased_spots() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO erased_spots SELECT id, created_at FROM old_spots;
    RETURN NULL;
END $$;

CREATE TRIGGER spots_noted_as_erased AFTER DELETE ON spots
    REFERENCING OLD TABLE AS old_spots FOR EACH STATEMENT EXECUTE FUNCTION note_erased_spots();
