-- The salt itself stays outside: with it, anyone holding a copy of the database could test addresses against its hashes.
CREATE TABLE salt (
    only_row    boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    fingerprint bytea NOT NULL
);

-- A server names its connections after its salt.
CREATE FUNCTION old_salt(connection_name text) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN connection_name LIKE 'spotwatch-salt-%' AND EXISTS (
        SELECT FROM salt WHERE connection_name <> 'spotwatch-salt-' || left(encode(fingerprint, 'hex'), 16));
END $$;

-- Stops a server that has not yet noticed a rotation.
CREATE FUNCTION refuse_old_salt() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF old_salt(current_setting('application_name')) THEN
        RAISE operator_intervention USING MESSAGE = 'the salt has been rotated';
    END IF;
    RETURN NULL;
END $$;

-- A report is also its author's vote, so these two cover every write that names a person.
CREATE TRIGGER votes_salted BEFORE INSERT ON votes EXECUTE FUNCTION refuse_old_salt();
CREATE TRIGGER flags_salted BEFORE INSERT ON flags EXECUTE FUNCTION refuse_old_salt();
