CREATE TABLE moderation_log (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at      timestamptz NOT NULL,
    action  text NOT NULL,
    spot_id bigint
);

-- What an entry says about a spot is kept apart, so that it goes when the spot does.
CREATE TABLE moderation_log_details (
    log_id  bigint PRIMARY KEY REFERENCES moderation_log ON DELETE CASCADE,
    spot_id bigint REFERENCES spots ON DELETE CASCADE,
    before  jsonb,
    after   jsonb
);

CREATE INDEX moderation_log_details_by_spot ON moderation_log_details (spot_id);
