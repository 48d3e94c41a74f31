-- What the geocoder answered. Both key and content derive from the search text and HASH_SALT, so the table
-- shows neither what was searched for nor what was found.
CREATE TABLE place_cache (
    key        bytea PRIMARY KEY,
    sealed     bytea NOT NULL,
    fetched_at timestamptz NOT NULL,
    position   bigint GENERATED ALWAYS AS IDENTITY UNIQUE -- in the order of saving; the oldest make room
);

-- When each thing that replicas take turns at is next free. Unlogged, since a wait for the disk would eat into
-- the turn, and a crash forgets only who was calling at the time.
CREATE UNLOGGED TABLE turns (
    name    text PRIMARY KEY,
    free_at timestamptz NOT NULL
);
