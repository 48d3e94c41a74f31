-- The built-in roads and places, which `spotwatch roads load` makes from an OpenStreetMap extract. There is at most one
-- row. Replicas poll its id, and keep the content in memory. Backups leave both tables out, since they can be made again.
CREATE TABLE roads (
    id         uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    source     text NOT NULL,
    loaded_at  timestamptz NOT NULL,
    junctions  bigint NOT NULL,
    kilometers double precision NOT NULL,
    places     bigint NOT NULL
);

-- The encoded places and road graph, in pieces.
CREATE TABLE road_chunks (
    roads_id uuid NOT NULL REFERENCES roads ON DELETE CASCADE,
    position integer NOT NULL,
    data     bytea NOT NULL,
    PRIMARY KEY (roads_id, position)
);

-- Compressing them would slow both the load and every replica's start.
ALTER TABLE road_chunks ALTER data SET STORAGE EXTERNAL;
